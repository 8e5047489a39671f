"""One formula gives three evaluators."""

import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import exactmdl
from exactmdl import codes
from exactmdl.codes import formulas
from exactmdl.codes.kinds import kinds_of
from exactmdl.codes.signatures import exact_function

NEW_FORMS = '''
@length
def bic(counts: Counts) -> Formula:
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
from exactmdl.exact import log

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


def test_a_new_formula_needs_no_more_code(tmp_path):
    copy = shutil.copytree(Path(exactmdl.__file__).parent, tmp_path / "exactmdl")
    path = copy / "codes" / "formulas.py"
    source = path.read_text(encoding="utf-8")
    path.write_text(source.replace("\nALL", f"\n{NEW_FORMS}ALL"), encoding="utf-8")
    subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, check=True)


@pytest.mark.parametrize("form", formulas.ALL)
def test_the_written_functions_read_what_their_formulas_declare(form):
    frame = pd.crosstab(pd.Series([0, 0, 1, 1, 1]), pd.Series(list("abbba")), margins=True)
    first, *rest = kinds_of(form).values()
    awkward = {
        0: ["4", 2.5, -1],
        1: [Counter("abb"), pd.Series([2, 5], index=[1, 0]), [0.25, 1], [1, 2, 3], [0, 0], [-1, 2]],
        2: [frame, [[0.25, 1]], [[0, 0]], [[1], [1, 2]]],
        3: [{"z": frame, "empty": []}, [[[0.25, 1]]]],
    }

    def outcome(function, value):
        try:
            return function(value, *(kind.example for kind in rest))
        except exactmdl.InvalidInput as error:
            return str(error)

    for value in first.example, *awkward[first.axes]:
        assert outcome(exact_function(form), value) == outcome(getattr(codes, form.__name__), value)
