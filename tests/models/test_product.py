from fractions import Fraction
from itertools import product
from math import prod

import pytest

from exactmdl.models import Deterministic, Product, ProductFormula

ROWS = [(Fraction(1, t), Fraction(t - 1, t)) for t in (2, 3, 5, 7)]


@pytest.mark.parametrize("period", [1, 2, 4])
def test_the_last_rows_repeat(period):
    model, written_out = Product(ROWS, period=period), ROWS + ROWS[-period:] * 3
    for x in product((0, 1), repeat=7):
        assert model.probability(x) == prod(written_out[t][a] for t, a in enumerate(x))


def test_a_deterministic_model_is_certain_of_one_sequence():
    model = Deterministic("ab", prefix="cc", alphabet="abc")
    masses = {"".join(x): model.probability(x) for x in product("abc", repeat=5)}
    assert {x: mass for x, mass in masses.items() if mass} == {"ccaba": 1}


def test_a_formula_counts_time_from_one():
    model = ProductFormula(lambda t: [Fraction(1, t + 1), Fraction(t, t + 1)], 2)
    assert model.probability("1" * 9) == Fraction(1, 10)


def test_a_repr_leaves_out_defaults_and_late_rows():
    assert repr(Product(ROWS[:1])) == "Product([[1/2, 1/2]])"
    shown = "Product([[1/2, 1/2], [1/3, 2/3], [1/5, 4/5], ...], period=2)"
    assert repr(Product(ROWS, period=2)) == shown
    assert repr(Deterministic("01")) == "Deterministic((0, 1))"
    assert repr(Deterministic("01", prefix="11")) == "Deterministic((0, 1), prefix=(1, 1))"
