import math

import pytest
import sympy
from sympy import Rational, factorial, gamma, pi

from exactmdl import InvalidInput, Real, TooLarge, codes, symbolic
from tests.symbolic.symbols import a, n, n0, n1


def test_they_look_as_the_papers_print_them():
    half = Rational(1, 2)
    assert symbolic.laplace([n0, n1]).probability == factorial(n0) * factorial(n1) / factorial(
        n0 + n1 + 1
    )
    assert symbolic.kt([n0, n1]).probability == gamma(n0 + half) * gamma(n1 + half) / (
        pi * factorial(n0 + n1)
    )
    assert symbolic.maximum_likelihood([n0, n1]).probability == n0**n0 * n1**n1 / (n0 + n1) ** (
        n0 + n1
    )
    assert symbolic.fair_coin_test([n0, n1]).null.bits == n0 + n1
    assert symbolic.dirichlet([n, 0], a).probability == gamma(2 * a) * gamma(a + n) / (
        gamma(a) * gamma(2 * a + n)
    )


def test_equal_values_and_numeric_decisions():
    assert Real(symbolic.gaussian_length([n0, n1]).bits.subs({n0: 1, n1: 1})) == -math.inf
    assert symbolic.fair_coin_test([1500, 1400]).accepts_null is sympy.true
    assert symbolic.fair_coin_test([10**18, 3]).accepts_null is sympy.false


def test_huge_numbers_are_not_multiplied_out():
    counts = [10**18, 3]
    for name in "laplace", "kt", "nml":
        assert Real(getattr(symbolic, name)(counts).nats) == getattr(codes, name)(counts).nats
    with pytest.raises(TooLarge):
        symbolic.maximum_likelihood(counts).probability  # noqa: B018


def test_lengths_scale_and_compare():
    length, at = symbolic.kt([n0, n1]), {n0: 3, n1: 7}
    scaled = [2 * length, length * "1/3", n0 * length, length / n1, Rational(1, 2) * length]
    exact = [codes.kt([3, 7]) * Real(k) for k in (2, "1/3", 3, "1/7", "1/2")]
    assert [Real(x.nats.subs(at)) for x in scaled] == [x.nats for x in exact]
    assert (length <= 2 * length) == sympy.Le(length.nats, (2 * length).nats)
    with pytest.raises(InvalidInput, match="float"):
        length * 0.1
    with pytest.raises(TypeError, match="unit"):
        _ = length < 1
