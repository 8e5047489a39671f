"""Real: an exact value, and the ways to get digits and other kinds of number out of it."""

import decimal
import math
import operator
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, overload

from flint import arb, fmpq

from exactmdl.exact import limits
from exactmdl.exact.arithmetic import RealOperators
from exactmdl.exact.errors import ExactMDLError, InvalidInput, TooLarge, Undecided
from exactmdl.exact.formatting import DEFAULT_DIGITS, format_form
from exactmdl.exact.forms import constant, evaluate, rational, size, term_count
from exactmdl.exact.identities import simplify
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.exact.rationals import (
    BITS_PER_DIGIT,
    SIZE_CAP,
    check_fraction_bits,
    fraction_text,
    rational_power,
    to_fmpq,
    to_fraction,
)
from exactmdl.exact.reading import Number, is_nan, read_choice, read_integer
from exactmdl.exact.reduction import FULL_EFFORT
from exactmdl.exact.refinement import magnitude, settle
from exactmdl.exact.rounding import (
    ROUNDINGS,
    Grid,
    Rounding,
    float_format,
    nearest_double,
    round_to,
    round_to_float,
)

if TYPE_CHECKING:
    import mpmath
    import sympy

_MPMATH_ROUNDINGS: dict[str, Rounding] = {
    "n": "nearest",
    "c": "up",
    "f": "down",
    "d": "toward-zero",
    "u": "away",
}
_DEFAULT_FORMAT = f".{DEFAULT_DIGITS}g"
# str() writes p/q up to this many bits in each. They then have up to 20 digits, which is about the
# length of the rounded value.
_STR_FRACTION_BITS = 64
# The most terms, and bits in an integer, that latex() writes out. More is too wide to read.
_LATEX_TERMS = 16
_LATEX_BITS = 256


def _exact_ends(lower: arb, upper: arb) -> tuple[fmpq, fmpq]:
    """Return the ends of a ball as fractions, or raise TooLarge before building them."""
    check_fraction_bits(max(abs(magnitude(lower)), abs(magnitude(upper))))
    return lower.fmpq(), upper.fmpq()


