import copy
import math
import operator
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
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
from hypothesis import given
from hypothesis import strategies as st

import exactmdl as mdl
from exactmdl import InvalidInput, Real, TooLarge, Undecided
from exactmdl.exact import (
    INFINITY,
    LN2,
    LOG_PI,
    deferred,
    exp,
    limits,
    log,
    log_gamma,
    log_sum,
    pi,
    sqrt,
    total,
)
from exactmdl.exact.limits import Limit
from tests.oracle import second_opinion

POSITIVE = st.fractions(min_value=Fraction(1, 1000), max_value=1000, max_denominator=1000)
# Γ(1/3) Γ(2/3) = 2π/√3 is true, and beyond the zero test.
UNPROVABLE_ZERO = log_gamma("1/3") + log_gamma("2/3") - LN2 - LOG_PI + log(3) / 2
SAMPLES = [
    Real("-2/3"),
    mdl.laplace([10**18, 10**17]).bits,
    mdl.kt([300, 500]).nats,
    mdl.universal_length(17).bits,
    mdl.nml([3, 4]).bits,
    mdl.nml([10**9, 4]).bits,
    sqrt(2) * log(3) / log(log(5)) + exp(sqrt(log(7))) - LOG_PI,
]


@given(st.lists(st.tuples(POSITIVE, st.integers(-4, 4)), max_size=6), POSITIVE)
def test_logarithms_compare_as_their_arguments_do(powers, other):
    value = math.prod((q**e for q, e in powers), start=Fraction(1))
    logarithm = total(e * log(q) for q, e in powers)
    assert logarithm == log(value)
    assert (logarithm - log(other)).sign() == (value > other) - (value < other)
    assert exp(logarithm).as_fraction() == value


@given(POSITIVE, st.lists(st.tuples(st.integers(0, 40), st.integers(-3, 3)), max_size=6))
def test_gammas_telescope_to_rising_factorials(start, terms):
    gammas = total(c * (log_gamma(start + n) - log_gamma(start)) for n, c in terms)
    assert gammas == total(c * log(start + i) for n, c in terms for i in range(n))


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


def test_a_tie_that_needs_a_large_binomial():
    length = mdl.laplace([300_000, 700_000])
    assert length == mdl.code_length(length.probability)


@given(POSITIVE, POSITIVE)
def test_square_roots_multiply_out(p, q):
    assert (sqrt(p) - sqrt(q)) ** 2 == p + q - 2 * sqrt(p * q)
    assert (sqrt(p * q * q) / sqrt(p)).as_fraction() == q
    assert (sqrt(p) < sqrt(q)) == (p < q)


def test_opaque_atoms_cancel():
    x, y = log(3), log(log(5)) + sqrt(3)
    assert x * y == y * x
    assert (2 * x) * y / x == 2 * y
    assert (y / y).as_fraction() == ((1 + sqrt(2)) / (1 + sqrt(2))).as_fraction() == 1
    assert log(9) / log(3) == 2
    assert mdl.laplace([0, 7]).bits * y == 3 * y
    assert sqrt(x) ** 2 == log(exp(x)) == exp(log(x)) == x
    assert exp(log(9) / 2) == 3
    assert exp(log(27) / 2) == 3 * sqrt(3)
    assert math.prod(log(n) for n in range(3, 300)) > 0


def test_a_power_of_a_ball_around_zero():
    assert float(UNPROVABLE_ZERO**2 + 1) == 1


def test_what_cannot_be_proved_is_undecided_but_still_enclosed():
    for question in bool, float, math.floor, log:
        with pytest.raises(Undecided):
            question(UNPROVABLE_ZERO)
    lower, upper = UNPROVABLE_ZERO.enclosure(200)
    assert lower < 0 < upper < lower + Fraction(1, 2**200)
    assert repr(UNPROVABLE_ZERO) == "Real(<Undecided>)"
    assert Fraction(1, 2**5000) > UNPROVABLE_ZERO


def test_the_budget_grows_with_the_operands():
    assert log(2**100_000 + 1) / LN2 > 100_000


def test_a_deferred_sum_is_built_only_for_a_tie():
    built = []
    seventh = deferred(lambda _: flint.arb(1) / 7, lambda: built.append(1) or Fraction(1, 7))
    assert (f"{seventh:.5f}", seventh < 1, built) == ("0.14286", True, [])
    assert (seventh == Fraction(1, 7), seventh.as_fraction(), built) == (True, Fraction(1, 7), [1])


def test_a_deferred_sum_too_large_to_build():
    def refuse():
        raise TooLarge("too long")

    third = deferred(lambda _: flint.arb(1) / 3, refuse)
    with pytest.raises(TooLarge, match="too long"):
        third.as_fraction()
    with pytest.raises(Undecided):
        _ = third == Fraction(1, 3)
    assert (float(third), third.short_fraction()) == (1 / 3, None)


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


