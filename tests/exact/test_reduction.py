import math
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from exactmdl.exact import LN2, LOG_PI, exp, log, log_gamma, log_sum, total
from exactmdl.exact.reduction import common_base, remove
from tests.exact.samples import POSITIVE


@given(st.lists(st.tuples(POSITIVE, st.integers(-4, 4)), max_size=6), POSITIVE)
def test_logarithms_compare_as_their_arguments_do(powers, other):
    value = math.prod((q**e for q, e in powers), start=Fraction(1))
    logarithm = total(e * log(q) for q, e in powers)
    assert logarithm == log(value)
    assert (logarithm - log(other)).sign() == (value > other) - (value < other)
    assert exp(logarithm).as_fraction() == value


def test_ties_need_no_factoring():
    p, q, r = 2**521 - 1, 2**607 - 1, 2**1279 - 1
    assert 10**30 * (log(p * q) + log(q * r) - log(p * r)) == 2 * 10**30 * log(q)
    assert log(3**100_003 * 5) / 7 == (100_003 * log(3) + log(5)) / 7
    n = 10**100
    assert log_gamma(2 * n) == (
        log_gamma(n) + log_gamma(n + Fraction(1, 2)) + (2 * n - 1) * LN2 - LOG_PI / 2
    )


def test_a_tie_among_thousands_of_coefficients():
    ns = range(3, 6000)
    assert log_sum({n * (n + 1): n for n in ns}) == total(n * (log(n) + log(n + 1)) for n in ns)


@given(st.lists(st.lists(st.sampled_from([2, 3, 4, 15, 49, 2**89 - 1]), min_size=1), max_size=80))
def test_a_common_base_makes_up_every_number(factors):
    numbers = list(map(math.prod, factors))
    base = common_base(numbers)
    assert math.lcm(*base) == math.prod(base)
    assert [math.prod(b ** remove(n, b)[1] for b in base) for n in numbers] == numbers
