import pytest
import sympy
from sympy import Rational

from exactmdl import IID, Bernoulli, InvalidInput, ModelClass, Real, TooLarge, prediction, symbolic
from exactmdl.exact import limits
from exactmdl.models import KT, Laplace
from tests.symbolic.symbols import theta, v, w

COINS = ModelClass([Bernoulli("1/3"), Bernoulli(1), Bernoulli("3/4")], ["1/4", "1/4", "1/2"])
PREDICTORS = [
    Laplace(2),
    KT(2),
    Bernoulli(1),
    IID(["1/3", "1/3"], mass="1/2"),
    COINS.predictor("static"),
    COINS.predictor("dynamic"),
]


@pytest.mark.parametrize("predictor", PREDICTORS)
@pytest.mark.parametrize("loss", ["square", "absolute", "hellinger", "kl"])
def test_numbers_put_into_a_loss(predictor, loss):
    expression = symbolic.expected_loss([1 - theta, theta], predictor, 4, loss=loss)
    for t in 0, Rational(2, 5), 1:
        exact = prediction.expected_loss(Bernoulli(t), predictor, 4, loss=loss)
        assert Real(expression.subs(theta, t)) == exact


@pytest.mark.parametrize("predictor", PREDICTORS)
@pytest.mark.parametrize("horizon", [0, 5])
def test_numbers_put_into_a_redundancy(predictor, horizon):
    expression = symbolic.expected_redundancy([1 - theta, theta], predictor, horizon)
    for t in 0, Rational(2, 5), 1:
        exact = prediction.expected_redundancy(Bernoulli(t), predictor, horizon)
        assert Real(expression.subs(theta, t)) == exact.nats


def test_a_long_horizon_and_a_row_that_is_no_polynomial():
    expression = symbolic.expected_redundancy([1 - theta, theta], KT(2), 50)
    exact = prediction.expected_redundancy(Bernoulli("1/3"), KT(2), 50).nats
    assert Real(expression.subs(theta, Rational(1, 3))).to_decimal(50) == exact.to_decimal(50)
    row = [1 / (1 + w + v), w / (1 + w + v), v / (1 + w + v)]
    exact = prediction.expected_loss(IID(["1/6", "1/3", "1/2"]), Laplace(3), 4)
    assert Real(symbolic.expected_loss(row, Laplace(3), 4).subs({w: 2, v: 3})) == exact


def test_refused_losses(monkeypatch):
    with pytest.raises(InvalidInput, match="sum to 1"):
        symbolic.expected_loss([theta, Rational(1, 2) - theta], KT(2), 3)
    monkeypatch.setattr(limits, "SYMBOLIC_TERMS", limits.SYMBOLIC_TERMS._replace(most=20))
    with pytest.raises(TooLarge, match="shorter horizon"):
        symbolic.expected_loss([1 - theta, theta], KT(2), 10**9)


def test_a_long_expression_keeps_its_digits_in_floats():
    redundancy = sympy.lambdify(theta, symbolic.expected_redundancy([1 - theta, theta], KT(2), 50))
    exact = prediction.expected_redundancy(Bernoulli("7/8"), KT(2), 50).nats
    assert f"{redundancy(0.875):.9f}" == f"{exact:.9f}"