def test_values_are_unhashable_and_immutable():
    for value in Real(1), mdl.code_length("1/2"):
        with pytest.raises(TypeError, match="unhashable"):
            hash(value)
        with pytest.raises(AttributeError):
            value.bits = 2


def test_a_long_sum_stays_flat():
    n = 30_000
    running = sum(log(k) for k in range(1, n))
    assert pickle.loads(pickle.dumps(running)) == log_gamma(n)


def test_deep_nesting_is_refused():
    x = log(3)
    with pytest.raises(TooLarge, match="nested"):
        for _ in range(200):
            x = sqrt(x + 1)
    assert float(pickle.loads(pickle.dumps(x))) == float((1 + sqrt(5)) / 2)
    assert sympy.sympify(x).is_Pow


@pytest.mark.parametrize("value", [*SAMPLES, INFINITY, mdl.laplace([3, 7])])
def test_copies_are_equal(value):
    assert copy.deepcopy(value) == value
    assert all(pickle.loads(pickle.dumps(value, protocol)) == value for protocol in (0, 5))


def test_a_pickle_cancels_in_another_process():
    script = (
        "import pickle, sys, exactmdl;"
        "print(pickle.load(sys.stdin.buffer) == exactmdl.universal_length(17))"
    )
    stored = pickle.dumps(mdl.universal_length(17))
    run = subprocess.run([sys.executable, "-c", script], input=stored, capture_output=True)
    assert run.stdout.split() == [b"True"]


@pytest.mark.parametrize("value", SAMPLES)
def test_sympy_forms_are_small_and_have_the_same_value(value):
    form = sympy.sympify(value, strict=True)
    assert len(str(form)) < 400
    assert not form.atoms(sympy.Float)
    assert decimal_digits(form.evalf(80)) == value.to_decimal(30)
    assert value._repr_latex_().startswith("$")


def decimal_digits(number):
    return second_opinion(lambda mp: mp.mpf(str(number)), 30)


def test_sympy_sees_factorials_rationals_and_infinity():
    assert sympy.sympify(mdl.laplace([10**18, 10**18]).nats).has(sympy.factorial)
    assert sympy.sympify(mdl.laplace([0, 7]).bits) == 3
    assert sympy.simplify(sympy.sympify(mdl.laplace([3, 7]).nats) - sympy.log(1320)) == 0
    assert sympy.sympify(-INFINITY) == -sympy.oo


def test_mpmath_values_are_rounded_at_its_precision():
    with mpmath.workprec(2000):
        fine = mpmath.log(3)
    with mpmath.workprec(300):
        assert mpmath.mpf(log(3)) == +fine
        assert mpmath.mpf(log(3), rounding="f") < fine < mpmath.mpf(log(3), rounding="c")
        assert mpmath.mpf(INFINITY) == mpmath.inf
        assert mpmath.mpf(exp(-(10**12) * LN2)) == mpmath.ldexp(1, -(10**12))


def test_reprs_survive_huge_numbers():
    assert repr(Real(10**10**5)) == "Real(1e+100000)"
    assert repr(mdl.code_length(Fraction(1, 2**10**5))) == "CodeLength(100000 bits)"
    assert Real(10**10**5).latex() == r"\approx 1 \times 10^{100000}"
    assert repr(exp(-LN2 * 10**5000)).startswith("Real(")


def test_threads_agree_and_leave_precision_as_found():
    def digits(n):
        return format(mdl.laplace([n, 10**n]).bits, f".{20 * n}e")

    expected = [digits(n) for n in range(1, 30)] * 5
    interval, found = sys.getswitchinterval(), flint.ctx.prec
    flint.ctx.prec = 17
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(digits, [*range(1, 30)] * 5)) == expected
        assert f"{mdl.log_star_constant():.150f}".startswith("2.8651084158399")
        assert (flint.ctx.prec, flint.ctx.cap, mpmath.mp.prec) == (17, 10, 53)
    finally:
        sys.setswitchinterval(interval)
        flint.ctx.prec = found


def test_exponentials_and_logarithms_undo_each_other_term_by_term():
    c, density = mdl.log_star_constant(), mdl.codes.universal_density
    assert density(1) == 1 / c
    assert 2 * density(10**1000, signed=True) == density(10**1000)
    assert mdl.codes.kraft_sum(map(mdl.universal_length, (1, 2))) == Fraction(3, 2) / c
    assert mdl.code_length(1 / c) == mdl.universal_length(1)
    assert log(3 * (1 - log(3)) * (1 - log(5))) == log(3) + log(log(3) - 1) + log(log(5) - 1)
    assert exp(1) * exp(-1) == 1
    n = 10**9
    assert 2 ** -mdl.laplace([n + 1, n]).bits / 2 ** -mdl.laplace([n, n]).bits == Fraction(1, 2)
    assert Real(8) ** Fraction(2, 3) == 4


