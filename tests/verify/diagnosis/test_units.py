"""A fault is found together with the function's unit and sign."""

import math

import pytest
import sympy
from sympy import log

from exactmdl import recipes
from exactmdl.verify import check
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.diagnosis.helpers import assert_says, quick
from tests.verify.implementations import LN2


@quick
def test_a_constant_is_found_under_other_units():
    report = check(lambda table: -(recipes.bdeu(table) + 2) * LN2, "bdeu")
    assert report.conventions == ("nats", "log-probability")
    assert_says(report, None, -2 * log(2))


@quick
@pytest.mark.parametrize(
    ("factor", "conventions"),
    [(-1, ("log-probability",)), (sympy.log(2), ("nats",))],
    ids=["sign", "unit"],
)
def test_another_sign_or_unit_hides_no_fault(factor, conventions):
    report = check(lambda c: float(factor) * (recipes.kt(c) + math.log2(max(sum(c), 1)) / 2), "kt")
    n = sympy.Symbol("n")
    assert (report.verdict, report.conventions) == ("wrong", conventions)
    assert sympy.simplify(report.residual - factor * sympy.log(n, 2) / 2) == 0
