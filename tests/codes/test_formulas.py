"""One formula gives three evaluators."""

import shutil
import subprocess
import sys
from pathlib import Path

import exactmdl

NEW_FORMS = '''
@length
def bic(counts: CountVector) -> Formula:
    """nH + (m − 1)/2 log n."""
    return maximum_likelihood(counts) + log(total(counts)) * (HALF * (len(counts) - 1))


@statistic
def indices(n: Count, k: Count, price: Parameter = 1) -> Formula:
    """(k log(n + 1) + 3 log 3) times a price."""
    return log(n + 1) * k + sum_x_log_x([3, k]) * price


'''
USE = """
import numpy as np, sympy
from exactmdl import Real, arrays, codes, symbolic
from exactmdl.codes import evaluation, formulas, kinds
from exactmdl.exact import log

codes.bic = lambda x, **given: evaluation.length(kinds.exact_formula(formulas.bic, x, **given))
codes.indices = lambda n, k, price: evaluation.real(
    kinds.exact_formula(formulas.indices, n, k, price)
)

a, b = sympy.symbols("a b")
bic, indices = 4 * log(2) + log(4), 2 * log(8) + (3 * log(3) + 2 * log(2)) / 3
assert codes.bic({"x": 2, "y": 2}, alphabet="xyz").nats == bic
assert Real(symbolic.bic([a, b, 2]).nats.subs({a: 0, b: 2})) == bic
assert codes.indices(7, 2, "1/3") == indices
assert Real(symbolic.indices(a, b, "1/3").subs({a: 7, b: 2})) == indices
for most in 50, 10**9, 2**63 - 1:
    rows = np.random.default_rng(0).integers(1, most, (40, 2))
    assert arrays.bic(rows).tolist() == [float(codes.bic(row).bits) for row in rows]
    assert arrays.indices(*rows.T, 2).tolist() == [float(codes.indices(*row, 2)) for row in rows]
"""


def test_one_formula_serves_all_three_evaluators(tmp_path):
    copy = shutil.copytree(Path(exactmdl.__file__).parent, tmp_path / "exactmdl")
    path = copy / "codes" / "formulas.py"
    source = path.read_text(encoding="utf-8")
    path.write_text(source.replace("\nALL", f"\n{NEW_FORMS}ALL"), encoding="utf-8")
    subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, check=True)
