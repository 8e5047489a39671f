"""The filter keeps every point that is nearest, and a Gram matrix is exact."""

import random
from operator import mul

import numpy as np
import pytest

from exactmdl.filters.dot_products import Points, gram_matrix


def assert_keeps_the_nearest(points, normal):
    kept = Points(np.array(points, object).T).nearest_to_plane(normal, np.zeros(len(points)))
    sizes = [abs(sum(map(mul, normal, point))) for point in points]
    assert {i for i, size in enumerate(sizes) if size == min(sizes)} <= set(kept.tolist())


def test_points_that_nearly_tie():
    rng = random.Random(0)
    for _ in range(50):
        normal = [rng.randrange(-(10**20), 10**20) for _ in range(3)]
        points = [[10**30 + rng.randrange(10**14) for _ in normal] for _ in range(10)]
        assert_keeps_the_nearest(points, normal)


def test_a_point_that_cancels_may_look_too_near():
    assert_keeps_the_nearest([[2**80 + 9, 2**80], [1, 0]], [1, -1])


def test_a_point_that_cancels_may_look_too_far():
    halfway = 2**80 + 2**27  # between two doubles
    assert_keeps_the_nearest([[halfway + 1, halfway], [9, 0]], [1, -1])


def test_the_roundings_of_a_long_product_add_up():
    # Added in order, each small coordinate of the first point is lost.
    large, small, count = 3 * 2**79, 2**27 - 2**20, 200
    points = [[large] + [small] * count, [large + small * count - 1] + [0] * count]
    assert_keeps_the_nearest(points, [1] * (count + 1))


def test_points_that_underflow_beside_a_huge_one():
    rng = random.Random(0)
    for _ in range(50):
        points = [[rng.randrange(100) for _ in range(3)] for _ in range(10)]
        assert_keeps_the_nearest([*points, [2**1078] * 3], [1, 1, 1])


@pytest.mark.parametrize("n", [1, 63, 1500])
@pytest.mark.parametrize("bits", [1, 26, 52, 130])
def test_a_gram_matrix_is_exact(n, bits):
    rng = random.Random(n)
    columns = [[int(rng.uniform(-1, 1) * 2**bits) for _ in range(n)] for _ in range(3)]
    exact = [[sum(map(mul, a, b)) for b in columns] for a in columns]
    assert gram_matrix(list(np.array(columns, float)), bits) == exact
