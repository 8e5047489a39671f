"""Round each function's values, and values moved next to a rounding boundary, beside MPFR."""

import decimal
import math
import random
from collections import Counter
from fractions import Fraction

import gmpy2
from gmpy2 import mpfr, mpq

from tests.differential import closed_forms, sequences  # noqa: F401 (they register their cases)
from tests.differential.definitions import CASES

PRECISION = 1200
# No reference loses more than 500 bits to cancellation, which leaves a wide margin.
SLACK = mpq(1, 2**650)
VALUES_PER_INPUT = 8
DIRECTIONS = {
    "nearest": (gmpy2.RoundToNearest, decimal.ROUND_HALF_EVEN),
    "up": (gmpy2.RoundUp, decimal.ROUND_CEILING),
    "down": (gmpy2.RoundDown, decimal.ROUND_FLOOR),
    "toward-zero": (gmpy2.RoundToZero, decimal.ROUND_DOWN),
    "away": (gmpy2.RoundAwayZero, decimal.ROUND_UP),
}


def fraction(q):
    return Fraction(int(q.numerator), int(q.denominator))


def reference_rounding(q, target, direction):
    """Round a rational by MPFR, or by the decimal module. A float is given in hex, for its sign."""
    binary, base_ten = DIRECTIONS[direction]
    if isinstance(target, int):
        return decimal.Context(target, base_ten).divide(int(q.numerator), int(q.denominator))
    with gmpy2.context(gmpy2.ieee(int(target[-2:])), round=binary):
        return float(mpfr(q)).hex()


def our_rounding(value, target, direction):
    if isinstance(target, int):
        if direction == "nearest":
            return decimal.Decimal(format(value, f".{target - 1}e"))
        return value.to_decimal(target, direction)
    if (target, direction) == ("binary64", "nearest"):
        return float(value).hex()
    return value.to_float(target, direction).hex()


def boundary(rng, target):
    """A number of the target format, or the midpoint of two neighbours."""
    if isinstance(target, int):
        steps = rng.choice(
            [rng.randrange(2 * 10 ** (target - 1), 2 * 10**target), 2 * 10**target - 1]
        )
        return mpq(steps, 2) * mpq(10) ** (rng.randint(-3, 3) - target)
    p, emax = {"binary64": (53, 1023), "binary32": (24, 127)}[target]
    steps = rng.choice(
        [rng.randrange(2**p, 2 ** (p + 1)), 2 ** (p + 1) - 1, 2**p, rng.randrange(9)]
    )
    return steps * mpq(2) ** (rng.choice([rng.randint(-9, 9), 1 - emax, emax]) - p)


def variant(rng, kind, value, truth, error, target):
    """Return (value, truth, error) after the same exact change to both sides."""
    if kind == "plain" or (kind == "extreme" and not truth):
        return value, truth, error
    sign = rng.choice([1, -1])
    if kind == "extreme":
        binade = truth.numerator.bit_length() - truth.denominator.bit_length()
        edge = rng.choice([-1074, -1022, 1023] if target == "binary64" else [-149, -126, 127])
        factor, offset = sign * mpq(2) ** (edge - binade + rng.randint(-2, 2)), 0
    else:
        point, bits = boundary(rng, target), rng.randint(55, 300)
        factor = sign * (point or mpq(1, 2**1074))
        known = truth if kind == "on a boundary" else mpq(math.floor(truth * 2**bits), 2**bits)
        offset = sign * point - factor * known
    moved = value * fraction(factor) + fraction(mpq(offset))
    return moved, truth * factor + offset, error * abs(factor)


def reference(raw):
    """Return (truth, error). A value within the error of a short fraction is that fraction."""
    if not isinstance(raw, mpfr):
        return mpq(raw), 0
    truth = mpq(raw)
    error = SLACK * max(1, abs(truth))
    short = mpq(fraction(truth).limit_denominator(2**100))
    return (short, 0) if abs(short - truth) < SLACK**2 * 2**500 else (truth, error)


def run(values, seed):
    """Check at least this many values. Return a tally, and a line for each disagreement."""
    tally, failures = Counter(), []
    for index in range(-(-values // VALUES_PER_INPUT)):
        rng, case = random.Random(f"{seed} {index}"), CASES[index % len(CASES)]
        with gmpy2.context(precision=PRECISION):
            value, raw = case(rng)
        truth, error = reference(raw)
        kinds = ["plain", "extreme", "near a boundary"] + ["on a boundary"] * (not error)
        for kind in ["plain", *rng.choices(kinds[1:], k=VALUES_PER_INPUT - 1)]:
            target = rng.choice(["binary64", "binary32", rng.randint(1, 60)])
            direction = rng.choice(list(DIRECTIONS))
            ours, middle, radius = variant(rng, kind, value, truth, error, target)
            ends = {reference_rounding(middle + r, target, direction) for r in (radius, -radius)}
            tally[kind if len(ends) == 1 else "left open by MPFR"] += 1
            if (got := our_rounding(ours, target, direction)) not in ends:
                where = f"{case.__name__}, seed {seed}, input {index}, {kind}"
                failures.append(f"{where}: {target} {direction} gave {got}, not {ends}")
    return tally, failures
