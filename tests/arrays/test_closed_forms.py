import inspect
import math

import numpy as np
import pandas as pd
import pytest

from exactmdl import InvalidInput, arrays, codes
from exactmdl.codes import formulas
from tests.arrays.samples import DRAWS, ROWS, assert_right, exact
from tests.codes import takes_weights

SHAPES = {"counts": (2,), "weights": (3,), "values": (5,), "table": (2, 3), "tables": (2, 2, 2)}
PAIRED = formulas.log_binomial, formulas.kl_divergence


@pytest.mark.parametrize("draw", DRAWS)
@pytest.mark.parametrize("form", [f for f in formulas.ALL if f not in PAIRED])
def test_every_closed_form_is_correctly_rounded(form, draw):
    first, *rest = inspect.signature(form).parameters
    rng = np.random.default_rng(list(f"{form.__name__} {draw}".encode()))
    data = DRAWS[draw](rng, (ROWS, *SHAPES[first]))
    data.reshape(ROWS, -1)[:, 0] |= takes_weights(form)
    parameters = [{"alpha": ["1/3", 5], "sample_size": "2.5"}[name] for name in rest]
    assert_right(form.__name__, data, *parameters, unit=rng.choice(["bits", "nats"]))


@pytest.mark.parametrize("alpha", [1, "1e-30", "1e17", "1e40", 10**400])
def test_the_whole_range_of_alpha(alpha):
    assert_right("dirichlet", DRAWS["any size"](np.random.default_rng(1), (40, 3)), alpha)
    assert_right("dirichlet", DRAWS["tiny"](np.random.default_rng(1), (40, 3)), alpha)


@pytest.mark.parametrize("name", ["laplace", "maximum_likelihood", "nml"])
@pytest.mark.parametrize("width", [1, 7, 700])
def test_narrow_and_wide_alphabets(name, width):
    assert_right(name, DRAWS["large"](np.random.default_rng(2), (33, width)))


def test_probabilities_and_real_values_mean_their_stored_values():
    rng = np.random.default_rng(3)
    weights = rng.random((ROWS, 4)) ** rng.choice([1, 30, 900], (ROWS, 4))
    weights[:, 0] += 0.25
    weights[:9, 1], weights[9] = 0, [1, 0, 0, 5e-324]
    assert_right("entropy", weights)
    assert_right("entropy", weights.astype(np.float32))
    assert_right("mutual_information", weights.reshape(ROWS, 2, 2))
    scales = 10.0 ** rng.choice([-300, -160, -3, 0, 150, 300], (ROWS, 1))
    values = (rng.normal(size=(ROWS, 6)) + rng.choice([0, 1e7], (ROWS, 1))) * scales
    values[0] = 1.5
    assert_right("gaussian_length", values)
    assert arrays.gaussian_length(values)[0] == -math.inf


def test_binomials_broadcast():
    n = DRAWS["any size"](np.random.default_rng(4), (ROWS, 1)) + 3
    for k in np.arange(4), n // [1, 2, 1000]:
        pairs = zip(*(x.ravel().tolist() for x in np.broadcast_arrays(n, k)), strict=True)
        assert arrays.log_binomial(n, k).ravel().tolist() == [
            float(exact("log_binomial", *p)) for p in pairs
        ]
    assert arrays.log_binomial(2**60 + 1, [1.0]).tolist() == [
        float(exact("log_binomial", 2**60 + 1, 1))
    ]
    with pytest.raises(InvalidInput, match=r"At \[6\]: k is 6, but it must be at most n = 5"):
        arrays.log_binomial(5, np.arange(100))
    with pytest.raises(InvalidInput, match=r"At \[1\]: k is 10000001"):
        arrays.log_binomial(10**7, 10**7 + np.arange(1000))
    assert arrays.log_binomial("1e18", (k for k in [1])) == float(exact("log_binomial", 10**18, 1))


