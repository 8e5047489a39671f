from fractions import Fraction

import pytest
import sympy
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sympy import Rational

from exactmdl import IID, Bernoulli, InvalidInput, ModelClass, Real, TooLarge, prediction, symbolic
from exactmdl.exact import limits
from exactmdl.models import KT, Laplace

theta, phi, w, v = sympy.symbols("theta phi w v")
chances = st.sampled_from([Fraction(k, 4) for k in range(5)])
weights = st.sampled_from([Fraction(1, 8), Fraction(1, 4), Fraction(3, 8)])


@pytest.mark.parametrize("rule", prediction.RULES)
@settings(max_examples=12)
@given(chances, chances, weights, weights, st.text("01", max_size=3))
@example(Fraction(3, 4), Fraction(1, 2), Fraction(1, 4), Fraction(1, 4), "")  # a tie
@example(Fraction(3, 4), Fraction(1, 2), Fraction(1, 4), Fraction(3, 8), "1")  # won by weight
@example(Fraction(0), Fraction(0), Fraction(1, 4), Fraction(1, 4), "1")  # an impossible history
def test_numbers_put_into_a_prediction(rule, t, f, w1, w2, history):
    rows = [[1 - theta, theta], [(1 - phi) / 2, phi], [1, 0]]
    models = ModelClass([Bernoulli(t), IID([(1 - f) / 2, f]), Bernoulli(0)], [w1, w2, "1/4"])
    values = {theta: Rational(t), phi: Rational(f), w: Rational(w1), v: Rational(w2)}
    row = symbolic.predict(rows, [w, v, "1/4"], history, rule)
    ours = {a: q.subs(values) for a, q in row.items()}
    assert ours == {a: Rational(q) for a, q in models.predict(history, rule).items()}


def test_named_symbols_and_refusals():
    row = symbolic.predict([{"rain": theta, "sun": 1 - theta}], [1], ["sun"], "bayes")
    assert {a: q.cancel() for a, q in row.items()} == {"rain": theta, "sun": 1 - theta}
    with pytest.raises(InvalidInput, match="at most 1"):
        symbolic.predict([[2 - theta, theta]], [1], "", "static")
    with pytest.raises(InvalidInput, match="at most 1"):
        symbolic.predict([[1 - theta, theta]] * 2, [w, 2 - w], "", "static")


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


def test_bayes_rule_is_a_quotient_to_algebra():
    q = symbolic.predict([[1 - theta, theta], [1 - phi, phi]], [w, v], "1", "bayes")[1]
    assert sympy.simplify(q - (w * theta**2 + v * phi**2) / (w * theta + v * phi)) == 0
    assert sympy.solve(q.subs({theta: Rational(1, 4), phi: 1, v: 1}) - Rational(1, 2), w) == [8]
