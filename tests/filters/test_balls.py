"""Every ball holds the exact result at each end of its operands, and is as small as is claimed."""

import operator
from itertools import accumulate, product

import numpy as np
import pytest
from flint import arb, fmpq

from exactmdl.filters.balls import Ball, in_doubles, maximum, of_rounded_pair
from tests.truth import holds, misses, numbers, points, rational, values

CORNERS = list(product([-1, 1], repeat=2))


def one(high, low=0.0, radius=0.0):
    return Ball(*np.array([[high], [low], [radius]], float))


def assert_holds_at_the_corners(ball, op, a, b):
    for left, right in CORNERS:
        assert misses(ball, map(op, points(a, left), points(b, right))) == []


@pytest.mark.parametrize("op", [operator.add, operator.sub, operator.mul, operator.truediv])
@pytest.mark.parametrize("width", [0, 2.0**-70, 2.0**-8])
def test_arithmetic(op, width):
    a, b = numbers(1, -2, 2), numbers(2, -2, 2)
    b.high[:500], b.low[500:700] = a.high[:500], b.high[500:700] / 7  # cancelling; not normalised
    a.radius, b.radius = a.high * width, b.high * width
    ball = op(a, b)
    if width:
        assert_holds_at_the_corners(ball, op, a, b)
    else:
        assert misses(ball, map(op, points(a), points(b)), bare=True) == []
        assert (ball.radius[700:] < 2.0**-95).all()


SUMS = {
    "the lows round and then cancel": (one(1, -(2.0**-60)), one(2.0**-60, 2.0**-200)),
    "the last addition rounds": (one(1, 2.0**-200), one(2.0**-60)),
    "the left is wide": (one(1, 0, 0.5), one(1)),
    "the right is wide": (one(1), one(1, 0, 0.5)),
}
PRODUCTS = {
    "a low part is lost beside the error": (one(1 / 3), one(1 / 7, 2.0**-200)),
    "only the right has a low part": (one(3), one(1, 2.0**-60 / 3)),
    "only the left has a low part": (one(1, 2.0**-60 / 3), one(3)),
    "the left is wide": (one(1, 0, 0.5), one(3)),
    "the right is wide": (one(3), one(1, 0, 0.5)),
    "a wide ball meets a low part": (one(1, 0, 0.5), one(0, 3)),
    "both are all radius": (one(0, 0, 1), one(0, 0, 1)),
    "it underflows": (one(2.0**-600), one(2.0**-600)),
}
QUOTIENTS = {
    "the left is wide": (one(1, 0, 0.5), one(3)),
    "the right is as wide as may be": (one(1), one(1, 0, 0.25)),
    "the right nearly reaches zero": (one(1), one(1, 0, 0.875)),
    "it underflows": (one(2.0**-800), one(2.0**400)),
}


@pytest.mark.parametrize("case", SUMS)
def test_a_hard_sum(case):
    a, b = SUMS[case]
    assert_holds_at_the_corners(a + b, operator.add, a, b)


@pytest.mark.parametrize("case", PRODUCTS)
def test_a_hard_product(case):
    a, b = PRODUCTS[case]
    assert_holds_at_the_corners(a * b, operator.mul, a, b)


def test_a_product_whose_roundings_agree():
    rng = np.random.default_rng(0)
    a, b = Ball(0.0, rng.uniform(1, 1.4, 500)), Ball(*rng.uniform(0.5, 0.7, (2, 500)))
    assert misses(a * b, map(operator.mul, points(a), points(b))) == []


@pytest.mark.parametrize("case", QUOTIENTS)
def test_a_hard_quotient(case):
    a, b = QUOTIENTS[case]
    assert_holds_at_the_corners(a / b, operator.truediv, a, b)


def test_a_quotient_whose_remainder_is_nearly_a_whole_ulp():
    # Just below 2 the product of divisor and quotient is nearly a double, and so adds no radius.
    a, b = map(Ball, np.random.default_rng(0).uniform(1.98, 2, (2, 1000)))
    assert misses(a / b, map(operator.truediv, points(a), points(b))) == []


@pytest.mark.parametrize("factor", [-2, -1, 1, 2])
def test_a_factor_that_rounds_nothing(factor):
    x = one(1, 2.0**-60, 0.5)
    assert_holds_at_the_corners(x * factor, operator.mul, x, one(factor))


@pytest.mark.parametrize("radii", [(2, 0), (0, 2)])
def test_the_maximum(radii):
    a, b = one(1, 2.0**-60, radii[0]), one(1, 2.0**-61, radii[1])
    assert_holds_at_the_corners(maximum(a, b), max, a, b)


def test_roots_and_sums():
    x = numbers(3)
    assert misses(x.sqrt(), values(arb.sqrt, x), bare=True) == []
    assert (x.sqrt().radius < 2.0**-98 * np.sqrt(x.high)).all()
    stack, terms = Ball(x.high.reshape(15, -1), x.low.reshape(15, -1)), points(x)
    assert misses(stack.sum(), [sum(terms[j::100]) for j in range(100)], bare=True) == []


@pytest.mark.parametrize("radius", [2.0**-70, 2.0**-8, 0.25, 1])
def test_the_root_of_a_wide_ball(radius):
    x = one(1, 0, radius)
    for end in -1, 1:
        assert misses(x.sqrt(), values(arb.sqrt, x, end)) == []


def test_the_root_of_a_ball_that_reaches_zero():
    x = one(0, 0, 2.0**-251)
    with np.errstate(all="ignore"):
        root = x.sqrt_from_zero()
    assert misses(root, values(arb.sqrt, x, 1)) == []


