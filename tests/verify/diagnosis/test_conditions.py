"""A condition means what its text says, and the fewest that exclude the passes are chosen."""

import numpy as np
import pytest

from exactmdl.verify.diagnosis.conditions import chosen_among, conditions_on
from exactmdl.verify.inputs.kinds import Axis

N = Axis("n", lambda arguments: arguments[0])


def text(condition):
    return condition.relation.format(x="n", v=condition.value)


@pytest.mark.parametrize(
    ("failing", "expected"),
    [
        ([9], "n == 9"),
        (range(20, 70), "n >= 20"),
        (range(2, 70, 5), "n % 5 == 2"),
        ([2, 4, 8, 16, 32, 64], "n & (n - 1) == 0"),
        ([n for n in range(70) if n != 30], "n != 30"),
    ],
)
def test_the_conditions_hold_on_every_failure_and_agree_with_their_python(failing, expected):
    passing = [n for n in range(70) if n not in failing]
    values = np.array(passing, object)
    found = list(conditions_on(N, failing, values))
    assert expected in map(text, found)
    for condition in found:
        assert all(eval(text(condition), {"n": n}) for n in failing)
        assert condition.meets(values).tolist() == [
            eval(text(condition), {"n": n}) for n in passing
        ]


def test_a_real_bound_is_the_roundest_between_the_failures_and_the_passes():
    found = conditions_on(N, [0.0003, 0.0098], np.array([0.0102, 0.5], object))
    assert "n < 0.01" in map(text, found)


def test_a_further_condition_is_chosen_only_if_it_excludes_many_more_passes():
    n = np.arange(100)
    assert chosen_among(np.array([n >= 2, n < 50, n < 60]), slack=0) == [1]
    assert chosen_among(np.array([n >= 50, n < 90, n < 50]), slack=0) == [0, 2]
