from fractions import Fraction

import pytest

from exactmdl.exact import InvalidInput, Undecided
from exactmdl.models import FunctionModel, ProductFormula

HALF = Fraction(1, 2)


@pytest.mark.parametrize("row", [[1, 1], [HALF], [0.1, 0.9], None, [Fraction(-1), 1]])
def test_a_lie_is_caught_when_it_is_met(row):
    model = FunctionModel(lambda x: row if len(x) == 2 else [HALF, HALF], 2)
    assert model.probability("01") == Fraction(1, 4)
    with pytest.raises(InvalidInput):
        model.probability("011")


def test_what_a_function_hides_is_undecided():
    with pytest.raises(Undecided):
        FunctionModel(lambda x: [1, 0], 2).is_factorizable()
    formula = ProductFormula(lambda t: [1, 0], 2)
    assert formula.is_factorizable()
    with pytest.raises(Undecided):
        formula.is_uniformly_stochastic()
