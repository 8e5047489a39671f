"""Each remainder of an expansion is needed, and suffices, at the start of its range."""

from functools import partial

import mpmath
import pytest
import sympy
from flint import arb
from sympy import Rational, exp, floor, log, loggamma, sqrt

from exactmdl import Real, prove, symbolic
from exactmdl.asymptotics import taylor
from exactmdl.asymptotics.boxes import Box, Range
from exactmdl.asymptotics.domains import Line
from exactmdl.asymptotics.gaps import Gap
from exactmdl.asymptotics.monomials import Monomial
from exactmdl.asymptotics.obstacles import Clock
from exactmdl.asymptotics.signs import START, N, expanded
from exactmdl.asymptotics.wording import as_sum, rounded_up
from exactmdl.exact import ball_of
from exactmdl.exact.precision import at_precision
from tests.asymptotics.classics import n
from tests.asymptotics.generated import in_mpmath

AXIS = Line((n,), (0,), (1,))
FORMULAS = [
    *(log(1 + u) for u in (6 / n, -6 / n)),
    *((1 + u) ** e for u in (6 / n, -6 / n) for e in (-3, Rational(1, 3), Rational(19, 2))),
    *(exp(u) for u in (6 / n, -6 / n)),
    loggamma(n),
    loggamma(1 - 6 / n) + log(1 - 6 / n),
    floor(n / 7),
    n * floor(n / 7),
    floor(n / 7) ** 2,
    floor(n / 7) - 5 * log(n) / sqrt(n),
    (1 + 1 / n + 1 / n**2 + 1 / n**3) * (1 + 2 / n + 3 / n**2 + 4 / n**3),
    symbolic.nml_sum(n, 2),
    symbolic.nml_sum(n, 4),
]


@pytest.mark.parametrize("order", [2, 3])
def test_short_expansions_hold_the_value(order):
    for f in FORMULAS:
        tail = expanded(Gap.between(f, sympy.S.Zero), AXIS, order, START, Clock())
        bounds = {m: Real(b) for m, b in rounded_up(tail.expansion.errors, 9).items()}
        value, bound = as_sum(tail.expansion.terms, {N: n}), as_sum(bounds, {N: n})
        for k in *range(tail.start, tail.start + 7), 62, 300:
            exact, rough, most = (Real(x.subs(n, max(k, tail.start))) for x in (f, value, bound))
            assert abs(exact - rough) <= most, (f, k)


def test_a_monomial_may_peak_inside_a_range():
    m = Monomial({(N, 0): -1, (N, 1): 10})  # ln¹⁰ n / n is largest at e¹⁰.
    peak = at_precision(128, Box(Range(16, 10**9)).peak, m)
    assert peak > arb(22026).log() ** 10 / 22026


def test_a_dip_between_two_ends_is_found():
    assert prove((n - 1000) ** 2 * exp(-n / 100) > Rational(1, 10**9), n <= 2000).holds_from == 1001


@pytest.mark.parametrize(
    "f", [log(n), loggamma(n), loggamma(n) - n * log(n), sympy.prod(n - k for k in range(95, 102))]
)
@pytest.mark.parametrize(("low", "high"), [(16, 20), (50, 150), (1000, 3000)])
def test_a_series_on_a_range_holds_the_values(f, low, high):
    gap, middle = Gap.between(f, sympy.S.Zero), (low + high) // 2
    found = at_precision(128, taylor.enclosure, partial(gap.along, AXIS), Range(low, high), middle)
    for k in low, middle, high:
        value, slope = (ball_of(Real(x)) for x in (gap.at({n: k}), slope_of(f, k)))
        assert found.anywhere.overlaps(value)
        assert found.slope.overlaps(slope)


def slope_of(f, k):
    with mpmath.workdps(60):
        return mpmath.diff(in_mpmath(n, f), k)
