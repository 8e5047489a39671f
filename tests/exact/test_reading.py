from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactmdl.exact import InvalidInput, TooLarge, read_number, read_parameter, read_probability


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("1/3", Fraction(1, 3)),
        (" -2 / 6 ", Fraction(-1, 3)),
        ("0.1", Fraction(1, 10)),
        (".5", Fraction(1, 2)),
        ("5.", 5),
        ("+1E18", 10**18),
        ("−2.5e-3", Fraction(-1, 400)),
        ("007", 7),
        (Decimal("0.1"), Fraction(1, 10)),
        (0.1, Fraction(0.1)),
        (np.float32(0.1), Fraction(13421773, 2**27)),
        (np.True_, 1),
        (np.uint64(2**63), 2**63),
        (sympy.Rational(2, 7), Fraction(2, 7)),
        (mpmath.mpf(-0.375), Fraction(-3, 8)),
        (Fraction(np.int64(2**62)), 2**62),
    ],
)
def test_numbers_are_read_exactly_into_python_integers(value, expected):
    number = read_number(value)
    assert number * 4 == expected * 4
    assert type(number.numerator) is type(number.denominator) is int


@pytest.mark.parametrize(
    "value",
    [
        *["", ".", "1 2", "1,5", "1/0", "e5", "1e", "nan", "inf", "0x10", "1/2/3", "٣"],
        *[None, [1], 1j, float("nan"), float("-inf"), Decimal("NaN"), mpmath.inf, mpmath.nan],
        sympy.sqrt(2),
        np.timedelta64(1, "D"),
    ],
)
def test_what_is_no_number_is_refused_by_name(value):
    with pytest.raises(InvalidInput, match=r"^theta is "):
        read_number(value, "theta")


@given(st.text("0123456789+-./eE ", max_size=6))
def test_text_means_what_fraction_reads(text):
    try:
        expected = Fraction(text.replace(" /", "/").replace("/ ", "/"))
    except (ValueError, ZeroDivisionError):
        with pytest.raises(InvalidInput):
            read_number(text.replace(" ", "?"))
    else:
        assert read_number(text) == expected


@pytest.mark.parametrize(
    "value", ["1e999999999", "1e-999999999", Decimal("1e999999999"), "1e" + "9" * 5000]
)
def test_a_number_that_expands_too_far_is_refused(value):
    with pytest.raises(TooLarge, match="typed number"):
        read_number(value)


def test_a_typed_number_may_have_a_million_digits():
    assert read_number("9" * 10**6) == read_number("1e999999") * 10 - 1


def test_a_float_parameter_must_be_the_decimal_it_prints_as():
    assert read_parameter(np.float32(0.125)) == Fraction(1, 8)
    for value in 0.3, np.float64(0.3), np.float32(0.3):
        with pytest.raises(InvalidInput, match=r'Pass "0.3" .* or Fraction\(0.3\)'):
            read_parameter(value)
    with pytest.raises(InvalidInput, match="between 0 and 1"):
        read_probability("4/3")
