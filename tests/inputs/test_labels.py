import pandas as pd
import pytest
import sympy

from exactmdl import arrays, codes, prediction, symbolic
from tests.inputs.samples import CHAIN


@pytest.mark.parametrize("names", [[1, 0], ["b", "a"]])
def test_symbolic_weights_go_to_the_rows_that_they_name(names):
    rows = pd.DataFrame([["1/4", "3/4"], [1, 0]], names)
    weights = {names[1]: "1/3", names[0]: "2/3"}
    half = sympy.Rational(1, 2)
    assert symbolic.predict(rows, weights, [], "bayes") == {0: half, 1: half}


@pytest.mark.parametrize("package", [codes, symbolic])
def test_the_numbering_of_pandas_names_symbols_beside_alpha_too(package):
    right = package.dirichlet([3, 7], [1, 5]).nats
    assert package.dirichlet(pd.Series([3, 7]), {0: 1, 1: 5}, alphabet=[1, 0]).nats == right
    assert package.dirichlet({0: 3, 1: 7}, pd.Series([1, 5]), alphabet=[1, 0]).nats == right


def test_the_numbering_of_pandas_names_columns_too():
    data, states = pd.DataFrame({1: [0, 0], 0: [0, 1]}), pd.Series([[0, 1], [0, 1, 2]])
    assert codes.family_counts(data, states) == ((1, 1), (0, 0), (0, 0))


@pytest.mark.parametrize("alpha", [[1, 5], {1: 5, 0: 1}, pd.Series([1, 5])])
def test_each_row_of_a_frame_meets_alpha_as_a_series_does(alpha):
    counts = pd.DataFrame({1: [7], 0: [3]})
    assert arrays.dirichlet(counts, alpha).tolist() == [float(codes.dirichlet([3, 7], [1, 5]).bits)]


def test_a_tie_goes_to_the_first_action_of_the_first_row():
    table = prediction.LossTable([pd.Series([1, 1]), {1: 1, 0: 1}])
    assert table.action(CHAIN, "") == 0


def test_a_numbered_series_is_still_matched_to_an_alphabet_in_another_order():
    counts, alpha = pd.Series([3, 7]), {0: 1, 1: 5}
    for alphabet in (0, 1), (1, 0):
        assert codes.dirichlet(counts, alpha, alphabet=alphabet) == codes.dirichlet([3, 7], [1, 5])
