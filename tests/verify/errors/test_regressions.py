"""The errors that a baseline allows are those of the documented rules."""

import numpy as np

from exactmdl.verify.errors.regressions import allowances, is_improvement, levels

ROWS = 100
ENVELOPE = np.full(ROWS, 1024.0)
STORED = np.full(ROWS, 2.0)


def allowed(now, slack=1):
    return allowances(STORED, now, ENVELOPE, np.full(ROWS, "ordinary"), 2.0**-52, slack).tolist()


def test_a_lucky_input_gets_the_level_of_its_neighbours_and_an_unlucky_one_raises_none():
    stored = STORED.copy()
    stored[[30, 60]] = 0, 512
    assert levels(stored, ENVELOPE).tolist() == [2] * 60 + [512] + [2] * 39


def test_one_error_may_be_32_times_its_level():
    assert allowed(STORED) == [64] * ROWS
    assert allowed(STORED, slack=2) == [128] * ROWS


def test_errors_that_all_grow_may_be_only_4_times_their_level():
    assert allowed(16 * STORED) == [8] * ROWS


def test_an_improvement_halves_the_worst_error_at_little_cost():
    stored = np.array([1024.0, *STORED])
    assert is_improvement(stored, np.array([512.0, *STORED]))
    assert not is_improvement(stored, np.array([600.0, *STORED]))
    assert not is_improvement(stored, np.array([512.0, *(2 * STORED)]))
