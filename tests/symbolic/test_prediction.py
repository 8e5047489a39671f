from fractions import Fraction

import pytest
import sympy
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sympy import Rational

from exactmdl import IID, Bernoulli, InvalidInput, ModelClass, prediction, symbolic
from tests.symbolic.symbols import phi, theta, v, w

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


def test_bayes_rule_is_a_quotient_to_algebra():
    q = symbolic.predict([[1 - theta, theta], [1 - phi, phi]], [w, v], "1", "bayes")[1]
    assert sympy.simplify(q - (w * theta**2 + v * phi**2) / (w * theta + v * phi)) == 0
    assert sympy.solve(q.subs({theta: Rational(1, 4), phi: 1, v: 1}) - Rational(1, 2), w) == [8]
