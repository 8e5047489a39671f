import pytest

from exactmdl.prediction.engine.reading import read_problem
from exactmdl.prediction.losses import FormulaLoss
from exactmdl.prediction.stabilization import _chance
from tests.prediction.engine.layers.random_problems import assert_encloses, random_problem


@pytest.mark.parametrize("precision", [128, 200], ids=["doubles", "arb"])
def test_arrays_enclose_the_chance_of_a_switch(precision):
    for seed in range(30):
        truth, models, horizon, rng = random_problem(seed)
        problem = read_problem(truth, models.predictor("static"), horizon, FormulaLoss(_chance, 1))
        assert_encloses(problem._replace(switches_from=rng.randrange(3)), 0, horizon, precision)