def test_the_budget_follows_integers_that_reduction_uncovers():
    length = mdl.laplace([5000, 5000])
    complement = mdl.code_length(1 - exp(-length.nats))
    assert complement.bits.to_decimal(9) == mdl.code_length(1 - length.probability).bits.to_decimal(
        9
    )


def test_shared_operands_are_visited_once():
    def newton():
        x = log(3)
        for _ in range(30):
            x = (x + 3 / x) / 2
        return x

    assert newton() == newton()
    assert newton().latex() == rf"\approx {sqrt(3)}"
    with pytest.raises(InvalidInput):
        newton().as_fraction()


def test_a_long_sum_inside_a_logarithm_stays_unwritten():
    length = mdl.nml([10**6, 3])
    assert r"\ln{\left(C \right)}" in length._repr_latex_()
    assert len(str(sympy.sympify(length.bits))) < 200


@pytest.mark.parametrize("x", [Real(2), sqrt(3) + 1])
def test_repeated_squaring_stays_lazy(x):
    power = x
    for _ in range(40):
        power = power * power
    assert f"{power:.10e}" == f"{exp(log(x) * 2**40):.10e}"


def test_a_long_sum_times_a_long_integer_meets_the_limit():
    long = total(map(log_gamma, range(3, 2003)))
    for product in lambda: long * 3**10**6, lambda: long / Fraction(1, 1 << 10**7):
        with pytest.raises(TooLarge, match="terms of a value"):
            product()


@pytest.mark.parametrize(
    "question",
    [
        lambda: total(exp(-mdl.laplace([k, k]).nats) for k in range(3000, 3200)).as_fraction(),
        lambda: total(map(sqrt, range(200))) * sqrt(3**20_001),
        lambda: mdl.dirichlet(range(200), "1e-5000").bits + 1,
    ],
)
def test_many_long_numbers_meet_the_limit_together(question, monkeypatch):
    question()
    monkeypatch.setattr("exactmdl.exact.limits.FORM_BITS", Limit("bits", 10**6))
    with pytest.raises(TooLarge, match="Too many bits"):
        question()


def test_a_sum_of_fractions_meets_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "FRACTION_DIGITS", Limit("digits", 2000))
    with pytest.raises(TooLarge):
        total(Fraction(1, p**1000) for p in (3, 5, 7, 11))


def test_a_power_that_builds_nothing_has_no_limit():
    assert log(log(3) ** 10**30) == 10**30 * log(log(3))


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


def test_a_total_takes_values_and_never_keys():
    assert total({1: 5, 2: 6}.values()) == total(pd.Series([5, 6])) == total({5, 6}) == 11
    for bad in {1: 5, 2: 6}, "123", b"123", pd.DataFrame({1: [5], 2: [6]}):
        with pytest.raises(InvalidInput):
            total(bad)


def test_a_sort_evaluates_each_value_once():
    calls = []

    def ball(n, precision):
        calls.append(n)
        return flint.arb(n).log()

    order = [7 * n % 101 + 1 for n in range(101)]
    ranked = sorted(order, key=lambda n: mdl.CodeLength(nats=deferred(partial(ball, n))))
    assert ranked == sorted(calls) == sorted(order)


def test_latex_reads_as_mathematics():
    assert deferred(lambda _: flint.arb(7) / 2, lambda: Fraction(7, 2)).latex() == r"\frac{7}{2}"
    assert log_gamma("1/3").latex().startswith(r"\ln\Gamma")
    assert exp(-20).latex().endswith(r"\times 10^{-9}")


def test_a_long_integer_power_is_not_multiplied_out():
    n = 10**7
    assert (1 + Real(1) / n) ** n < exp(1) < (1 + Real(1) / n) ** (n + 1)
    assert sqrt(2 * pi * n) * (n / exp(1)) ** n < exp(log_gamma(n + 1))
    assert Real(-4) ** (10**18 + 1) == -(Real(2) ** (2 * 10**18 + 2))
    assert f"{sqrt(3) ** (10**9 + 1):.5e}" == f"{exp(log(3) * (10**9 + 1) / 2):.5e}"
    assert (Real(3) ** 10**8 / Real(3) ** (10**8 - 2)).as_fraction() == 9
    with pytest.raises(TooLarge):
        (Real(3) ** 10**18).as_fraction()
