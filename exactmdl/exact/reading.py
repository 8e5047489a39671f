"""Read what callers pass as numbers, exactly, or say why not."""

import numbers
import operator
import re
from collections.abc import Collection, Hashable
from decimal import Decimal
from fractions import Fraction
from typing import Any, SupportsFloat, TypeAlias, TypeGuard, TypeVar

from flint import fmpq, fmpz

from exactmdl.exact import limits
from exactmdl.exact.errors import InvalidInput
from exactmdl.exact.float_mode import check_subnormals
from exactmdl.exact.rationals import brief, check_fraction_bits, to_fraction

# SupportsFloat stands for numpy, sympy and mpmath numbers. None is ever read through float().
Number: TypeAlias = int | Fraction | Decimal | str | SupportsFloat
T = TypeVar("T")

# The built-in kinds come first, as an abstract class is slow to test.
_NUMBERS = (float, int, numbers.Real, Decimal, fmpz, fmpq)
_RATIO = re.compile(r"([+-]?)([0-9]+) */ *([0-9]+)")
_DECIMAL = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE](?:\+|(-))?([0-9]+))?")


# Numbers of this many digits go through flint. int() refuses text past a limit that a user may
# lower to 640 digits, and Fraction's gcd takes quadratic time.
_LONG_DIGITS = 600


def _check_typed(digits: int, text: str, name: str) -> None:
    """Raise TooLarge if a typed number has too many digits. Only then is the message built."""
    if digits > limits.TYPED_DIGITS.most:
        limits.TYPED_DIGITS.check(digits, f"{name} is {brief(text)}.")


def _integer(digits: str) -> int:
    return int(digits) if len(digits) < _LONG_DIGITS else int(fmpz(digits))


def _parse(text: str, name: str) -> Fraction:
    """Read a decimal such as 2.5e-3, or a ratio such as 1/3."""
    plain = text.strip().replace("−", "-")
    if match := _DECIMAL.fullmatch(plain):
        sign, whole, decimals, exponent_sign, exponent = match.groups("")
        digits = whole + decimals
        power = _integer(exponent_sign + exponent) if exponent else 0
        scale = power - len(decimals)  # The value is digits · 10^scale.
        if scale >= 0:
            _check_typed(len(digits) + scale, text, name)
            top, bottom = digits + "0" * scale, "1"
        else:
            _check_typed(max(len(digits), -scale), text, name)
            top, bottom = digits, "1" + "0" * -scale
    elif match := _RATIO.fullmatch(plain):
        sign, top, bottom = match.groups()
        _check_typed(max(len(top), len(bottom)), text, name)
        if not bottom.strip("0"):
            raise InvalidInput(f"{name} is {brief(text)}, which divides by zero.")
    else:
        raise InvalidInput(f"{name} is {brief(text)}, not a number such as 3, 0.25, 1/3 or 1e18.")
    p, q = _integer(sign.strip("+") + top), _integer(bottom)
    return Fraction(p, q) if len(bottom) < _LONG_DIGITS else to_fraction(fmpq(p, q))


def is_number(value: object) -> TypeGuard[SupportsFloat]:
    """Tell whether value is a rational, a float or a Decimal, of any library.

    >>> is_number(fmpq(1, 3)), is_number("1/3")
    (True, False)
    """
    return isinstance(value, _NUMBERS)


def is_nan(value: object) -> bool:
    """Tell whether value is a NaN, of any library."""
    if isinstance(value, Decimal):  # A signalling NaN raises when it is compared.
        return value.is_nan()
    return is_number(value) and value != value


def is_float(value: object) -> bool:
    """Tell whether value is binary floating point, of Python, numpy or mpmath.

    >>> is_float(0.5), is_float(Fraction(1, 2))
    (True, False)
    """
    return isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational)


