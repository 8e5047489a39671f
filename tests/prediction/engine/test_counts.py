from math import comb

from flint import arb, fmpq

from exactmdl.prediction.engine import counts
from tests.truth import ends, finely, holds


def test_the_rest_of_a_binomial_bounds_the_counts_that_are_left_out():
    n, p = 400, fmpq(1, 3)
    masses, rest = finely(counts.binomial, n, p, arb(0.01))
    left_out = (comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1) if k not in masses)
    assert sum(left_out) <= ends(rest)[1]


def test_the_rest_of_a_multinomial_bounds_the_counts_that_are_left_out():
    row = [fmpq(1, 2), fmpq(1, 3), fmpq(1, 6)]
    masses, rest = finely(counts.multinomial, 20, row, arb(2) ** -12)
    assert 1 - sum(counts.exact_mass(kept, row) for kept in masses) <= ends(rest)[1]


def test_a_binomial_mean_holds_the_counts_that_are_left_out():
    large = arb(10**6)
    assert holds(finely(counts.binomial_mean, 40, fmpq(1, 3), lambda k: large, large, 12), 10**6)
