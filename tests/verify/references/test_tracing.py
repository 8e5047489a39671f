"""Terms that a reference's result does not show."""

import math

import mpmath
import pytest
import sympy

from exactmdl import codes
from exactmdl.exact import log
from exactmdl.verify import Integer, check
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
