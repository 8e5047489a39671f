"""Balls with an exponent hold the exact products, however far those are from 1."""

from functools import reduce
from math import factorial
from operator import add

import numpy as np
import pytest
from flint import arb, fmpq

from exactmdl.filters import scaled
from exactmdl.filters.balls import Ball, maximum
from exactmdl.filters.scaled import Products, Scaled, powers, running_products, shifted
from tests.truth import finely, misses, points


def scaled_misses(found, truths):
    exponents = found.exponent.ravel().tolist()
    return misses(found.ball, [x / fmpq(2) ** e for x, e in zip(truths, exponents, strict=True)])


@pytest.mark.parametrize("bits", [30, 0, -400, -401, -2000])
@pytest.mark.parametrize("radius", [0.0, 2.0**90])
def test_a_shift(bits, radius):
    x = Ball(np.array([2.0**98]), 1.0, radius)
    assert misses(shifted(x, np.array([bits])), [points(x, 1)[0] * fmpq(2) ** bits]) == []


def test_powers_and_factorials_past_the_doubles():
    first, ratio = fmpq(2, 7), fmpq(1, 3**20)
    found = finely(powers, [first], [ratio], 100)
    assert scaled_misses(found, [first * ratio**i for i in range(100)]) == []
    found = running_products(Ball.of(np.arange(1, 300)))
    assert scaled_misses(found, [fmpq(factorial(n)) for n in range(300)]) == []


@pytest.mark.parametrize(("join", "exact_join"), [(add, add), (maximum, max)], ids=["sum", "max"])
@pytest.mark.parametrize(("behind", "radius"), [(1, 0.0), (9, 0.0), (1, 100.0)])
def test_products_far_behind_the_leader_still_count(monkeypatch, join, exact_join, behind, radius):
    monkeypatch.setattr(scaled, "_NEGLIGIBLE_BITS", 4)
    exponents = np.array([[0]] + [[-4]] * behind, np.int32)
    ones = np.ones(exponents.shape)
    left = Scaled(Ball(ones, 0 * ones, np.where(exponents, radius, 0)), exponents)
    right = Scaled(Ball(ones, 0 * ones, 0 * ones), 0 * exponents)
    found = Products(left, right).joined(join, np.array([[0]]), np.array([0]))
    products = [fmpq(1)] + [fmpq(1 + int(radius), 16)] * behind
    assert scaled_misses(found, [reduce(exact_join, products)]) == []


def test_a_product_that_has_become_zero_does_not_set_the_scale():
    masses = finely(Scaled.of, [arb(1), arb(2) ** -2000]).at(np.s_[:, None])
    after = masses.updated(Ball(np.array([[0.0], [0.75]]))).relative()
    assert misses(after, [fmpq(0), fmpq(3, 4)]) == []
    assert (after.radius < 2.0**-90).all()
