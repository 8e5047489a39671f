"""Lines and half-planes, against a search through the points."""

from itertools import product

from exactmdl.asymptotics.domains import Domain, HalfPlane, Line
from tests.asymptotics.classics import a, b

# 2a + 3b ≥ 11, a ≤ 2b + 4 and b ≤ 9
DOMAIN = Domain((a, b), (HalfPlane((2, 3), -11), HalfPlane((-1, 2), 4), HalfPlane((0, -1), 9)))


def test_the_range_on_a_line_holds_just_the_points_of_the_domain():
    for origin, direction in product([(0, 0), (7, 1), (0, 10)], [(1, 0), (0, 1), (2, 1), (5, 1)]):
        line = Line((a, b), origin, direction)
        points = [line.point(n).values() for n in range(40)]
        expected = [2 * i + 3 * j >= 11 and i <= 2 * j + 4 and j <= 9 for i, j in points]
        within = DOMAIN.range_on(line)
        assert [within is not None and within.holds(n) for n in range(40)] == expected


def test_a_line_knows_the_step_of_its_own_points_only():
    line = Line((a, b), (1, 0), (2, 3))
    assert line.step_of({a: 9, b: 12}) == 4
    assert line.step_of({a: 9, b: 13}) is None


def test_of_parallel_conditions_the_strictest_stays():
    from_0, from_5, below_9 = HalfPlane((1, 0), 0), HalfPlane((1, 0), -5), HalfPlane((-1, 0), 8)
    assert set(Domain((a, b), (from_5, below_9, from_0)).strictest()) == {from_5, below_9}
