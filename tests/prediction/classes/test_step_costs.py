import random
from fractions import Fraction

import pytest

from exactmdl.exact import log
from exactmdl.models import IID, KT, Dirichlet, FunctionModel, Markov
from exactmdl.models.histories import encode
from exactmdl.prediction.classes.pruning import COST_ERROR
from exactmdl.prediction.classes.step_costs import step_costs

TINY = Fraction(1, 10**400)
ROWS = [[Fraction(i + 1, 40), Fraction(1, 3), Fraction(1, i + 7)] for i in range(9)]


@pytest.mark.parametrize(
    "model",
    [
        IID([TINY, "1/3", "0.1"]),
        Markov(ROWS, initial=["0.1", "0.2", "0.7"], alphabet="cab"),
        KT(300),
        Dirichlet(["0.1", "1e-89", "1e89"], 3),
        Dirichlet([TINY, "1/3"], 2),
        FunctionModel(lambda t: ROWS[t % 9], 3, start=0, step=lambda t, symbol: t + 1),
    ],
)
@pytest.mark.parametrize(("length", "width"), [(0, 5), (40, 1), (310, 100)])
def test_each_cost_is_within_its_error(model, length, width):
    x = encode(random.Random(1).choices(model.alphabet, k=length), model.alphabet)
    found = [cost for chunk in step_costs(model, x, width) for cost in chunk.tolist()]
    exact = [row[place] for place, row in zip(x.places, model.rows_along(x), strict=False)]
    for cost, p in zip(found, exact, strict=True):
        assert abs(cost + 2**40 * log(p)) < COST_ERROR


@pytest.mark.parametrize(
    "model", [FunctionModel(lambda x: {(): [1, 0], (0,): [1, 0]}[x], 2), IID([1, 0])]
)
def test_the_costs_end_before_a_zero(model):
    (costs,) = step_costs(model, encode("0100", model.alphabet), 9)
    assert costs.tolist() == [0]
