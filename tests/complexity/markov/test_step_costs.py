import random
from fractions import Fraction
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.complexity import costs, markov_complexity
from exactmdl.complexity.markov import step_costs
from exactmdl.exact import TooLarge
from tests.complexity.markov.chains import check_against_the_definition
from tests.truth import worst_log


def test_orders_that_draw_level_as_one_over_t_are_followed_exactly():
    # The two best orders then differ by less than rounded totals can see, at every step.
    n, x = 700_000, "0101011"
    steps = {key: definitions.markov_steps(x + "0" * 999, 2, key) for key in (None, *range(9))}
    chosen = definitions.predictive_choices(steps)
    key, last = chosen[-1]
    seen = last.numerator  # Each further 0 has the probability j/(j + 1), which telescopes.
    assert last == Fraction(seen, seen + 1)
    expected = prod(p for _, p in chosen) * Fraction(seen + 1, seen + 1 + n - 999)
    c = markov_complexity(x + "0" * n, "01", 8)
    assert (c.best, c.predictive.probability) == (key, expected)


@given(st.lists(st.integers(0, 1), max_size=60), st.sampled_from([7, 1000]))
def test_choices_stand_when_rounded_totals_settle_nothing(x, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(costs, "BLOCK", block)
        patch.setattr(step_costs, "fixed_logs_up_to", lambda most: np.zeros(most, np.int64))
        check_against_the_definition(x, 2, 3)


def test_choices_stand_when_logarithms_are_rounded_to_whole_nats(monkeypatch):
    logs = np.array([worst_log(n, 0) for n in range(1, 50)])
    monkeypatch.setattr(step_costs, "fixed_logs_up_to", lambda most: logs[:most])
    for seed in range(5):
        check_against_the_definition(random.Random(seed).choices(range(2), k=40), 2, 2)


def test_running_out_of_memory_in_the_predictive_code_is_too_large(monkeypatch):
    monkeypatch.setattr(step_costs, "fixed_logs_up_to", lambda most: np.empty(2**62, np.uint8))
    with pytest.raises(TooLarge, match="memory ran out"):
        _ = markov_complexity("0110", 2, 1).predictive
