"""Every radius holds the value that Arb gives at 400 bits, and is as small as is claimed."""

import numpy as np
import pytest
from flint import arb

from exactmdl.exact import log
from exactmdl.filters import logarithms
from exactmdl.filters.balls import Ball
from tests.truth import ends, finely, misses, numbers, values


def x_log_x(x):
    return x * x.log()


def sums_of_x_log_x(n):
    return finely(lambda: [sum((x_log_x(arb(x)) for x in row if x), arb()) for row in n.T.tolist()])


def test_the_logarithm():
    x = numbers(4, -800, 800)
    assert misses(ball := logarithms.log(x), values(arb.log, x), bare=True) == []
    assert (ball.radius < 2.0**-100 * (1 + abs(ball.high))).all()


def test_the_logarithm_of_an_anchor_errs_as_the_table_does():
    x = Ball(1 + np.arange(200) / logarithms.ANCHORS)
    assert misses(logarithms.log(x), values(arb.log, x)) == []


def test_the_logarithm_holds_the_rest_of_its_series(monkeypatch):
    def coarse(x, fine=logarithms._anchor):
        return fine(np.rint(x * 4) / 4)

    monkeypatch.setattr(logarithms, "_anchor", coarse)
    x = Ball(np.linspace(1, 2, 50))
    assert misses(logarithms.log(x), values(arb.log, x)) == []


@pytest.mark.parametrize("less_x", [False, True])
@pytest.mark.parametrize("lows", [False, True])
def test_the_quick_x_log_x(less_x, lows):
    x = numbers(5, -64, 72, lows)
    ball = logarithms.x_log_x(x, less_x)
    assert misses(ball, values(lambda x: x_log_x(x) - x * int(less_x), x), bare=True) == []
    assert (ball.radius <= 2.0**-70 * x.high).all()


def test_the_quick_x_log_x_of_a_ball_with_hardly_any_radius():
    x = Ball(np.linspace(1, 2, 50), 0.0, 2.0**-200)
    assert misses(logarithms.x_log_x(x), values(x_log_x, x, 1)) == []


@pytest.mark.parametrize(
    ("high", "radius"),
    [(2.0**71, 2.0**69), (2.0**-63, 2.0**-65), (2.0**71, 2.0**120), (2.0**-70, 0), (2.0**80, 0)],
    ids=["wide and large", "wide and small", "too wide", "below the table", "above the table"],
)
def test_x_log_x_at_its_limits(high, radius):
    x = Ball(np.array([high]), 0.0, float(radius))
    assert misses(logarithms.x_log_x(x), values(x_log_x, x, 1)) == []


def test_what_has_no_logarithm_gets_no_certificate():
    x = Ball(np.array([0, -1, 5e-324, np.inf, np.nan, 1]), 0.0, np.array([0, 0, 0, 0, 0, 1.0]))
    with np.errstate(all="ignore"):
        assert not logarithms.log(x).rounded()[1].any()
        assert not logarithms.x_log_x(x).rounded()[1].any()


@pytest.mark.parametrize("k", [1, 2, 5, 500])
def test_the_quick_sum_of_whole_numbers(k):
    most = logarithms.SHORT_SUM // k
    n = np.minimum(numbers(7, 0, most.bit_length()).high.astype(np.int64), most).reshape(k, -1)
    n[:, 0], n[:, 1] = most, 0
    for stacks in [n], np.split(n, k):
        assert misses(ball := logarithms.sum_x_log_x(stacks), sums_of_x_log_x(n), bare=True) == []
        assert (ball.radius < 2.0**-72 * k * (n.sum(axis=0) + k)).all()


def test_the_quick_sum_of_one_term_whose_roundings_agree():
    n = np.random.default_rng(0).integers(2**26, 2**27, (1, 2000))
    assert misses(logarithms.sum_x_log_x([n]), sums_of_x_log_x(n)) == []


def test_the_quick_sum_of_equal_terms_whose_roundings_add_up():
    n = np.arange(10_000, 10_020)[None]
    truths = finely(lambda: [x * 1000 for x in sums_of_x_log_x(n)])
    assert misses(logarithms.sum_x_log_x([n] * 1000), truths) == []


def test_fixed_logs_are_less_than_one_unit_off():
    x = numbers(8, -700, 700, lows=False)
    truths = values(lambda x: x.log() * 2**40, x)
    for found, truth in zip(logarithms.fixed_logs(x.high).tolist(), truths, strict=True):
        assert all(abs(found - end) < 1 for end in ends(truth))


def test_a_sum_of_logarithms_that_is_zero_shows_no_sign():
    a, b = np.random.default_rng(0).integers(2, 1000, (2, 100)).astype(float)
    total = logarithms.fixed_logs(a) + logarithms.fixed_logs(b) - logarithms.fixed_logs(a * b)
    assert total.any()
    assert logarithms.sign_is_uncertain(total, 3).all()


def test_fixed_logs_up_to_are_within_their_bound():
    logs = logarithms.fixed_logs_up_to(2**20 + 1)
    for v in [*range(1, 200), *(2**e + d for e in range(8, 21) for d in (-1, 0, 1))]:
        assert abs(log(v) * 2**40 - int(logs[v - 1])) < 1
