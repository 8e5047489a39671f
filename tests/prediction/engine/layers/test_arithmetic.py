from fractions import Fraction

import pytest
from flint import fmpq

from exactmdl import definitions as d
from exactmdl import exact
from exactmdl.exact import Real, ball_of, to_fmpq
from exactmdl.exact.precision import at_precision
from exactmdl.prediction import LOSSES
from exactmdl.prediction.engine.layers.arithmetic import IN_ARB, IN_DOUBLES
from tests.truth import finely, holds

TRUE_ROW = Fraction(1, 3), Fraction(2, 3)
PREDICTED = [(Fraction(k, 7), Fraction(6 - k, 7)) for k in range(1, 6)]


@pytest.mark.parametrize("arrays", [IN_DOUBLES, IN_ARB], ids=["doubles", "arb"])
@pytest.mark.parametrize("loss", LOSSES)
def test_a_loss_in_arrays_encloses_the_definition_at_each_entry(arrays, loss):
    def balls():
        q = [arrays.of(list(map(to_fmpq, column))) for column in zip(*PREDICTED, strict=True)]
        return arrays.losses(LOSSES[loss], [fmpq(1, 3), fmpq(2, 3)], q).to_arbs()

    for ball, row in zip(at_precision(128, balls), PREDICTED, strict=True):
        assert holds(ball, finely(ball_of, Real(d.distance(loss, TRUE_ROW, row, exact))))
        assert ball.rad() < 2**-80
