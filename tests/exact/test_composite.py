import pickle

import pytest
import sympy

from exactmdl import InvalidInput, TooLarge
from exactmdl.exact import exp, log, sqrt


def test_deep_nesting_is_refused():
    x = log(3)
    with pytest.raises(TooLarge, match="nested"):
        for _ in range(200):
            x = sqrt(x + 1)
    assert float(pickle.loads(pickle.dumps(x))) == float((1 + sqrt(5)) / 2)
    assert sympy.sympify(x).is_Pow


def test_shared_operands_are_visited_once():
    def newton():
        x = log(3)
        for _ in range(30):
            x = (x + 3 / x) / 2
        return x

    assert newton() == newton()
    assert newton().latex() == rf"\approx {sqrt(3)}"
    with pytest.raises(InvalidInput):
        newton().as_fraction()


def test_the_logarithm_of_nearly_one():
    tiny = exp(-50000)
    assert (-log(1 - tiny)).to_decimal(30) == (1 - exp(-tiny)).to_decimal(30) == tiny.to_decimal(30)
