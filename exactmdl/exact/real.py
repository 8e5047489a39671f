"""Real: an exact value, and the ways to get digits and other kinds of number out of it."""

import decimal
import math
import operator
from decimal import Decimal
from fractions import Fraction
from typing import Any, overload

from flint import arb, fmpq

from exactmdl.exact import limits
from exactmdl.exact.arithmetic import Arithmetic
from exactmdl.exact.errors import ExactMDLError, InvalidInput, TooLarge, Undecided
from exactmdl.exact.formatting import format_form
from exactmdl.exact.forms import constant, rational, size, weight
from exactmdl.exact.rationals import (
    BITS_PER_DIGIT,
    check_fraction_bits,
    fraction_text,
    to_fmpq,
    to_fraction,
)
from exactmdl.exact.reading import Number, is_float, read_choice, read_integer
from exactmdl.exact.reduction import reduce
from exactmdl.exact.refinement import FULL_EFFORT, magnitude, settle
from exactmdl.exact.rounding import (
    FLOAT_FORMATS,
    ROUNDINGS,
    Grid,
    Rounding,
    nearest_double,
    round_to,
    round_to_float,
)

_MPMATH_ROUNDINGS = dict(zip("ncfdu", ROUNDINGS, strict=True))


def _ends(ball: arb) -> tuple[fmpq, fmpq]:
    lower, upper = ball.lower(), ball.upper()
    check_fraction_bits(max(abs(magnitude(lower)), abs(magnitude(upper))))
    return lower.fmpq(), upper.fmpq()


