from collections import defaultdict
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.complexity import markov_complexity, markov_length
from exactmdl.exact import code_length, log
from tests.complexity.markov.chains import check_against_the_definition, sequences


@given(sequences(), st.integers(0, 9))
def test_lengths_and_choices_follow_the_definition(case, max_order):
    check_against_the_definition(*case, max_order)


@given(sequences(), st.integers(0, 3))
def test_nonpredictive_lengths_follow_the_definition(case, order):
    x, m = case
    likelihood = code_length(definitions.markov_likelihood(x, m, order))
    penalty = log(max(len(x), 1)) * m**order * (m - 1) / 2
    c = markov_complexity(x, m, order)
    assert c.nonpredictive_lengths[order].nats == likelihood.nats + penalty
    assert c.nonpredictive == min(c.nonpredictive_lengths.values())


@given(sequences(), st.integers(0, 3), st.sampled_from([1, Fraction(1, 2), Fraction(7, 3)]))
def test_one_length_is_a_dirichlet_rule_in_each_context(case, order, alpha):
    (x, m), following = case, defaultdict(list)
    for t in range(order, len(x)):
        following[tuple(x[t - order : t])].append(x[t])
    prior = dict.fromkeys(range(m), Fraction(alpha))
    steps = [
        p for symbols in following.values() for p in definitions.dirichlet_steps(symbols, prior)
    ]
    expected = definitions.probability(steps) / m ** min(order, len(x))
    assert markov_length(x, m, order, alpha=alpha).probability == expected
