"""The geometry of cones, against a search through their points."""

from itertools import product

import pytest

from exactmdl.asymptotics.separation import Cone

CONES = [Cone((0, 1), (1, 0)), Cone((1, 1), (0, 1)), Cone((2, 1), (1, 1))]
SIZE = 12


def points(cone, least_x=0):
    """The points of the cone with a + b ≤ SIZE."""
    found = (cone.point(x, y) for x in range(least_x, SIZE + 1) for y in range(x, SIZE + 1))
    return {point for point in found if sum(point) <= SIZE}


@pytest.mark.parametrize("cone", CONES)
def test_the_halves_of_a_cone_hold_all_its_points_and_no_others(cone):
    first, second = cone.halves()
    assert points(first) | points(second) == points(cone)


@pytest.mark.parametrize("cone", CONES)
def test_a_form_has_a_sign_if_it_has_it_at_every_point_off_the_edge(cone):
    inside = [cone.point(1, 1), cone.point(1, 100), *points(cone, least_x=1)]
    for p, q in product(range(-3, 4), repeat=2):
        values = [p * a + q * b for a, b in inside]
        assert (cone.sign((p, q)) == 1) == (min(values) > 0)
        assert (cone.sign((p, q)) == -1) == (max(values) < 0)