class Real(Arithmetic):
    """An exact real number or ±∞. Digits are correctly rounded and comparisons are exact.

    >>> from exactmdl.exact import log
    >>> f"{log(3):.30f}"
    '1.098612288668109691395245236923'
    >>> log(6) - log(2) == log(3), Real("0.1") == 0.1
    (True, False)
    """

    __slots__ = ()

    def __float__(self) -> float:
        return self._infinity * math.inf if self._infinity else nearest_double(self._form)

    def to_float(self, format: str = "binary64", rounding: Rounding = "nearest") -> float:
        """Round to binary64 or binary32. "up" is towards +∞ and "down" towards −∞.

        >>> Real("1/3").to_float("binary32", "down").hex()
        '0x1.5555540000000p-2'
        """
        target = FLOAT_FORMATS[read_choice(format, FLOAT_FORMATS, "format")]
        read_choice(rounding, ROUNDINGS, "rounding")
        return float(self) if self._infinity else round_to_float(self._form, target, rounding)

    def to_decimal(self, digits: int, rounding: Rounding = "nearest") -> Decimal:
        """Round to this many significant decimal digits.

        >>> Real("2/3").to_decimal(5, "toward-zero")
        Decimal('0.66666')
        """
        grid = Grid(10, read_integer(digits, "digits", 1))
        read_choice(rounding, ROUNDINGS, "rounding")
        if self._infinity:
            return Decimal(self._infinity * math.inf)
        rounded = round_to(self._form, grid, rounding)
        if abs(rounded.exponent) + limits.DIGITS.most > decimal.MAX_EMAX:
            raise TooLarge("The exponent is past the range of Decimal. format() still works.")
        return Decimal(f"{rounded.signed}e{rounded.exponent}")

    def ulp_error(self, value: Number, format: str = "binary64") -> "Real":
        """Return |value − self| / ulp, where ulp = 2^(max(⌊log₂|self|⌋, emin) − p + 1).

        At zero the ulp is that of 1. NaN, or an infinity on one side alone, is infinitely far off.

        >>> Real("1/10").ulp_error(0.1)
        Real(2/5)
        """
        target = FLOAT_FORMATS[read_choice(format, FLOAT_FORMATS, "format")]
        if is_float(value) and value != value:
            return Real(math.inf)
        if self._infinity or Real(value)._infinity:
            return Real(0 if self == Real(value) else math.inf)
        binade = round_to(self._form, Grid(2, 1), "toward-zero").exponent
        return abs(self - Real(value)) / Real(2) ** (
            max(binade, target.emin) - target.precision + 1
        )

    def enclosure(self, bits: int) -> tuple[Fraction, Fraction]:
        """Return lower ≤ self ≤ upper with upper − lower ≤ 2^−bits · min(1, |self|).

        For a value that cannot be told from zero, the width is at most 2^−bits.

        >>> from exactmdl.exact import sqrt
        >>> lower, upper = sqrt(2).enclosure(100)
        >>> lower**2 < 2 < upper**2 and upper - lower <= Fraction(1, 2**100)
        True
        """
        bits = read_integer(bits, "bits")
        limits.DIGITS.check(min(bits, 2**62) / BITS_PER_DIGIT)
        self._require_finite("enclosure")

        def enclose(relative: bool) -> tuple[fmpq, fmpq]:
            def from_ball(ball: arb) -> tuple[fmpq, fmpq] | None:
                if not ball.contains(0):
                    limits.DIGITS.check(min(magnitude(ball), 2**62) / BITS_PER_DIGIT)
                width = (ball.upper() - ball.lower()) * (1 << bits)
                narrow = width <= 1 and (not relative or width <= ball.abs_lower())
                return _ends(ball) if narrow else None

            return settle(self._form, bits, from_ball, lambda value: (value, value))

        try:
            lower, upper = enclose(relative=True)
        except Undecided:
            lower, upper = enclose(relative=False)
        return to_fraction(lower), to_fraction(upper)

    def as_fraction(self) -> Fraction:
        """Return the value as a Fraction, or raise InvalidInput if it is not seen to be rational.

        >>> from exactmdl.exact import log2
        >>> (log2(24) - log2(3)).as_fraction()
        Fraction(3, 1)
        """
        self._require_finite("fraction")
        value = rational(reduce(self._form, FULL_EFFORT, insist=True))
        if value is None:
            raise InvalidInput(
                f"The value, about {self}, is not known to be rational. enclosure() still works."
            )
        check_fraction_bits(value.height_bits())
        return to_fraction(value)

    def short_fraction(self, digits: int = 40) -> Fraction | None:
        """Return the value if it is seen to be p/q with |p|, q ≤ 10^digits. No long one is built.

        >>> Real("1/3").short_fraction(), (Real("1/3") ** 100).short_fraction()
        (Fraction(1, 3), None)
        """
        limits.DIGITS.check(2 * (digits := read_integer(digits, "digits", 1)))
        most = 10**digits

        def from_ball(ball: arb) -> list[Fraction] | None:
            if abs(ball) > most or 0 < abs(ball) * most < 1:
                return []
            if not ball.rad() < 1:
                return None
            lower, upper = map(to_fraction, _ends(ball))
            # If the short fraction nearest the midpoint is outside the ball, all of them are.
            nearest = ((lower + upper) / 2).limit_denominator(most)
            return None if lower <= nearest <= upper else []

        def from_rational(value: fmpq) -> list[Fraction]:
            return [to_fraction(value)] if max(abs(value.p), value.q) <= most else []

        try:
            bits = 2 * most.bit_length()
            found = [] if self._infinity else settle(self._form, bits, from_ball, from_rational)
        except (Undecided, TooLarge):
            return None
        return found[0] if found else None

    def _require_finite(self, what: str) -> None:
        if self._infinity:
            raise InvalidInput(f"An infinite value has no {what}.")

    def _integer(self, rounding: Rounding) -> int:
        self._require_finite("integer part")
        return int(round_to(self._form, Grid(2, least=0), rounding).signed)

    def __floor__(self) -> int:
        return self._integer("down")

    def __ceil__(self) -> int:
        return self._integer("up")

    def __trunc__(self) -> int:
        return self._integer("toward-zero")

    __int__ = __trunc__

    @overload
    def __round__(self, ndigits: None = None) -> int: ...
    @overload
    def __round__(self, ndigits: int) -> "Real": ...
    def __round__(self, ndigits: int | None = None) -> "int | Real":
        if ndigits is None:
            return self._integer("nearest")
        if self._infinity:
            return self
        limits.DIGITS.check(abs(ndigits := operator.index(ndigits)))
        rounded = round_to(self._form, Grid(10, least=-ndigits))
        return self._of(constant(rounded.signed * fmpq(10) ** rounded.exponent))

    def __format__(self, spec: str) -> str:
        return format_form(self._form, self._infinity, spec) if spec else str(self)

    def __str__(self) -> str:
        value = rational(self._form)
        if not self._infinity and value is not None and value.height_bits() <= 64:
            return fraction_text(to_fraction(value))
        try:
            return format(self, ".17g")
        except ExactMDLError as error:
            return f"<{type(error).__name__}>"

    def __repr__(self) -> str:
        return f"Real({self})"

    def _sympy_(self) -> Any:
        import sympy

        from exactmdl.exact.symbolic import to_sympy

        if self._infinity:
            return self._infinity * sympy.oo
        short = self.short_fraction()
        return to_sympy(self._form if short is None else constant(to_fmpq(short)), {})

    def _mpmath_(self, precision: int, rounding: str) -> Any:
        import mpmath

        if self._infinity:
            return self._infinity * mpmath.inf
        rounded = round_to(self._form, Grid(2, precision), _MPMATH_ROUNDINGS[rounding])
        return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(int(rounded.signed), rounded.exponent))

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"

    def latex(self) -> str:
        r"""Return the exact form where it is short, and the digits.

        >>> from exactmdl.exact import log
        >>> print(log(3).latex())
        \ln{\left(3 \right)} \approx 1.0986122886681097
        """
        import sympy

        if self._infinity or self.short_fraction() is not None:
            return str(sympy.latex(self._sympy_()))
        mantissa, _, exponent = format(self, ".17g").partition("e")
        digits = mantissa + (rf" \times 10^{{{Decimal(exponent)}}}" if exponent else "")
        if weight(self._form) > 16 or size(self._form) > 256:
            return rf"\approx {digits}"
        exact = sympy.latex(self._sympy_(), ln_notation=True)
        return str(exact).replace(r"\operatorname{loggamma}", r"\ln\Gamma") + rf" \approx {digits}"
