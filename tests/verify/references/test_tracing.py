"""Terms that a reference's result does not show."""

import functools
import math
from fractions import Fraction

import mpmath
import pytest
import sympy

from exactmdl import codes
from exactmdl.exact import log
from exactmdl.verify import Float, Integer, check, formula
from tests.verify import formulas
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.formulas import GRAPH
from tests.verify.references.helpers import e, v

pytestmark = pytest.mark.usefixtures("small_budgets")


def pairs(v):
    return v * (v - 1) // 2


@pytest.mark.parametrize(
    "reference",
    [
        lambda v, e: codes.log_binomial(pairs(v), e).nats,
        lambda v, e: log(math.comb(pairs(v), e)),
        sympy.log(sympy.binomial(v * (v - 1) / 2, e)),
        lambda v, e: mpmath.log(mpmath.binomial(pairs(v), e)),
        lambda v, e: formulas.log_choose(pairs(v), e, mpmath.loggamma),
    ],
)
def test_the_envelope_follows_a_factorial_of_any_number_however_it_is_written(reference):
    arguments = {"v": Integer(2, 10**6), "e": Integer(0, 300)}
    options = GRAPH.options | {"arguments": arguments, "accept": "rounding"}
    assert check(lambda v, e: formulas.log_choose(pairs(v), e), reference, **options)


def test_a_cache_in_the_reference_keeps_no_rounded_value():
    inverse = functools.cache(lambda y: 1 / y)
    quantity = formula(lambda x: inverse(x + 1), {"x": Float(0, 1)})
    quantity.terms(0.1)  # This rounds 0.1 + 1, and then its inverse.
    x = (0.1 + 1) - 1
    assert quantity.reference(x) == 1 / (Fraction(x) + 1)
