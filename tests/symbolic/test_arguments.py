from fractions import Fraction

import pytest
import sympy

from exactmdl import InvalidInput, codes, symbolic
from tests.symbolic.symbols import n


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: symbolic.laplace(["n0", 1]), "not a number"),
        (lambda: symbolic.laplace([n, -1]), "at least 0"),
        (lambda: symbolic.laplace([n, Fraction(1, 2)]), "whole"),
        (lambda: symbolic.laplace([n / 2.0, 1]), "float"),
        (lambda: symbolic.laplace([sympy.Symbol("x", negative=True), 1]), "nonnegative"),
        (lambda: symbolic.dirichlet([n, 1], 0.1), "float"),
        (lambda: symbolic.log_binomial(n, n + 1), "at most"),
        (lambda: symbolic.entropy([0, 0]), "All weights are 0"),
        (lambda: symbolic.fair_coin_test([n, 1, 2]), "two counts"),
        (lambda: codes.laplace([n, 1]), "rational number"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(InvalidInput, match=cause):
        call()
