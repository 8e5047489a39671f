"""Whether an enclosure holds the truth. Both become fractions, so no comparison is rounded."""

import math

import numpy as np
from flint import arb, fmpq

from exactmdl.exact.precision import at_precision
from exactmdl.filters.balls import Ball

COUNT = 1500


def rational(x):
    return x if isinstance(x, fmpq) else fmpq(*x.as_integer_ratio())


def ends(x):
    """Both ends of a ball of flint's, or an exact number twice."""
    if not isinstance(x, arb):
        return rational(x), rational(x)
    return x.mid().fmpq() - x.rad().fmpq(), x.mid().fmpq() + x.rad().fmpq()


def holds(ball, truth):
    """Whether a ball of flint's holds an exact number, or all of a much finer ball."""
    (lower, upper), (least, most) = ends(ball), ends(truth)
    return lower <= least and most <= upper


def finely(function, *arguments):
    return at_precision(400, function, *arguments)


def points(ball, end=0):
    """The midpoints of a Ball, or one end of each entry, as fractions."""
    rows = zip(*(part.ravel().tolist() for part in ball), strict=True)
    return [
        rational(high) + rational(low) + (end and end * rational(radius))
        for high, low, radius in rows
    ]


def values(function, ball, end=0):
    """A function of Arb's at those points."""
    return finely(lambda: [function(arb(x)) for x in points(ball, end)])


def misses(ball, truths, bare=False):
    """The places where a Ball misses the truth: with its safe radius, or else with its bare one."""
    radius = ball.radius if bare else ball.safe_radius()
    radii = np.broadcast_to(radius, np.broadcast(*ball).shape).ravel().tolist()
    rows = enumerate(zip(points(ball), radii, map(ends, truths), strict=True))
    return [
        i
        for i, (middle, radius, (least, most)) in rows
        if radius != math.inf and not max(middle - least, most - middle) <= rational(radius)
    ]


def numbers(seed, least=-60, most=70, lows=True):
    """Across the binades, a half of them next to where the anchor changes or to 1."""
    rng = np.random.default_rng(seed)
    mantissa = rng.uniform(1, 2, COUNT)
    edge = np.floor(mantissa * 2**12 + 1) / 2**12 - 2.0**-13 + rng.integers(-1, 2, COUNT) * 2.0**-52
    high = np.ldexp(
        np.where(rng.random(COUNT) < 0.5, edge, mantissa), rng.integers(least, most, COUNT)
    )
    high[:5] = 2.0 ** max(least, 0) * np.array([1, 1 + 2**-52, 2 - 2**-52, 2, 2 - 2**-14])
    return Ball(high, high * rng.uniform(-1, 1, COUNT) * 2.0**-54 if lows else 0.0)


def worst_rounding(x):
    """The farthest integer that is less than 1 away from a fraction."""
    return int(x.ceil() if x - x.floor() < fmpq(1, 2) else x.floor())


def worst_log(n, places=80):
    """The worst that `fixed_log` may return."""
    return worst_rounding(finely(lambda: arb(n).log() * 2**places).mid().fmpq())
