from fractions import Fraction as F
from math import comb

import pytest
from hypothesis import given

from exactmdl import definitions as d
from exactmdl import exact
from exactmdl.exact.precision import at_precision
from exactmdl.models import Bernoulli
from exactmdl.prediction import LOSSES, TIE_RULES, ModelClass, regret
from exactmdl.prediction.engine.boundary import Boundary, Coins
from exactmdl.prediction.engine.reading import read_problem
from tests.prediction.engine.general_engine import check_against_the_walk, coin_classes


@given(models=coin_classes())
def test_a_boundary_parts_the_counts_as_the_definition_does(models):
    literal = d.Class.of(models)
    biases = [
        [models.models[d.selected(literal, (1,) * k + (0,) * (n - k))].theta for k in range(n + 1)]
        for n in range(8)
    ]

    def thresholds():
        coins = Coins(
            read_problem(Bernoulli("1/2"), models.predictor("static"), 8, LOSSES["square"])
        )
        boundaries = {b: Boundary(coins, rank) for rank, b in enumerate(coins.biases) if rank}
        return {b: boundary.between(0, 8) for b, boundary in boundaries.items()}

    for bias, found in at_precision(200, thresholds).items():
        assert found == [sum(b < exact.to_fraction(bias) for b in row) for row in biases]


@pytest.mark.parametrize("tie", TIE_RULES)
def test_a_tie_at_every_other_step_follows_the_tie_rule(tie):
    # With a fair truth, the upper coin is selected half the time, but for the ties at even n.
    models = ModelClass(map(Bernoulli, ["2/3", "1/3"]), tie=tie)
    n = 10_000
    ties = F(n * comb(n, n // 2), 2**n)  # Σ P(a tie after t tosses), for t < n
    value = regret(Bernoulli("1/2"), models.predictor("static"), n, [[0, 1], ["3/4", 0]])
    assert float(value) == float((n + ties) / 2 / 8)


def test_ties_of_different_pairs_do_not_foretell_the_rest():
    # The first two coins tie on the empty string, and the last two on "1".
    gap = F(1, 10**15)
    coins = [Bernoulli(1 - k * gap) for k in (3, 2, 1)]
    models = ModelClass(coins, [F(1, 4), F(1, 4), (1 - 2 * gap) / (4 - 4 * gap)])
    check_against_the_walk(Bernoulli("0.9"), models.predictor("static"), 50, "kl", [(0, 50)])
