import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import CodeLength, InvalidInput, code_length, codes, dirichlet, kt, laplace
from exactmdl.codes import log_binomial, maximum_likelihood
from exactmdl.exact import log
from tests.oracle import second_opinion

SMALL = st.lists(st.integers(0, 30), min_size=1, max_size=5)
ANY_SIZE = st.integers(0, 60).flatmap(lambda digits: st.integers(0, 10**digits))
ALPHAS = st.fractions(min_value=Fraction(1, 12), max_value=5, max_denominator=12)


def rising(x, n):
    return math.prod((x + i for i in range(n)), start=Fraction(1))


@given(SMALL, st.data())
def test_probabilities_are_ratios_of_rising_factorials(counts, data):
    def expected(alphas):
        return math.prod(map(rising, alphas, counts)) / rising(sum(alphas), sum(counts))

    alphas = [data.draw(ALPHAS) for _ in counts]
    assert dirichlet(counts, alphas).probability == expected(alphas)
    assert laplace(counts).probability == expected([1] * len(counts))
    assert kt(counts).probability == expected([Fraction(1, 2)] * len(counts))
    assert kt(counts) == code_length(kt(counts).probability)
    n = sum(counts)
    assert maximum_likelihood(counts).probability == math.prod(
        Fraction(c, n) ** c for c in counts if c
    )


@given(st.lists(ANY_SIZE, min_size=2, max_size=4), ALPHAS)
def test_digits_at_any_size(counts, alpha):
    def nats(mp):
        a, m = mp.mpf(alpha.numerator) / alpha.denominator, len(counts)
        cells = sum(mp.loggamma(c + a) - mp.loggamma(a) for c in counts)
        return mp.loggamma(sum(counts) + m * a) - mp.loggamma(m * a) - cells

    assert dirichlet(counts, alpha).nats.to_decimal(40) == second_opinion(nats)


@given(st.lists(ANY_SIZE, min_size=2, max_size=4), ALPHAS)
def test_one_more_symbol_costs_exactly_its_prediction(counts, alpha):
    step = dirichlet([counts[0] + 1, *counts[1:]], alpha) - dirichlet(counts, alpha)
    assert step.probability == (counts[0] + alpha) / (sum(counts) + len(counts) * alpha)


def test_rational_lengths_are_recognised():
    assert laplace([0, 7]).bits == 3
    assert laplace([0, 2**200 - 1]).bits.as_fraction() == 200
    assert dirichlet([10**18, 3], "1/2") == kt([10**18, 3])
    assert kt([10**18, 0]) == CodeLength(bits=2 * 10**18) - log_binomial(2 * 10**18, 10**18)
    assert laplace([0, 0]) == laplace([5]) == 0


def test_cancellation_loses_nothing():
    n = 10**18
    difference = laplace([n, n]) - laplace([n + 1, n - 1])
    assert float(difference.bits) == float(
        second_opinion(lambda mp: mp.log1p(mp.mpf(1) / n) / mp.ln2)
    )
    n = 10**1000
    assert laplace([n, 2]).probability == Fraction(2, (n + 1) * (n + 2) * (n + 3))
    assert laplace([n, 10**4]).nats.to_decimal(40) == second_opinion(
        lambda mp: mp.loggamma(n + 10**4 + 2) - mp.loggamma(n + 1) - mp.loggamma(10**4 + 1),
        working=1200,
    )


@pytest.mark.parametrize(
    ("value", "digits"),
    [
        (laplace([3, 7]).bits, "10.3663222142458157855234214202"),
        (laplace([2, 10**16 - 1]).nats, "109.830937283154247823446357703"),
        (log_binomial(800000, 2).nats, "26.4915855827394021366150328771"),
        (
            (maximum_likelihood([2, 3]) + CodeLength(nats=log(5) / 2)).bits,
            "6.01571701971702436892554003035",
        ),
    ],
)
def test_known_values(value, digits):
    assert value.to_decimal(30) == Decimal(digits)


def test_a_long_probability():
    assert laplace([3000, 7000]).probability == Fraction(1, 10001 * math.comb(10000, 3000))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: dirichlet([1, 2], 0), "positive"),
        (lambda: dirichlet([1, 2], [1, -1]), "positive"),
        (lambda: dirichlet([1, 2], [1]), "one entry for each"),
        (lambda: dirichlet([1, 2], 0.1), "float"),
        (lambda: log_binomial(3, 4), "at most"),
    ],
)
def test_bad_parameters(call, cause):
    with pytest.raises(InvalidInput, match=cause):
        call()


@given(st.lists(st.integers(0, 30), min_size=1, max_size=5))
def test_the_multinomial_coefficient(counts):
    ways = math.factorial(sum(counts)) // math.prod(map(math.factorial, counts))
    assert codes.log_multinomial(counts).probability == Fraction(1, ways)
