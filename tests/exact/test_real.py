import copy
import math
import pickle
import subprocess
import sys
from fractions import Fraction

import flint
import mpmath
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import exactmdl as mdl
from exactmdl import Real, laplace
from exactmdl.exact import INFINITY, LN2, deferred, exp, log, log_gamma
from tests.exact.samples import DOUBLES, HIDDEN_ZERO, SAMPLES, TINY


def test_values_are_unhashable_and_immutable():
    for value in Real(1), mdl.code_length("1/2"):
        with pytest.raises(TypeError, match="unhashable"):
            hash(value)
        with pytest.raises(AttributeError):
            value.bits = 2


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


def test_latex_reads_as_mathematics():
    assert deferred(lambda _: flint.arb(7) / 2, lambda: Fraction(7, 2)).latex() == r"\frac{7}{2}"
    assert log_gamma("1/3").latex().startswith(r"\ln\Gamma")
    assert exp(-20).latex().endswith(r"\times 10^{-9}")


def test_mpmath_on_the_left_compares_exactly():
    third, tiny = mpmath.mpf(1) / 3, exp(-(10**4))
    assert third != Real("1/3") and third < Real("1/3")
    assert (
        mpmath.mpf(1) < 1 + tiny and mpmath.mpf(1) > 1 - tiny and mpmath.mpf(3) == log(8) / log(2)
    )
    assert mpmath.mpf(1 + Fraction(1, 2**53) + tiny) == 1 + 2**-52


@pytest.mark.parametrize(
    "value", [log(3), 1 + exp(-3000), -exp(-500), exp(500), laplace([10**18, 10**18]).bits]
)
@pytest.mark.parametrize("bits", [0, 53, 1000])
def test_an_enclosure_holds_the_value_and_is_narrow(value, bits):
    lower, upper = value.enclosure(bits)
    assert lower < value < upper
    assert (upper - lower) * 2**bits <= min(1, abs(lower), abs(upper))


def test_an_enclosure_ignores_a_term_too_small_to_write():
    lower, upper = (1 + exp(-(10**100))).enclosure(53)
    assert lower <= 1 < upper <= lower + Fraction(1, 2**53)


@given(st.fractions().filter(bool), st.integers(-1100, 1000), DOUBLES)
@example(Fraction(2**60 - 1, 2**60), 0, 1.0)
def test_an_ulp_error_is_its_definition(q, shift, value):
    q *= Fraction(2) ** shift
    binade = q.numerator.bit_length() - q.denominator.bit_length()
    binade -= abs(q) < Fraction(2) ** binade
    expected = abs(Fraction(value) - q) / Fraction(2) ** (max(binade, -1022) - 52)
    error = (q + HIDDEN_ZERO).ulp_error(value)
    assert float(error) == float(Real(expected))
    assert error.as_fraction() == expected


def test_ulp_errors():
    assert Real(1).ulp_error(1 + 2**-52) == 1
    assert (1 - TINY).ulp_error(1.0) == TINY * 2**53
    assert (1 + HIDDEN_ZERO).ulp_error(1 - 2**-53) == Fraction(1, 2)
    assert HIDDEN_ZERO.ulp_error(2**-23, "binary32") == 1
    assert Real(Fraction(1, 2**1080)).ulp_error(0.0) == Fraction(1, 64)
    assert Real(1).ulp_error(math.nan) == Real(1).ulp_error(math.inf) == math.inf
    assert INFINITY.ulp_error(math.inf) == 0
