"""The readers of collections, tried through the public functions of other packages."""

import numpy as np
import pandas as pd
import pytest

from exactmdl import InvalidInput, codes, models, symbolic
from tests.inputs.samples import CHAIN, COINS


@pytest.mark.parametrize("machine", [CHAIN, COINS.predictor("static")])
@pytest.mark.parametrize("method", ["states", "rows_along"])
def test_an_iterator_keeps_the_history_that_it_was_given(machine, method):
    history = [0, 0, 1]
    later = getattr(machine, method)(history)
    history[:] = [1]
    assert list(later) == list(getattr(machine, method)("001"))


def test_none_is_a_state_like_any_other():
    model = models.FunctionModel(lambda _: [0, 1], 2, start=None, step=lambda _, symbol: symbol)
    assert list(model.states("11")) == [None, 1, 1]


def test_a_sign_takes_one_bit_or_none():
    with pytest.raises(InvalidInput, match="signed"):
        codes.decimal_length(3, signed=2)


@pytest.mark.parametrize("n", ["1 + 1", {2}, np.nan, pd.NA])
def test_sympy_never_reads_an_argument(n):
    with pytest.raises(InvalidInput):
        symbolic.nml_sum(n, 2)
