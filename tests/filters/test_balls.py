"""Every radius holds the value that Arb gives at 400 bits, and is as small as is claimed."""

import operator

import numpy as np
import pytest
from flint import arb, fmpq

from exactmdl.arrays import operations
from exactmdl.codes import nml_sum
from exactmdl.exact import ball_of
from exactmdl.exact.precision import at_precision
from exactmdl.filters import logarithms
from exactmdl.filters.balls import Ball

COUNT = 1500


def points(ball, end=0):
    """The midpoints, or one end of each ball."""
    parts = zip(*(part.tolist() for part in ball), strict=True)
    return [arb(high) + arb(low) + end * arb(radius) for high, low, radius in parts]


def assert_holds(ball, truths):
    def misses():
        rows = zip(points(ball), truths(), ball.radius.tolist(), strict=True)
        return [x for x, truth, radius in rows if not abs(x - truth) <= arb(radius) * 1.001]

    assert at_precision(400, misses) == []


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


@pytest.mark.parametrize("op", [operator.add, operator.sub, operator.mul, operator.truediv])
@pytest.mark.parametrize("width", [0, 2.0**-70, 2.0**-8])
def test_arithmetic(op, width):
    a, b = numbers(1, -2, 2), numbers(2, -2, 2)
    b.high[:500], b.low[500:700] = a.high[:500], b.high[500:700] / 7  # cancelling; not normalised
    a.radius, b.radius = a.high * width, b.high * width
    for left, right in (1, 1), (1, -1), (-1, 1), (-1, -1):
        ends = at_precision(400, lambda s, t: (points(a, s), points(b, t)), left, right)
        assert_holds(op(a, b), lambda ends=ends: list(map(op, *ends)))
    assert width or (op(a, b).radius[700:] < 2.0**-95).all()


def test_roots_and_sums():
    x = numbers(3)
    assert_holds(x.sqrt(), lambda: [p.sqrt() for p in points(x)])
    assert (x.sqrt().radius < 2.0**-98 * np.sqrt(x.high)).all()
    stack = Ball(x.high.reshape(15, -1), x.low.reshape(15, -1))
    assert_holds(stack.sum(), lambda: [sum(points(x)[j::100]) for j in range(100)])


def test_every_int64_is_held_exactly():
    n = np.array([0, -1, 2**53 + 1, 2**63 - 1, -(2**63), 10**18 + 1023])
    assert [int(high) + int(low) for high, low, _ in zip(*Ball.of(n), strict=True)] == n.tolist()


def test_the_logarithm():
    x = numbers(4, -800, 800)
    assert_holds(ball := logarithms.log(x), lambda: [p.log() for p in points(x)])
    assert (ball.radius < 2.0**-100 * (1 + abs(ball.high))).all()


@pytest.mark.parametrize("less_x", [False, True])
@pytest.mark.parametrize("lows", [False, True])
def test_the_quick_x_log_x(less_x, lows):
    x = numbers(5, -64, 72, lows)
    ball = logarithms.x_log_x(x, less_x)
    assert_holds(ball, lambda: [p * p.log() - p * int(less_x) for p in points(x)])
    assert (ball.radius == 2.0**-70 * x.high).all()


def test_what_has_no_logarithm_gets_no_certificate():
    x = Ball(np.array([0, -1, 5e-324, np.inf, np.nan, 1]), 0.0, np.array([0, 0, 0, 0, 0, 1.0]))
    with np.errstate(all="ignore"):
        assert not logarithms.log(x).rounded()[1].any()
        assert not logarithms.x_log_x(x).rounded()[1].any()


@pytest.mark.parametrize("quick", [True, False])
@pytest.mark.parametrize("a", [1, fmpq(1, 2), fmpq(1, 3), fmpq(1, 10**30), 1000, fmpq(10**17, 7)])
@pytest.mark.parametrize("bits", [11, 50, 62])
def test_rising_factorials(a, quick, bits):
    n = np.concatenate([np.arange(250, 262), numbers(6, 0, bits).high[:300].astype(np.int64)])
    with np.errstate(all="ignore"):
        ball = operations.log_rising(Ball.of(n), a, quick)
    assert_holds(ball, lambda: [(arb(a) + k).lgamma() - arb(a).lgamma() for k in n.tolist()])
    assert (ball.radius < 2.0 ** (-65 if quick else -92) * (n + float(a) + 1)).all()


@pytest.mark.parametrize("quick", [True, False])
@pytest.mark.parametrize("m", [2, 3, 9])
def test_the_nml_sum(m, quick):
    n = np.array([0, 1, 1023, 1024, 1025, 5000, 10**6, 10**18])
    with np.errstate(all="ignore"):
        ball = operations.log_nml_sum(Ball.of(n), m, quick)
    assert_holds(ball, lambda: [ball_of(nml_sum(k, m)).log() for k in n.tolist()])
    assert (ball.radius < 2.0 ** (-55 if quick else -90)).all()


def test_a_ball_across_a_rounding_boundary_is_not_settled():
    half = 2.0**-53
    ball = Ball(np.ones(3), np.array([half, half * 0.999, half * 1.001]), 2.0**-80)
    doubles, certain = ball.rounded()
    assert certain.tolist() == [False, True, True]
    assert doubles[1:].tolist() == [1, 1 + 2 * half]


@pytest.mark.parametrize("k", [1, 2, 5, 500])
def test_the_quick_sum_of_whole_numbers(k):
    most = logarithms.SHORT_SUM // k
    n = np.minimum(numbers(7, 0, most.bit_length()).high.astype(np.int64), most).reshape(k, -1)
    n[:, 0], n[:, 1] = most, 0
    for stacks in [n], np.split(n, k):
        assert_holds(
            ball := logarithms.sum_x_log_x(stacks),
            lambda: [sum((x * arb(x).log() for x in row if x), arb()) for row in n.T.tolist()],
        )
        assert (ball.radius < 2.0**-72 * k * (n.sum(axis=0) + k)).all()


def test_a_negative_count_gets_no_certificate_and_spoils_no_table():
    n = np.array([[-1], [-3], [-(10**6)], [253], [255]]).T
    for name, a in ("log_rising", fmpq(7001, 7)), ("x_log_x", None), ("log_nml_sum", 2):
        with np.errstate(all="ignore"):
            ball = operations.summed(name, [n], a, quick=True)
            assert ball.rounded()[1].tolist() == [False] * 3 + [True] * 2


def test_an_nml_sum_past_the_doubles():
    n = np.array([5, 10**6, 10**6 + 1, 10**6, 2**53])
    ball = operations.log_nml_sum(Ball.of(n), 400, quick=True)
    assert_holds(ball, lambda: [ball_of(nml_sum(k, 400)).log() for k in n.tolist()])
    assert ball.rounded()[1].all()
