from fractions import Fraction
from math import prod

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.complexity import Complexity
from exactmdl.exact import code_length
from tests.complexity.families import HAIR, Listed

PROBABILITIES = [*map(Fraction, ["1/2", "1/3", "1/6", "1", "1/4", "2/3"]), Fraction(1, 2) + HAIR]


@st.composite
def tables(draw):
    n, zero = draw(st.integers(0, 30)), draw(st.sampled_from([[], [], [Fraction(0)]]))
    row = st.lists(st.sampled_from(PROBABILITIES + zero), min_size=n, max_size=n)
    return dict(enumerate(draw(st.lists(row, min_size=1, max_size=4))))


@settings(suppress_health_check=list(HealthCheck))
@given(tables())
def test_a_users_family_follows_the_definition(short_blocks, table):
    c, chosen = Complexity(Listed(table)), definitions.predictive_choices(table)
    assert [(step.key, step.length.probability) for step in c.trace()] == chosen
    assert c.predictive == code_length(prod(p for _, p in chosen))
    assert c.best == max(table, key=lambda key: prod(table[key]))


def test_a_lead_too_small_for_any_rounding_still_counts():
    half = Fraction(1, 2)
    table = {0: ["1/6", half, half, half, half], 1: [half, "1/6", half + HAIR, half - HAIR, half]}
    assert [step.key for step in Complexity(Listed(table)).trace()] == [0, 1, 0, 1, 0]


def test_models_that_all_fail_are_tied(short_blocks):
    table = {0: [0] + [1] * 19, 1: [1] * 9 + [0] + [1] * 10}
    c = Complexity(Listed(table))
    assert [step.key for step in c.trace()] == [0] + [1] * 9 + [0] * 10
    assert c.predictive.bits.is_infinite
    assert c.ties == (0, 1)


def test_a_tie_is_found_however_its_steps_were_rounded():
    for k in range(2, 12):
        steps = [Fraction(1, k)] * 8 + [1], [Fraction(1, k**8)] + [1] * 8
        for table in dict(enumerate(steps)), dict(enumerate(reversed(steps))):
            assert list(Complexity(Listed(table)).trace())[-1].key == 0