def _stored_value(value: Any, name: str) -> Fraction:
    """Return the exact value of a finite float of any library."""
    # mpmath's π is a function of the precision, and its intervals are no points.
    if callable(value) or not (hasattr(value, "_mpf_") or hasattr(value, "as_integer_ratio")):
        raise InvalidInput(f"{name} is {brief(value)}, which has no exact stored value.")
    if hasattr(value, "_mpf_"):
        negative, mantissa, exponent, _ = value._mpf_
        if value == 0:  # NaN and infinity have no mantissa either.
            return Fraction(0)
        if mantissa:
            check_fraction_bits(abs(exponent), f"{name} is {brief(value)}.")
            signed = -int(mantissa) if negative else int(mantissa)
            return to_fraction(signed * fmpq(2) ** int(exponent))
    elif value == value and abs(value) != float("inf"):
        if value == 0:  # It may be a subnormal number that the processor takes for 0.
            check_subnormals()
        return Fraction(*value.as_integer_ratio())
    raise InvalidInput(f"{name} is {value}, but it must be finite.")


def read_number(value: Number, name: str = "value") -> Fraction:
    """Read an observation. Text is read exactly, and a float means its stored value.

    >>> read_number("0.1"), read_number(0.1)
    (Fraction(1, 10), Fraction(3602879701896397, 36028797018963968))
    """
    if isinstance(value, str | Decimal):
        return _parse(str(value), name)
    if type(value) is Fraction and type(value.numerator) is type(value.denominator) is int:
        return value
    if isinstance(value, numbers.Integral):
        if hasattr(value, "__index__"):  # numpy calls a timedelta integral, but it has a unit.
            return Fraction(operator.index(value))
    elif isinstance(value, numbers.Rational):
        return to_fraction(fmpq(int(value.numerator), int(value.denominator)))
    if isinstance(value, fmpz | fmpq):
        return to_fraction(value)
    if is_float(value):
        return _stored_value(value, name)
    if getattr(value, "dtype", None) == "bool" and getattr(value, "ndim", None) == 0:
        return Fraction(bool(value))  # numpy's booleans, unlike Python's, are no integers.
    raise InvalidInput(f"{name} is {brief(value)}, but it must be a rational number.")


def read_parameter(value: Number, name: str = "parameter") -> Fraction:
    """Read a parameter or weight. A float must be exactly the decimal that it prints as.

    >>> read_parameter(0.125)
    Fraction(1, 8)
    >>> read_parameter(0.1, "theta")
    Traceback (most recent call last):
    exactmdl.exact.errors.InvalidInput: theta is the float 0.1, which is not exactly that
    decimal. Pass "0.1" for the decimal, or Fraction(0.1) for the stored binary value.
    """
    number = read_number(value, name)
    if is_float(value) and number != _parse(str(value), name):
        raise InvalidInput(
            f"{name} is the float {value!s}, which is not exactly that decimal. "
            f'Pass "{value!s}" for the decimal, or Fraction({value!s}) for the stored binary value.'
        )
    return number


def read_positive(value: Number, name: str) -> Fraction:
    """Read a parameter that must be above 0."""
    number = read_parameter(value, name)
    if number <= 0:
        raise InvalidInput(f"{name} is {brief(number)}, but it must be positive.")
    return number


def read_probability(value: Number, name: str = "probability") -> Fraction:
    """Read a parameter that lies in [0, 1].

    >>> read_probability("2/6")
    Fraction(1, 3)
    """
    p = read_parameter(value, name)
    if not 0 <= p.numerator <= p.denominator:
        raise InvalidInput(f"{name} is {brief(p)}, but a probability lies between 0 and 1.")
    return p


def read_integer(value: Number, name: str = "n", minimum: int = 0) -> int:
    """Read a whole number that is at least `minimum`.

    >>> read_integer("1e18")
    1000000000000000000
    """
    if type(value) is not int:
        if read_number(value, name).denominator != 1:
            raise InvalidInput(f"{name} is {brief(value)}, but it must be a whole number.")
        value = read_parameter(value, name).numerator  # The float 1e23 is not 10^23.
    if value < minimum:
        raise InvalidInput(f"{name} is {brief(value)}, but it must be at least {minimum}.")
    return value


def read_choice(value: T, choices: Collection[T], name: str) -> T:
    """Return value if it is one of the choices.

    >>> read_choice("bits", ("bits", "nats"), "unit")
    'bits'
    """
    if not isinstance(value, Hashable) or value not in list(choices):
        raise InvalidInput(
            f"{name} is {brief(value)}. Choose from: {', '.join(map(str, choices))}."
        )
    return value
