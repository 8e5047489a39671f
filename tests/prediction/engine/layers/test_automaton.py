from itertools import product

import pytest

from exactmdl import definitions as d
from exactmdl.exact import to_fraction
from exactmdl.models import KT, Bernoulli, Markov
from exactmdl.prediction import LOSSES, RULES, ModelClass
from exactmdl.prediction.engine.layers.automaton import automaton_of
from exactmdl.prediction.engine.reading import read_problem


def state_and_counters(automaton, history):
    state = 0
    counts = [0] * (automaton.symbol_counters + len(automaton.columns))
    for a in history:
        edge = state * automaton.size + a
        counts[a] += 1  # With a Dirichlet rule, the first counters are those of the symbols.
        counts[automaton.counters[edge]] += 1
        state = automaton.targets[edge]
    return state, counts


@pytest.mark.parametrize("rule", RULES)
def test_the_counters_determine_the_predicted_row(rule):
    truth = Markov([["4/5", "1/5"], ["1/3", "2/3"]])
    models = ModelClass([truth, Bernoulli(0), Bernoulli("1/2"), KT(2)])
    automaton = automaton_of(read_problem(truth, models.predictor(rule), 5, LOSSES["square"]))
    for x in product((0, 1), repeat=4):
        row = automaton.predicted_row(*state_and_counters(automaton, x), len(x))
        assert list(map(to_fraction, row)) == d.predict(d.Class.of(models), rule, x)
