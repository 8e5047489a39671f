from fractions import Fraction
from itertools import product

import pytest
from flint import arb

from exactmdl.exact import to_fraction
from exactmdl.models import IID, KT, Bernoulli, Markov
from exactmdl.prediction.engine.dominance import FixedMember, dominance
from tests.truth import finely

TRUTH = Markov([["1/2", "1/2"], [1, 0]])
WEIGHT = Fraction(1, 4)


def least_ratio(model, horizon):
    strings = (x for n in range(horizon + 1) for x in product((0, 1), repeat=n))
    return min(model.probability(x) / TRUTH.probability(x) for x in strings if TRUTH.probability(x))


def constant(model, horizon):
    members = [FixedMember(model, WEIGHT, is_truth=model == TRUTH)]
    return to_fraction(finely(dominance, TRUTH, members, horizon, arb(0)).fmpq())


@pytest.mark.parametrize("model", [Bernoulli("1/3"), IID(["1/4", "1/2"], mass="1/2"), KT(2)])
def test_the_constant_holds_on_every_string(model):
    assert 0 < constant(model, 5) <= WEIGHT * least_ratio(model, 5)


@pytest.mark.parametrize("model", [TRUTH, Markov([["1/4", "3/4"], [1, 0]]), Bernoulli(0)])
def test_a_model_with_a_zero_gets_its_least_ratio(model):
    assert constant(model, 5) == WEIGHT * least_ratio(model, 5)
