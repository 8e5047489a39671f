import math
from fractions import Fraction
from itertools import product

import pytest
from flint import arb

from exactmdl import Real, TooLarge, nml
from exactmdl.codes import nml_sum
from exactmdl.codes.shtarkov import _binary_by_terms, series
from exactmdl.exact import to_fmpq
from exactmdl.exact.precision import at_precision
from tests.oracle import second_opinion
from tests.truth import finely, holds


@pytest.mark.parametrize(("n", "m"), [(0, 3), (4, 1), (1, 5), (7, 2), (5, 3), (4, 4)])
def test_the_sum_is_that_of_all_maximum_likelihoods(n, m):
    expected = sum(
        math.prod(Fraction(x.count(a), n) for a in x) for x in product(range(m), repeat=n)
    )
    assert nml_sum(n, m).to_decimal(30, "up") == Real(expected).to_decimal(30, "up")
    assert nml_sum(n, m).as_fraction() == expected


@pytest.mark.parametrize(("n", "m"), [(300, 2), (10**4, 308), (150_000, 3)])
def test_balls_hold_the_exact_sum(n, m):
    lower, upper = nml_sum(n, m).enclosure(40)
    exact = nml_sum(n, m).as_fraction()
    assert lower <= exact <= upper
    assert float(nml_sum(n, m)) == float(exact)


@pytest.mark.parametrize(("n", "m"), [(10**6, 2), (10**9, 1000), (10**30, 5)])
def test_large_sums_against_quadrature(n, m):
    def normaliser(mp):
        root = mp.sqrt(n)
        binary = root * mp.quad(lambda s: mp.exp(n * mp.log1p(s / root) - s * root), [0, 5, 10, 20])
        sums = [mp.one, binary]
        for k in range(1, m - 1):
            sums.append(sums[-1] + sums[-2] * n / k)
        return sums[-1]

    assert nml_sum(n, m).to_decimal(45) == second_opinion(normaliser, 45, 80)


def test_ties_and_limits():
    assert nml([10**18, 3, 0]) == nml([0, 3, 10**18])
    assert nml([0, 1]).bits == 1
    with pytest.raises(TooLarge):
        nml_sum(10**9, 2).as_fraction()
    with pytest.raises(TooLarge):
        nml_sum(5, 10**12)


@pytest.mark.parametrize("n", [1, 7, 200])
@pytest.mark.parametrize("terms", [2, 3, 10, 41])
def test_the_series_holds_the_sum_however_early_it_is_cut(n, terms):
    def holds():
        ball = n * series(terms, 256)(arb(n).rsqrt())
        return ball.contains(arb(to_fmpq(nml_sum(n, 2).as_fraction())))

    assert at_precision(256, holds)


@pytest.mark.parametrize("last", [1, 10, 60, 199, 200])
def test_the_plain_sum_holds_its_tail_however_early_it_is_cut(last):
    n = 200
    exact = Fraction(sum(math.comb(n, k) * k**k * (n - k) ** (n - k) for k in range(n + 1)), n**n)
    assert holds(finely(_binary_by_terms, n, last), exact)


def test_the_series_reaches_many_digits():
    n = 20_000
    assert nml_sum(n, 2).to_decimal(90) == Real(nml_sum(n, 2).as_fraction()).to_decimal(90)