class Real(RealOperators):
    """An exact real number or ±∞. Digits are correctly rounded and comparisons are exact.

    >>> from exactmdl.exact import log
    >>> f"{log(3):.30f}"
    '1.098612288668109691395245236923'
    >>> log(6) - log(2) == log(3), Real("0.1") == 0.1
    (True, False)
    """

    __slots__ = ()

    def __float__(self) -> float:
        if self._infinity:
            return self._infinity * math.inf
        double = at_precision(FIRST_PRECISION, self._first_double) if self._form else 0.0
        return self.to_float() if double is None else double

    def _first_double(self) -> float | None:
        """Return the nearest double if the first ball settles it, as it nearly always does."""
        return nearest_double(evaluate(self._form) if self._ball is None else self._ball)

    def to_float(self, format: str = "binary64", rounding: Rounding = "nearest") -> float:
        """Round to binary64 or binary32. "up" is towards +∞ and "down" towards −∞.

        >>> Real("1/3").to_float("binary32", "down").hex()
        '0x1.5555540000000p-2'
        """
        target = float_format(format)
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
        target = float_format(format)
        if is_nan(value):
            return Real(math.inf)
        given = Real(value)
        if self._infinity or given._infinity:
            return Real(0 if self == given else math.inf)
        exponent = max(self._binade(), target.emin) - target.precision + 1
        return abs(self - given) * rational_power(2, -exponent)

    def _binade(self) -> int:
        """Return ⌊log₂|x|⌋, or 0 at 0."""
        return round_to(self._form, Grid(2, 1), "toward-zero").exponent

    def enclosure(self, bits: int) -> tuple[Fraction, Fraction]:
        """Return lower ≤ self ≤ upper with upper − lower ≤ 2^−bits · min(1, |self|).

        For a value that cannot be told from zero, the width is at most 2^−bits.

        >>> from exactmdl.exact import sqrt
        >>> lower, upper = sqrt(2).enclosure(100)
        >>> lower**2 < 2 < upper**2 and upper - lower <= Fraction(1, 2**100)
        True
        """
        bits = read_integer(bits, "bits")
        limits.DIGITS.check(min(bits, SIZE_CAP) / BITS_PER_DIGIT)
        self._require_finite("enclosure")

        def enclose(relative: bool) -> tuple[fmpq, fmpq]:
            def from_ball(ball: arb) -> tuple[fmpq, fmpq] | None:
                if not ball.contains(0):
                    limits.DIGITS.check(min(magnitude(ball), SIZE_CAP) / BITS_PER_DIGIT)
                lower, upper = ball.lower(), ball.upper()
                width = (upper - lower) * (1 << bits)
                narrow = width <= 1 and (not relative or width <= ball.abs_lower())
                return _exact_ends(lower, upper) if narrow else None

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
        value = rational(simplify(self._form, FULL_EFFORT, insist=True))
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
        digits = read_integer(digits, "digits", 1)
        limits.DIGITS.check(2 * digits)
        if self._infinity:
            return None
        most = 10**digits

        # An answer is a list with the fraction or without one, as None asks for a finer ball.
        def from_ball(ball: arb) -> list[Fraction] | None:
            if abs(ball) > most or 0 < abs(ball) * most < 1:
                return []
            if not ball.rad() < 1:
                return None
            lower, upper = map(to_fraction, _exact_ends(ball.lower(), ball.upper()))
            # If the short fraction nearest the midpoint is outside the ball, all of them are.
            nearest = ((lower + upper) / 2).limit_denominator(most)
            return None if lower <= nearest <= upper else []

        def from_rational(value: fmpq) -> list[Fraction]:
            return [to_fraction(value)] if max(abs(value.p), value.q) <= most else []

        bits = 2 * most.bit_length()  # Two short fractions differ by at least 1/most².
        try:
            found = settle(self._form, bits, from_ball, from_rational)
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
        ndigits = operator.index(ndigits)
        limits.DIGITS.check(abs(ndigits))
        rounded = round_to(self._form, Grid(10, least=-ndigits))
        return self._of(constant(rounded.signed * fmpq(10) ** rounded.exponent))

    def __format__(self, spec: str) -> str:
        return format_form(self._form, self._infinity, spec) if spec else str(self)

    def __str__(self) -> str:
        value = rational(self._form)
        if not self._infinity and value is not None and value.height_bits() <= _STR_FRACTION_BITS:
            return fraction_text(to_fraction(value))
        try:
            return format(self, _DEFAULT_FORMAT)
        except ExactMDLError as error:
            return f"<{type(error).__name__}>"

    def __repr__(self) -> str:
        return f"Real({self})"

    @staticmethod
    def _from_sympy(expression: "sympy.Expr") -> "Real":
        from exactmdl.exact.sympy_bridge import from_sympy

        return from_sympy(expression)

    def _sympy_(self) -> "sympy.Expr":
        import sympy

        from exactmdl.exact.sympy_bridge import to_sympy

        if self._infinity:
            return self._infinity * sympy.oo
        short = self.short_fraction()
        form = self._form if short is None else constant(to_fmpq(short))
        return to_sympy(form, {})

    def _mpmath_(self, precision: int, rounding: str) -> "mpmath.mpf":
        """Round to odd, two bits further: mpmath rounds and compares that as it would x."""
        import mpmath

        if self._infinity:
            return self._infinity * mpmath.inf
        grid = Grid(2, precision + 2)
        try:
            rounded = round_to(self._form, grid, "toward-zero")
            if rounded.mantissa % 2 == 0:
                rounded = round_to(self._form, grid, "away")
        except Undecided:  # x cannot be told from a point of the grid, but may still be rounded.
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
        digits, _, exponent = format(self, _DEFAULT_FORMAT).partition("e")
        if exponent:
            digits += rf" \times 10^{{{Decimal(exponent)}}}"
        if term_count(self._form) > _LATEX_TERMS or size(self._form) > _LATEX_BITS:
            return rf"\approx {digits}"
        exact = sympy.latex(self._sympy_(), ln_notation=True)
        return str(exact).replace(r"\operatorname{loggamma}", r"\ln\Gamma") + rf" \approx {digits}"