@pytest.mark.parametrize(
    ("first", "entry"),
    [(one(1, 0, 1), one(1)), (one(1), one(1, 0, 1)), (one(1, 2.0**-60), one(2.0**-200))],
    ids=["a wide start", "wide entries", "the lows round"],
)
def test_running_sums(first, entry):
    entries = entry[np.zeros(5, int)]
    truths = accumulate(points(first, 1) + points(entries, 1))
    assert misses(entries.running_sums(first), truths) == []


def test_every_int64_is_held_exactly():
    n = np.array([0, -1, 2**53 + 1, 2**63 - 1, -(2**63), 10**18 + 1023])
    assert points(Ball.of(n)) == n.tolist()


@pytest.mark.parametrize("bits", [60, 104, 105, 300])
def test_fractions_longer_than_two_doubles(bits):
    numerators = [1, -1, 2 ** (bits + 1) - 1, -(2**bits // 3)]
    assert misses(Ball.of_fractions(numerators, bits), [fmpq(n, 2**bits) for n in numerators]) == []


@pytest.mark.parametrize(
    "x", [fmpq(1, 3), 1 + fmpq(1, 2**1100)], ids=["the low part rounds", "it underflows"]
)
def test_a_rounded_pair(x):
    def nearest(q):
        return int(q.p) / int(q.q)

    high = nearest(x)
    ball = of_rounded_pair(np.array([high]), np.array([nearest(x - rational(high))]))
    assert misses(ball, [x]) == []


@pytest.mark.parametrize(
    "x",
    [fmpq(1, 3), fmpq(1, 7), fmpq(1, 10), fmpq(1, 2**1100)],
    ids=["1/3", "1/7", "1/10", "it underflows"],
)
def test_one_number_in_doubles(x):
    assert misses(one(*in_doubles(x, 1024)), [x], bare=True) == []


def test_a_ball_across_a_rounding_boundary_is_not_settled():
    half = 2.0**-53
    ball = Ball(np.ones(3), np.array([half, half * 0.999, half * 1.001]), 2.0**-80)
    doubles, certain = ball.rounded()
    assert certain.tolist() == [False, True, True]
    assert doubles[1:].tolist() == [1, 1 + 2 * half]


def certifies_wrongly(ball, truth):
    doubles, certain = ball.rounded()
    return certain[0] and doubles[0] != int(truth.p) / int(truth.q)


def test_a_radius_that_is_lost_beside_the_low_part_still_counts():
    ball = one(1, 2.0**-53, 2.0**-120)
    assert not certifies_wrongly(ball, *points(ball, 1))


def test_a_radius_that_was_rounded_down_certifies_no_wrong_double():
    terms = [one(1.5, 0, 2.0**-53 - 2.0**-106), *[one(0, 0, 2.0**-108)] * 8]
    assert not certifies_wrongly(sum(terms[1:], terms[0]), sum(points(x, 1)[0] for x in terms))


def test_a_ball_of_flints_makes_up_for_a_radius_that_was_rounded_down():
    # Flint rounds a radius up to 30 bits, so this stands for 2^33 operations that each lost U.
    assert holds(Ball(1.0, 0.0, 1 - 2.0**-20).to_arb(), 2)


RUNS = {
    "the high parts round": Ball(np.array([1, 2.0**-60, 2.0**-130, 3, -(2.0**-70)])),
    "the low parts round": Ball(
        np.ones(5), np.array([2.0**-60, 2.0**-200, 0, 2.0**-60, 2.0**-130])
    ),
    "they cancel": Ball(np.array([1 / 3, 2.0**-80, -1 / 3, 1 / 7, 1 / 9])),
    "they are wide": Ball(np.ones(5), 0.0, np.full(5, 0.25)),
}


@pytest.mark.parametrize("case", RUNS)
def test_run_sums(case):
    ball = RUNS[case]
    entries = points(ball, 1)
    assert misses(ball.run_sums(np.array([0, 3])), [sum(entries[:3]), sum(entries[3:])]) == []


def test_a_long_run_stays_narrow():
    many = numbers(5, -2, 2)
    total = many.run_sums(np.array([0]))
    assert misses(total, [sum(points(many))]) == []
    assert total.radius < 2.0**-68


def test_the_maximum_of_columns():
    highs, lows = np.array([[1.0, 1, 1], [1, 2, 0]]), np.array([[1e-20, 0, 0], [-1e-20, 0, 0]])
    ball = Ball(highs, lows, np.array([[0, 0, 0], [0, 0, 3.0]]))
    assert misses(ball.max(), map(max, points(ball[0], 1), points(ball[1], 1))) == []


def test_only_what_is_certain_is_positive_or_below_a_bound():
    ball = Ball(np.array([1.0, 1, 1, 0]), np.array([0, -1.0, 0, 0]), np.array([0.5, 0, 1, 0]))
    assert ball.is_positive().tolist() == [True, False, False, False]
    assert ball.is_below(arb(2)).tolist()[2:] == [False, True]
    assert ball.is_zero().tolist() == [False, False, False, True]


@pytest.mark.parametrize("radius", [0.0, 0.75])
def test_balls_as_integers(radius):
    ball = Ball(np.array([1 / 3, 100.7]), 1e-20, radius)
    integers, error = ball.to_integers(4)
    assert all(
        abs(x * 16 - n) <= int(error)
        for x, n in zip(points(ball, 1), integers.tolist(), strict=True)
    )
