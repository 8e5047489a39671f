import numpy as np
import pytest

from exactmdl import definitions
from exactmdl.complexity.regression import elimination
from exactmdl.complexity.regression.reading import read_design
from exactmdl.exact import to_fmpq
from tests.complexity.regression.screens import ROWS, drawn
from tests.complexity.regression.screens import few_rows as few_rows
from tests.complexity.regression.tables import split
from tests.truth import misses


@pytest.mark.parametrize("row", ROWS.values(), ids=ROWS)
@pytest.mark.parametrize(
    "models",
    [[(), (1,), (1, 2), (1, 2, 3)], [(1, 3), (1, 2, 3), (1,)], [(2,), (3,), (2, 3), (1, 3)]],
    ids=["nested", "subsets", "not all with the intercept"],
)
def test_the_balls_hold_the_definition_on_every_row(row, models):
    rows = drawn(row, 0)
    design = read_design(*split(rows), True)
    tree = elimination.Tree(design, models)
    squares, residuals = tree.squared_errors(), tree.residuals(5)
    unit = (design.scales[0] * 2 ** design.bits[0]) ** 2
    for place, model in enumerate(models):
        own = [[row[column] for column in (0, *model)] for row in rows]
        truths = [to_fmpq(e * e / unit) for e in definitions.one_step_errors(own, len(model))]
        (finite,) = np.nonzero(squares[:, place].is_finite())
        assert misses(squares[finite, place], [truths[t] for t in finite]) == []
        least = design.part(slice(5, None)).residual(model) / unit
        assert misses(residuals[place : place + 1], [to_fmpq(least)]) == []
        if all(1 in model for model in models if model):
            assert squares[20:, place].sum().radius < squares[20:, place].sum().high / 2**60
