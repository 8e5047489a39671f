"""Orders and choices stand, even if every square is rounded as badly as it may be."""

import random

import pytest
from flint import fmpq

from exactmdl import definitions
from exactmdl.complexity import regression_complexity
from exactmdl.complexity.regression.squares import Squares
from tests.complexity.regression.tables import check_predictive_code, split
from tests.truth import worst_rounding


@pytest.fixture(autouse=True)
def worst_squares(monkeypatch):
    monkeypatch.setattr(Squares, "rounded", lambda self, error: worst_rounding(fmpq(*error) ** 2))


@pytest.mark.parametrize("seed", range(5))
def test_the_model_with_the_shortest_past_predicts(seed):
    rng = random.Random(seed)
    rows = [(rng.randrange(-2, 3), 1, rng.randrange(-3, 4)) for _ in range(12)]
    check_predictive_code(regression_complexity(*split(rows)), rows)


# In these, the roundings of several rows add up against the best order.
@pytest.mark.parametrize("y", [[1, 0, -1, 1, 1], [-1, 0, -1, -1, 1], [-2, 0, -2, -2, 2]])
def test_the_best_order_is_found(y):
    rows = [(value, 1) for value in y]
    found = regression_complexity(*split(rows), order="best")
    assert found.squared_error(1) == definitions.best_squared_error(rows, 1)