def test_tests_give_each_length_and_an_exact_decision():
    tables = [[[0, 1], [4, 2]], [[1198, 1493], [557, 1278]]] * 20
    result, first = arrays.independence_test(tables), codes.independence_test(tables[0])
    assert result.accepts_null[:2].tolist() == [True, False]
    assert (result.statistic[0], result.null[0]) == (0, float(first.null.bits))
    assert result.alternative[1] == float(codes.free_table(tables[1]).bits)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: arrays.laplace([[1, 2], [3]]), "differ in length"),
        (lambda: arrays.laplace(3), "axes"),
        (lambda: arrays.laplace(np.zeros((50, 0), int)), "empty"),
        (lambda: arrays.laplace([[1, 2]], unit="bans"), "unit"),
        (lambda: arrays.laplace(np.ones((50, 2), complex)), "real numbers"),
        (lambda: arrays.laplace(np.ma.masked_equal([[1, 2]], 1)), "masked"),
        (lambda: arrays.laplace([np.ma.masked_equal([1, 2], 1)]), "masked"),
        (lambda: arrays.k2([np.ones((1, 2)), [pd.Series({"a": 1, "b": 2})]]), "labels"),
        (lambda: arrays.log_binomial(pd.Series([5, 9]), pd.Series([1, 2])[::-1]), "indexes"),
        (
            lambda: arrays.log_binomial(pd.DataFrame({"a": [5]}), pd.DataFrame({"b": [5]})),
            "columns",
        ),
        (lambda: arrays.laplace([pd.Series({"a": 1, "b": 2})]), "labels"),
        (lambda: arrays.laplace(pd.DataFrame({"a": [1], "b": [2], "All": [3]})), "All"),
        (lambda: arrays.entropy(np.zeros((50, 2), int)), "All weights are 0"),
        (lambda: arrays.entropy(np.full((50, 2), -0.5)), "negative"),
        (lambda: arrays.fair_coin_test(np.ones((50, 3), int)), "two counts"),
        (lambda: arrays.dirichlet(np.ones((50, 2), int), 0.1), "float"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(InvalidInput, match=cause):
        call()


def test_pandas_labels_are_matched():
    frame = pd.DataFrame({"b": [2**53 + 1] * 40, "a": [3.0] * 40})
    expected = float(codes.dirichlet([3, 2**53 + 1], [1, 5]).bits)
    assert arrays.dirichlet(frame, {"a": 1, "b": 5}).tolist() == [expected] * 40
    table = pd.crosstab(pd.Series([0, 0, 1, 1, 1]), pd.Series([0, 1, 1, 1, 0]), margins=True)
    assert arrays.g_statistic(table) == float(codes.g_statistic([[1, 1], [1, 2]]))


@pytest.mark.parametrize("draw", DRAWS)
@pytest.mark.parametrize("scale", [1, 0.3])
def test_divergences_are_correctly_rounded(draw, scale):
    p, q = DRAWS[draw](np.random.default_rng(5), (2, ROWS, 3))
    p[:, 0], q[:, 1] = p[:, 0] | 1, q[:, 1] | 1
    for rivals in q * scale, q[0] * scale:
        pairs = zip(p.tolist(), np.broadcast_to(rivals, p.shape).tolist(), strict=True)
        truths = [float(codes.kl_divergence(*pair).bits) for pair in pairs]
        assert arrays.kl_divergence(p, rivals).tolist() == truths


def test_a_divergence_needs_one_set_of_symbols():
    with pytest.raises(InvalidInput, match="as many symbols"):
        arrays.kl_divergence([[1, 2]], [[1]])
    with pytest.raises(InvalidInput, match="All weights are 0"):
        arrays.kl_divergence(np.ones((ROWS, 2)), np.zeros((ROWS, 2)))
    p, q = pd.Series({"a": 1, "b": 0}), pd.Series({"b": 3, "a": 1})
    assert arrays.kl_divergence(p, q) == 2
