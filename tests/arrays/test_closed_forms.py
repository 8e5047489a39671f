import inspect
import math
import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from exactmdl import InvalidInput, Real, arrays, codes
from exactmdl.arrays import rounding
from exactmdl.codes import formulas
from exactmdl.codes.kinds import kinds_of
from exactmdl.exact import TooLarge
from tests.codes import takes_weights

ROWS = 70
SHAPES = {"counts": (2,), "weights": (3,), "values": (5,), "table": (2, 3), "tables": (2, 2, 2)}
PAIRED = formulas.log_binomial, formulas.kl_divergence
DRAWS = {
    "tiny": lambda rng, shape: rng.integers(0, 4, shape),
    "small": lambda rng, shape: rng.integers(0, 300, shape),
    "large": lambda rng, shape: rng.integers(0, 10**7, shape),
    "any size": lambda rng, shape: (2 ** rng.uniform(0, 62, shape)).astype(np.int64),
    "sums overflow": lambda rng, shape: rng.integers(2**62, 2**63 - 1, shape, endpoint=True),
    "nearly equal": lambda rng, shape: 10**9 + rng.integers(0, 3, shape),
}


def exact(name, *arguments, unit="bits"):
    value = getattr(codes, name)(*arguments)
    value = getattr(value, "statistic", value)
    return value if isinstance(value, Real) else getattr(value, unit)


def assert_right(name, data, *parameters, unit="bits"):
    truths = [exact(name, row, *parameters, unit=unit) for row in data.tolist()]
    function = getattr(arrays, name)
    options = {"unit": unit} if "unit" in inspect.signature(function).parameters else {}
    got = function(data, *parameters, **options)
    assert [x.hex() for x in getattr(got, "statistic", got)] == [float(t).hex() for t in truths]
    ball = arrays.enclose(name, data, *parameters, unit=unit)
    for truth, high, low, radius in zip(truths, *(part.tolist() for part in ball), strict=True):
        assert high == float(truth)
        assert truth.is_infinite or abs(truth - high - low) <= radius <= max(
            math.ulp(high) / 512, 5e-324
        )


@pytest.mark.parametrize("draw", DRAWS)
@pytest.mark.parametrize("form", [f for f in formulas.ALL if f not in PAIRED])
def test_every_closed_form_is_correctly_rounded(form, draw):
    first, *rest = inspect.signature(form).parameters
    rng = np.random.default_rng(list(f"{form.__name__} {draw}".encode()))
    data = DRAWS[draw](rng, (ROWS, *SHAPES[first]))
    data.reshape(ROWS, -1)[:, 0] |= takes_weights(form)
    parameters = [{"alpha": ["1/3", 5], "sample_size": "2.5"}[name] for name in rest]
    assert_right(form.__name__, data, *parameters, unit=rng.choice(["bits", "nats"]))


@pytest.fixture
def left(monkeypatch):
    """The places of the rows that reach the exact path."""
    places, exactly = [], rounding._exactly
    monkeypatch.setattr(rounding, "_exactly", lambda *a: places.extend(a[1]) or exactly(*a))
    return places


@pytest.mark.parametrize("name", ["laplace", "kt", "nml", "entropy", "g_statistic", "bdeu"])
@pytest.mark.parametrize("most", [200, 10**6, 10**15, 2**63 - 1])
def test_nearly_all_rows_are_settled_in_doubles(name, most, left):
    shape = (2000, 2, 2) if name in ("g_statistic", "bdeu") else (2000, 3)
    getattr(arrays, name)(np.random.default_rng(0).integers(1, most, shape))
    assert len(left) < rounding.FEW_ROWS


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("entropy", [0, 1, 0]),
        ("entropy", [0.1, 0]),
        ("log_multinomial", [0, 1]),
        ("kt", [1]),
        ("g_statistic", [[1, 0], [1, 0]]),
        ("conditional_entropy", [[1, 0], [0, 1]]),
    ],
)
def test_zeros_by_cancellation_need_no_exact_path(name, pattern, left):
    data = np.random.default_rng(9).integers(1, 10**9, (ROWS, *np.shape(pattern))) * pattern
    assert_right(name, data)
    assert not getattr(arrays, name)(data).any() and not left


def test_terms_that_nearly_cancel_give_no_zero():
    big = 2**60 + np.arange(ROWS)
    assert_right("entropy", np.stack([big, big % 2], axis=1))
    assert_right("entropy", np.stack([big * 1.0, big % 2 * 1e-300], axis=1))


@pytest.mark.parametrize("form", [f for f in formulas.LENGTHS if f.__code__.co_argcount == 1])
def test_one_wide_input_is_settled_in_doubles(form, left):
    [kind] = kinds_of(form).values()
    shape = (1, 600) if kind.axes == 1 else (1, 20, 30)
    data = np.random.default_rng(10).integers(0, 10**4, shape)
    assert_right(form.__name__, data if kind.entry == "count" else data / 7)
    assert not left


