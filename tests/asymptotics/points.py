"""Points and lines, and the sign of an inequality at a point by mpmath."""

import sympy

from exactmdl.asymptotics.domains import Line
from tests.asymptotics.classics import n
from tests.asymptotics.generated import Oracle

AXIS = Line((n,), (0,), (1,))


def values(points):
    return tuple(tuple(point.values()) for point in points)


def slack(inequality, *symbols):
    return Oracle(sympy.Add(inequality.gts, -inequality.lts, evaluate=False), symbols)
