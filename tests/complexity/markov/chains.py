"""Short sequences, and what the definitions say of their Markov orders."""

from math import prod

from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.complexity import markov_complexity


def check_against_the_definition(x, m, max_order):
    c = markov_complexity(x, m, max_order)
    steps = {key: definitions.markov_steps(x, m, key) for key in (None, *range(max_order + 1))}
    masses = {key: prod(row) for key, row in steps.items()}
    assert {key: length.probability for key, length in c.lengths.items()} == masses
    assert c.ties == tuple(key for key in masses if masses[key] == max(masses.values()))
    assert c.best == c.ties[0]
    chosen = definitions.predictive_choices(steps)
    assert [(step.key, step.length.probability) for step in c.trace()] == chosen
    assert c.predictive.probability == prod(p for _, p in chosen)
    assert [step.probability for step in c.steps(max_order)] == steps[max_order]


@st.composite
def sequences(draw):
    m = draw(st.sampled_from([2, 2, 3, 5, 256]))
    motif = draw(st.lists(st.integers(0, m - 1), max_size=25))
    return motif * draw(st.integers(1, 3)), m
