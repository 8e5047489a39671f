"""Each remainder of an expansion is needed, and suffices, at the start of its range."""

import pytest
import sympy
from sympy import Rational, exp, floor, log, loggamma, sqrt

from exactmdl import Real, symbolic
from exactmdl.asymptotics.gaps import Gap
from exactmdl.asymptotics.obstacles import Clock
from exactmdl.asymptotics.signs import START, N, expanded
from exactmdl.asymptotics.wording import as_sum, rounded_up
from tests.asymptotics.classics import n
from tests.asymptotics.points import AXIS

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