def test_the_hardest_rows_of_many():
    data = np.random.default_rng(11).integers(0, 10**6, (10**5, 2, 2))
    for name, rows in ("g_statistic", data), ("kt", data[:, 0]):
        high, low, _ = arrays.enclose(name, rows)
        assert_right(name, rows[np.argsort(abs(low) / np.spacing(high))[-ROWS:]])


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


@pytest.mark.parametrize(
    "name", ["log_star", "universal_length", "elias_gamma", "elias_delta", "elias_omega"]
)
def test_the_integer_codes(name):
    edges = [n + d for n in (2, 4, 16, 65536, 2**49, 2**63 - 2) for d in (-1, 0, 1)]
    n = np.concatenate([edges, DRAWS["any size"](np.random.default_rng(5), 50)])
    assert_right(name, n)
    assert_right(name, n, unit="nats")
    with pytest.raises(InvalidInput, match="at least 1"):
        getattr(arrays, name)(np.arange(50))


def test_tests_give_each_length_and_an_exact_decision():
    tables = [[[0, 1], [4, 2]], [[1198, 1493], [557, 1278]]] * 20
    result, first = arrays.independence_test(tables), codes.independence_test(tables[0])
    assert result.accepts_null[:2].tolist() == [True, False]
    assert (result.statistic[0], result.null[0]) == (0, float(first.null.bits))
    assert result.alternative[1] == float(codes.free_table(tables[1]).bits)


def test_shapes_chunks_and_rounds(monkeypatch):
    monkeypatch.setattr(rounding, "BLOCK", 40)
    monkeypatch.setattr(rounding, "ROUND_ROWS", 130)
    data = DRAWS["any size"](np.random.default_rng(6), (300, 2))
    assert_right("kt", data)
    assert arrays.kt(data.reshape(3, 100, 2)).tolist() == arrays.kt(data).reshape(3, 100).tolist()
    assert arrays.kt(np.asfortranarray(data)[::-1]).tolist() == arrays.kt(data)[::-1].tolist()
    assert arrays.kt(np.zeros((0, 2), int)).shape == (0,)
    assert arrays.kt([1, 2]).shape == ()


@pytest.mark.parametrize(
    "rows",
    [
        np.array([[255, 255]], np.uint8),
        np.array([[2**64 - 1, 2**63]], np.uint64),
        np.array([[True, False]]),
        np.array([[300, 7]], ">i2"),
        np.array([[300, 7]], ">f8"),
        np.array([[3, 7]], np.float16),
        np.array([[3, 7]], np.longdouble),
        [[10**30, 1]],
        [[2**53 + 1, 1.0]],
        [["1e18", Fraction(4, 2)]],
    ],
)
def test_any_kind_of_count_is_read_exactly(rows):
    expected = float(codes.laplace(list(rows[0])).bits)
    many = rows * 40 if isinstance(rows, list) else rows.repeat(40, axis=0)
    assert arrays.laplace(many).tolist() == [expected] * 40


@pytest.mark.parametrize(
    ("bad", "cause"),
    [(-1, "at least 0"), (0.5, "whole"), (math.nan, "finite"), (math.inf, "finite")],
)
def test_a_bad_entry_is_named_with_its_place(bad, cause):
    data = np.ones((10, 10, 2), type(bad))
    data[7, 3, 1] = bad
    with pytest.raises(InvalidInput, match=rf"At \[7, 3\]: counts\[1\] .*{cause}"):
        arrays.laplace(data)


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


def test_the_largest_tables():
    data = np.random.default_rng(8).integers(0, 10**5, (2**19, 2))
    data[:30] = data[:30] % [3, 10**5]
    expected = [float(codes.kt(row).bits) for row in data[:300].tolist()]
    assert arrays.kt(data)[:300].tolist() == expected


def test_memory_stays_near_the_output():
    data = np.random.default_rng(7).integers(0, 10**9, (10**6, 2))
    arrays.laplace(data[:100])
    tracemalloc.start()
    arrays.laplace(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * 8 * 10**6


@pytest.mark.parametrize(
    "name", ["entropy", "mutual_information", "conditional_entropy", "gaussian_length"]
)
def test_infinities_do_not_cancel(name):
    shape = (100, 1) if name in ("entropy", "gaussian_length") else (100, 1, 1)
    with pytest.raises(InvalidInput, match="finite"):
        getattr(arrays, name)(np.full(shape, np.inf))


def test_an_oversize_broadcast_is_refused():
    n = np.arange(10**5)
    with pytest.raises(TooLarge, match="broadcast of n and k"):
        arrays.log_binomial(n[:, None] + 10**5, n)
    with pytest.raises(TooLarge, match="in parts"):
        arrays.kt(np.broadcast_to(1, (10**5, 10**5, 2)))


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
