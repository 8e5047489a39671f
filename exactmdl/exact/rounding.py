"""Correct rounding, to any grid of binary or decimal numbers and in any direction."""

import math
from typing import Literal, NamedTuple, TypeAlias, get_args

from flint import arb, ctx, fmpq, fmpz

from exactmdl.exact import limits
from exactmdl.exact.float_mode import LEAST_NORMAL, check_subnormals
from exactmdl.exact.forms import Form, add, constant, possible_signs
from exactmdl.exact.rationals import BITS_PER_DIGIT, SIZE_CAP
from exactmdl.exact.reading import read_choice
from exactmdl.exact.refinement import MOST_BITS, NARROW_BITS, magnitude, settle, sign_of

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


def float_format(name: str) -> FloatFormat:
    """Return the format of this name, or say which there are."""
    known = isinstance(name, str) and name in FLOAT_FORMATS
    return FLOAT_FORMATS[name if known else read_choice(name, FLOAT_FORMATS, "format")]


def _length(m: fmpz, radix: int) -> int:
    return m.bit_length() if radix == 2 else len(str(m))


def _leaves_zero(rounding: Rounding, negative: bool) -> bool:
    """Tell whether a directed rounding moves a value of this sign away from zero."""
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
        increases = 2 * rest > unit or (2 * rest == unit and m % 2 == 1)
    else:
        increases = rest != 0 and _leaves_zero(rounding, negative)
    if increases:
        m += 1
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
    sticky_digit = 1 if rest else 0
    m = m * grid.radix + sticky_digit
    return _round_scaled(-m if value < 0 else m, e - 1, grid, rounding)


def _round_ends(ball: arb, grid: Grid, rounding: Rounding) -> tuple[Rounded, Rounded] | None:
    """Round both ends of the ball. Return None if it is too wide for them to be written out."""
    if grid.digits is None and not ball.contains(0):
        limits.DIGITS.check(
            min(magnitude(ball), SIZE_CAP) / BITS_PER_DIGIT, "The e format still works."
        )
    elif grid.digits is None and ball.rad() > 1 << ctx.prec:
        return None
    if grid.radix == 2:
        ends = [ball.lower().man_exp(), ball.upper().man_exp()]
    else:
        mid, radius, exponent = ball.mid_rad_10exp(int(ctx.prec / BITS_PER_DIGIT))
        ends = [(mid - radius, exponent), (mid + radius, exponent)]
    lower, upper = (_round_scaled(m, int(e), grid, rounding) for m, e in ends)
    return lower, upper


def _boundary(
    ball: arb, lower: Rounded, upper: Rounded, radix: int, rounding: Rounding
) -> fmpq | None:
    """Return where rounding steps from `lower` to `upper`, if a narrow ball lies on that step."""
    e = min(lower.exponent, upper.exponent)
    if lower.negative != upper.negative or abs(lower.exponent - upper.exponent) > 1:
        return None
    below, above = (end.signed * fmpz(radix) ** (end.exponent - e) for end in (lower, upper))
    if above - below != 1 or abs(e) > MOST_BITS:
        return None
    unit = fmpq(radix) ** e
    if not ball.rad() * 2**NARROW_BITS < unit:
        return None
    if rounding == "nearest":
        return unit * (below + above) / 2
    upwards = _leaves_zero(rounding, lower.negative) != lower.negative
    return unit * (below if upwards else above)


def round_to(form: Form, grid: Grid, rounding: Rounding = "nearest") -> Rounded:
    """Return the point of the grid that the exact value rounds to. Ties go to even."""
    places = grid.digits or max(-(grid.least or 0), 0)
    bits = math.ceil(min(places, SIZE_CAP) * math.log2(grid.radix))
    limits.DIGITS.check(places if grid.radix == 10 else bits / BITS_PER_DIGIT)

    def from_rational(value: fmpq) -> Rounded:
        return _round_rational(value, grid, rounding)

    def from_ball(ball: arb) -> Rounded | None:
        if (ends := _round_ends(ball, grid, rounding)) is None:
            return None
        lower, upper = ends
        if lower != upper and grid.least is not None and ball.contains(0):
            signs = possible_signs(form)
            # Far below the grid's finest step, all numbers of one sign round alike.
            if min(signs) >= 0:
                lower = _round_scaled(fmpz(min(signs)), grid.least - 2, grid, rounding)
            if max(signs) <= 0:
                upper = _round_scaled(fmpz(max(signs)), grid.least - 2, grid, rounding)
        if lower == upper:  # Rounding is monotone, so every point between the ends agrees.
            return lower
        if not (boundary := _boundary(ball, lower, upper, grid.radix, rounding)):
            return None
        # No ball tells 1 + e^−10000 from 1, but the difference drops the 1 exactly.
        side = sign_of(add([form, constant(-boundary)]), bits)
        if side == 0:
            return from_rational(boundary)
        return upper if side > 0 else lower

    return settle(form, bits, from_ball, from_rational)


def round_to_float(form: Form, format: FloatFormat, rounding: Rounding) -> float:
    """Round as IEEE 754 does, with subnormals, signed zeros and overflow."""
    grid = Grid(2, format.precision, format.emin - format.precision + 1)
    negative, m, e = round_to(form, grid, rounding)
    if m and m.bit_length() + e <= FLOAT_FORMATS["binary64"].emin:
        check_subnormals()
    if m.bit_length() + e <= format.emax + 1:
        result = math.ldexp(int(m), e)
    elif rounding == "nearest" or _leaves_zero(rounding, negative):
        result = math.inf
    else:
        result = math.ldexp(2**format.precision - 1, format.emax - format.precision + 1)
    return -result if negative else result


def nearest_double(ball: arb) -> float | None:
    """Return the normal binary64 that the whole ball rounds to. flint rounds each end once."""
    lower = float(ball.lower())
    return lower if LEAST_NORMAL < abs(lower) < math.inf and lower == float(ball.upper()) else None
