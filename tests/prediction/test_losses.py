import pytest

from exactmdl.exact import InvalidInput, log
from exactmdl.models import Bernoulli, Laplace
from exactmdl.prediction import Loss, expected_loss
from tests.prediction.literal_sums import COINS


def test_a_loss_of_your_own():
    truth, predictor = Bernoulli("1/2"), COINS.predictor("bayes")
    square = expected_loss(truth, predictor, 12)

    def mine(p, q):
        return sum((a - b) ** 2 for a, b in zip(p, q, strict=True))

    assert expected_loss(truth, predictor, 12, loss=mine) == square
    assert float(expected_loss(truth, predictor, 12, loss=Loss(mine, bound=2))) == float(square)
    surprise = expected_loss(truth, Laplace(2), 2, loss=lambda p, q: -log(q[1]))
    assert surprise == log(2) + log("9/2") / 2
    with pytest.raises(InvalidInput, match="past its bound"):
        expected_loss(truth, predictor, 12, loss=Loss(mine, bound="1/100"))
    with pytest.raises(InvalidInput, match="float"):
        expected_loss(truth, predictor, 1, loss=lambda p, q: 0.1)
