import math
import operator
import pickle
from decimal import Decimal
from fractions import Fraction
from functools import partial

import flint
import gmpy2
import mpmath
import numpy as np
import pandas as pd
import pytest
import sympy

import exactmdl as mdl
from exactmdl import InvalidInput, Real
from exactmdl.exact import INFINITY, deferred, exp, log, log_gamma, log_sum, sqrt, total


@pytest.mark.parametrize(
    "other", [2, Fraction(1, 3), 0.1, Decimal("0.1"), np.int64(2), np.float64(0.1)]
)
@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "lt", "le", "eq", "ne", "ge"])
def test_other_numbers_mix_in_exactly(other, name):
    apply, q = getattr(operator, name), Fraction(1, 10)
    plain = Fraction(other.item() if isinstance(other, np.generic) else other)
    assert apply(Real(q), other) == apply(q, plain)
    assert apply(other, Real(q)) == apply(plain, q)


@pytest.mark.parametrize("third", [flint.fmpq(1, 3), gmpy2.mpq(1, 3), sympy.Rational(1, 3)])
def test_foreign_rationals_and_zeros(third):
    assert Real(third) == third == Real("1/3")
    assert Real(3 * third) == 1 + 0j
    assert log(3) * third == log(9) / 6
    assert mdl.code_length(third) * third == mdl.code_length("1/3") / 3
    for zero in 0 * third, gmpy2.mpfr(0), -gmpy2.mpfr(0), mpmath.mpf(0), flint.fmpz(0):
        assert Real(zero) == zero == Real(0)
        assert mdl.code_length(1) == zero


def test_infinity_and_nan():
    assert INFINITY == math.inf == INFINITY + log(3) == -2 * log(0)
    assert -INFINITY < log(3) < INFINITY
    assert 1 / INFINITY == exp(-INFINITY) == 0
    assert not any(compare(log(3), math.nan) for compare in (operator.lt, operator.ge, operator.eq))
    for bad in [
        lambda: INFINITY - INFINITY,
        lambda: total([INFINITY, 1, -INFINITY]),
        lambda: INFINITY * (log(15) - log(3) - log(5)),
        lambda: INFINITY / INFINITY,
        lambda: log(3) + math.nan,
        lambda: math.ceil(INFINITY),
        lambda: log(-1),
        lambda: sqrt(1 - log(3)),
        lambda: (-log(3)) ** 0.5,
        lambda: log(6) == sympy.sin(6),
        lambda: log(mpmath.e),
        lambda: Real(gmpy2.mpfr("nan")),
        lambda: (-2) ** INFINITY,
        lambda: log_sum({2.5: 1}),
        exp(log_gamma("1/3")).as_fraction,
        log(3).as_fraction,
    ]:
        with pytest.raises(InvalidInput):
            bad()
    with pytest.raises(ZeroDivisionError):
        1 / (log(15) - log(3) - log(5))


def test_a_long_sum_stays_flat():
    n = 30_000
    running = sum(log(k) for k in range(1, n))
    assert pickle.loads(pickle.dumps(running)) == log_gamma(n)


def test_a_fraction_to_a_real_power_never_becomes_a_float():
    assert Fraction(1, 3) ** Real(2) == Fraction(1, 9)
    assert Fraction(2**80 + 1, 2**81) ** Real(1) > 0.5 ** Real(1) == Fraction(1, 2)
    for collection in np.array, pd.Series:
        assert (Fraction(1, 3) ** collection([Real(2)]))[0] == Fraction(1, 9)
    assert (1 / 3) ** Real(1) == 1 / 3


def test_powers_at_the_ends_of_their_range():
    half = Fraction(1, 2)
    assert Real(0) ** half == 2 ** -mdl.code_length(0).bits == half**INFINITY == 0
    assert INFINITY**-half == Real(0) ** INFINITY == 0
    assert INFINITY**half == 2**INFINITY == half**-INFINITY == INFINITY
    assert 1**INFINITY == Real(0) ** (log(15) - log(3) - log(5)) == 1
    assert (-2) ** (log(27) / log(3)) == -8
    with pytest.raises(ZeroDivisionError):
        Real(0) ** -half


def test_a_sort_evaluates_each_value_once():
    calls = []

    def ball(n, precision):
        calls.append(n)
        return flint.arb(n).log()

    order = [7 * n % 101 + 1 for n in range(101)]
    ranked = sorted(order, key=lambda n: mdl.CodeLength(nats=deferred(partial(ball, n))))
    assert ranked == sorted(calls) == sorted(order)
