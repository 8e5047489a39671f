import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.codes import universal_length
from exactmdl.complexity import (
    autoregressive_complexity,
    fitted_values,
    least_squares,
    polynomial_complexity,
    powers,
    regression_complexity,
    subset_complexity,
)
from exactmdl.exact import InvalidInput, code_length
from tests.complexity.regression.tables import U, Y, split, tables


@given(tables(6), st.sampled_from(["given", "best"]))
def test_each_subset_is_a_regression_on_its_columns(rows, order):
    y, regressors = split(rows)
    c = subset_complexity(y, regressors, order=order)
    assert len(c.lengths) == 2 ** len(regressors[0]) + 1
    for subset in reversed(list(c.lengths)[1:]):
        alone = regression_complexity(y, [[u[i] for i in subset] for u in regressors], order=order)
        assert c.lengths[subset] == alone.lengths[len(subset) + 1]
        assert c.estimate_at(subset) == alone.estimate_at(len(subset) + 1)


def test_the_semi_predictive_code_names_its_subset():
    c = subset_complexity(Y, U)
    preamble = c.semi_predictive_lengths[(1,)] - c.lengths[(1,)]
    assert preamble == universal_length(2) + code_length("1/2")


def test_a_polynomial_is_keyed_by_degree():
    c, plain = polynomial_complexity(Y, [u for u, _ in U], 2), regression_complexity(Y, U)
    assert dict(c.parameters) == {None: 0, 0: 1, 1: 2, 2: 3}
    assert list(c.lengths.values()) == list(plain.lengths.values())
    assert fitted_values(c.estimate, powers([13], c.best)) == (Fraction(458, 13),)


def test_an_ill_conditioned_polynomial_is_recovered():
    u = [1000 + Fraction(i, 10) for i in range(30)]
    y = [sum(v**j for j in range(11)) for v in u]
    assert polynomial_complexity(y, u, 12).ties == (10, 11, 12)
    assert least_squares(y, powers(u, 10)) == (1,) * 11


def test_autoregression_codes_the_same_values_at_every_order():
    rng, x = random.Random(3), [0, 0]
    for _ in range(300):
        x.append(round(x[-1] - 0.6 * x[-2] + rng.gauss(0, 100)))
    c = autoregressive_complexity(x, 4, variance=10**4)
    assert (c.best, c.semi_predictive_key, c.nonpredictive_key, c.observations) == (2, 2, 2, 298)
    rows = [(x[t], 1, x[t - 1], x[t - 2]) for t in range(4, 20)]
    assert list(c.errors(2)[:16]) == definitions.one_step_errors(rows, 3)


def test_an_unhashable_key_is_named_and_nothing_can_be_deleted():
    c = subset_complexity(Y, U)
    with pytest.raises(InvalidInput, match="names no model"):
        c.errors(([0],))
    with pytest.raises(AttributeError, match="cannot change"):
        del c.family


def test_without_an_intercept_only_none_predicts_zero():
    u = [u for u, _ in U]
    plain = regression_complexity(Y, U, intercept=False)
    c = polynomial_complexity(Y, u, 2, intercept=False)
    assert c.parameters == {None: 0, 1: 1, 2: 2}
    assert list(c.lengths.values()) == list(plain.lengths.values())
    c = subset_complexity(Y, U, intercept=False)
    assert c.parameters == {None: 0, (0,): 1, (1,): 1, (0, 1): 2}
    assert c.best_by_size == {0: None, 1: min([(0,), (1,)], key=c.squared_error), 2: (0, 1)}
    assert autoregressive_complexity([1, 2, 4, 8, 16], 1, intercept=False).estimate == (2,)
