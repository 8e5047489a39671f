"""Every radius holds the value that Arb gives at 400 bits, and is as small as is claimed."""

import numpy as np
import pytest
from flint import arb, fmpq

from exactmdl.arrays import operations
from exactmdl.codes import nml_sum
from exactmdl.exact import ball_of
from exactmdl.filters.balls import Ball
from tests.truth import finely, misses, numbers, values


def log_nml_sums(n, m):
    return finely(lambda: [ball_of(nml_sum(k, m)).log() for k in n.tolist()])


@pytest.mark.parametrize("quick", [True, False])
@pytest.mark.parametrize("a", [1, fmpq(1, 2), fmpq(1, 3), fmpq(1, 10**30), 1000, fmpq(10**17, 7)])
@pytest.mark.parametrize("bits", [11, 50, 62])
def test_rising_factorials(a, quick, bits):
    n = np.concatenate([np.arange(250, 262), numbers(6, 0, bits).high[:300].astype(np.int64)])
    with np.errstate(all="ignore"):
        ball = operations.log_rising(Ball.of(n), a, quick)
    truths = values(lambda k: (arb(a) + k).lgamma() - arb(a).lgamma(), Ball.of(n))
    assert misses(ball, truths, bare=True) == []
    assert (ball.radius < 2.0 ** (-65 if quick else -92) * (n + float(a) + 1)).all()


@pytest.mark.parametrize("quick", [True, False])
@pytest.mark.parametrize("m", [2, 3, 9])
def test_the_nml_sum(m, quick):
    n = np.array([0, 1, 1023, 1024, 1025, 5000, 10**6, 10**18])
    with np.errstate(all="ignore"):
        ball = operations.log_nml_sum(Ball.of(n), m, quick)
    assert misses(ball, log_nml_sums(n, m), bare=True) == []
    assert (ball.radius < 2.0 ** (-55 if quick else -90)).all()


def test_a_negative_count_gets_no_certificate_and_spoils_no_table():
    n = np.array([[-1], [-3], [-(10**6)], [253], [255]]).T
    for name, a in ("log_rising", fmpq(7001, 7)), ("x_log_x", None), ("log_nml_sum", 2):
        with np.errstate(all="ignore"):
            ball = operations.summed(name, [n], a, quick=True)
            assert ball.rounded()[1].tolist() == [False] * 3 + [True] * 2


def test_an_nml_sum_past_the_doubles():
    n = np.array([5, 10**6, 10**6 + 1, 10**6, 2**53])
    ball = operations.log_nml_sum(Ball.of(n), 400, quick=True)
    assert misses(ball, log_nml_sums(n, 400), bare=True) == []
    assert ball.rounded()[1].all()
