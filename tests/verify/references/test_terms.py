"""The rounding envelope follows the terms of a value."""

import math

import mpmath
import pytest
import sympy

from exactmdl.exact import log2
from exactmdl.verify import Integer, check
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.formulas import HYPERGEOMETRIC
from tests.verify.references.helpers import N, k, m, n

pytestmark = pytest.mark.usefixtures("small_budgets")


@pytest.mark.parametrize(
    "reference",
    [
        sympy.binomial(m, k) * sympy.binomial(N - m, n - k) / sympy.binomial(N, n),
        HYPERGEOMETRIC.precise,
    ],
)
def test_the_envelope_of_a_probability_is_relative(reference):
    def slip(N, m, n, k):
        mass = HYPERGEOMETRIC.textbook(N, m, n, k)
        return mass * (1.001 if mass < 1e-30 else 1)

    options = HYPERGEOMETRIC.options | {"accept": "rounding", "regions": ["large"]}
    assert check(HYPERGEOMETRIC.textbook, reference, **options).verdict == "correct"
    assert check(slip, reference, **options).verdict == "wrong"


@pytest.mark.parametrize(
    "reference", [lambda n: log2(n), sympy.log(n, 2), lambda n: mpmath.log(n, 2)]
)
def test_a_formula_with_small_terms_gets_a_narrow_envelope(reference):
    def slip(n):
        return math.log2(n) + (1e-9 * math.sin(n) if n > 10**12 else 0)

    report = check(slip, reference, arguments={"n": Integer(1, 10**18)}, accept="rounding")
    assert (report.verdict, report.trigger) == ("wrong", "n >= 1000000000001")
