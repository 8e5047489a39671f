"""Correct rounding, to any grid of binary or decimal numbers and in any direction."""

import math
from typing import Literal, NamedTuple, TypeAlias, get_args

from flint import arb, ctx, fmpq, fmpz

from exactmdl.exact import limits
from exactmdl.exact.forms import Form, constant
from exactmdl.exact.rationals import BITS_PER_DIGIT
from exactmdl.exact.refinement import magnitude, settle

Rounding: TypeAlias = Literal["nearest", "up", "down", "toward-zero", "away"]
ROUNDINGS: tuple[Rounding, ...] = get_args(Rounding)


class Grid(NamedTuple):
    """The numbers m · radix^e where m has at most `digits` digits and e ≥ `least`."""

    radix: int
    digits: int | None = None
    least: int | None = None


class Rounded(NamedTuple):
    """±mantissa · radix^exponent. A zero keeps the sign of the value that it came from."""

    negative: bool
    mantissa: fmpz
    exponent: int

    @property
    def signed(self) -> fmpz:
        return -self.mantissa if self.negative else self.mantissa


class FloatFormat(NamedTuple):
    """An IEEE 754 binary format: its precision p and its largest exponent."""

    precision: int
    emax: int

    @property
    def emin(self) -> int:
        return 1 - self.emax


FLOAT_FORMATS = {"binary64": FloatFormat(53, 1023), "binary32": FloatFormat(24, 127)}


def _length(m: fmpz, radix: int) -> int:
    return m.bit_length() if radix == 2 else len(str(m))


def _leaves_zero(rounding: Rounding, negative: bool) -> bool:
    return rounding in ("away", "down" if negative else "up")


def _round_scaled(m: fmpz, e: int, grid: Grid, rounding: Rounding) -> Rounded:
    """Round m · radix^e. The exponent may be far too large to multiply out."""
    radix, digits, least = fmpz(grid.radix), grid.digits, grid.least
    negative, m = m < 0, abs(m)
    if not m:
        return Rounded(False, m, least or 0)
    length = _length(m, grid.radix)
    place = max(x for x in (least, digits and e + length - digits) if x is not None)
    if place <= e:
        return Rounded(negative, m * radix ** (e - place), place)
    # Past length + 1 digits, dropping more changes nothing: the rest is under half a unit.
    unit = radix ** min(place - e, length + 1)
    m, rest = divmod(m, unit)
    if rounding == "nearest":
        m += 2 * rest > unit or (2 * rest == unit and m % 2 == 1)
    else:
        m += rest != 0 and _leaves_zero(rounding, negative)
    if digits and _length(m, grid.radix) > digits:
        m, place = m // radix, place + 1
    return Rounded(negative, m, place)


def _round_rational(value: fmpq, grid: Grid, rounding: Rounding) -> Rounded:
    """Divide to two places past the grid, and let a third tell whether anything was left."""
    p, q = abs(value.p), value.q
    leading = math.floor((p.bit_length() - q.bit_length() - 1) / math.log2(grid.radix))
    e = max(x for x in (grid.least, grid.digits and leading - grid.digits) if x is not None) - 2
    shift = fmpz(grid.radix) ** abs(e)
    m, rest = divmod(p, q * shift) if e > 0 else divmod(p * shift, q)
    m = m * grid.radix + (rest != 0)
    return _round_scaled(-m if value < 0 else m, e - 1, grid, rounding)


def _round_ball(ball: arb, grid: Grid, rounding: Rounding) -> Rounded | None:
    """Rounding is monotone, so if both ends of the ball agree, every point between does."""
    if grid.digits is None and not ball.contains(0):
        limits.DIGITS.check(
            min(magnitude(ball), 2**62) / BITS_PER_DIGIT, "The e format still works."
        )
    elif grid.digits is None and ball.rad() > 1 << ctx.prec:
        return None
    if grid.radix == 2:
        ends = [ball.lower().man_exp(), ball.upper().man_exp()]
    else:
        mid, radius, exponent = ball.mid_rad_10exp(int(ctx.prec / BITS_PER_DIGIT))
        ends = [(mid - radius, exponent), (mid + radius, exponent)]
    lower, upper = (_round_scaled(m, int(e), grid, rounding) for m, e in ends)
    return lower if lower == upper else None


def round_to(form: Form, grid: Grid, rounding: Rounding = "nearest") -> Rounded:
    """Return the point of the grid that the exact value rounds to. Ties go to even."""
    places = grid.digits or max(-(grid.least or 0), 0)
    bits = math.ceil(min(places, 2**62) * math.log2(grid.radix))
    limits.DIGITS.check(places if grid.radix == 10 else bits / BITS_PER_DIGIT)
    return settle(
        form,
        bits,
        lambda ball: _round_ball(ball, grid, rounding),
        lambda value: _round_rational(value, grid, rounding),
    )


def round_to_float(form: Form, format: FloatFormat, rounding: Rounding) -> float:
    """Round as IEEE 754 does, with subnormals, signed zeros and overflow."""
    grid = Grid(2, format.precision, format.emin - format.precision + 1)
    negative, m, e = round_to(form, grid, rounding)
    if m.bit_length() + e <= format.emax + 1:
        result = math.ldexp(int(m), e)
    elif rounding == "nearest" or _leaves_zero(rounding, negative):
        result = math.inf
    else:
        result = math.ldexp(2**format.precision - 1, format.emax - format.precision + 1)
    return -result if negative else result


def _double_of_ball(ball: arb) -> float | None:
    lower = float(ball.lower())
    # The ends of a ball around zero may round to 0.0 and −0.0, which compare equal.
    return lower if lower == float(ball.upper()) and (lower or ball > 0 or ball < 0) else None


def _double_of_rational(value: fmpq) -> float:
    return round_to_float(constant(value), FLOAT_FORMATS["binary64"], "nearest")


def nearest_double(form: Form) -> float:
    """Round to the nearest binary64, which flint does for the ends of a ball in one call."""
    return settle(form, 53, _double_of_ball, _double_of_rational)
