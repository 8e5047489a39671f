"""A slice of `python -m tests.asymptotics`."""

import pytest

from tests.asymptotics import generated

SEEDS = {
    generated.check_enclosure: range(60),
    generated.check_first_terms: range(12),
    generated.check_claim: range(12),
    generated.check_best_constant: (0, 1, 3, 4),
    generated.check_two_counts: range(3),
}


@pytest.mark.parametrize("check", generated.CHECKS)
def test_mpmath_agrees(check):
    assert all(generated.is_answered(check, seed) for seed in SEEDS[check])
