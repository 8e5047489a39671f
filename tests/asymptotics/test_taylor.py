from functools import partial

import mpmath
import pytest
import sympy
from sympy import log, loggamma

from exactmdl import Real
from exactmdl.asymptotics import taylor
from exactmdl.asymptotics.boxes import Range
from exactmdl.asymptotics.gaps import Gap
from exactmdl.exact import ball_of
from exactmdl.exact.precision import at_precision
from tests.asymptotics.classics import n
from tests.asymptotics.generated import in_mpmath
from tests.asymptotics.points import AXIS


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
