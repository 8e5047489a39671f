import pickle
import random
from fractions import Fraction
from itertools import permutations

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl.codes import universal_length
from exactmdl.complexity import (
    autoregressive_complexity,
    fitted_values,
    least_squares,
    polynomial_complexity,
    powers,
    predictive_least_squares,
    regression_complexity,
    subset_complexity,
)
from exactmdl.exact import InvalidInput, TooLarge, code_length
from tests.complexity import literal

Y, U = [1, 3, 2, 7, 6, 12], [[u, u * u] for u in (0, 1, 1, 3, 2, 4)]

# J. W. Longley, JASA 62 (1967), 819–841, with the certified values of NIST's reference datasets.
LONGLEY = """
60323 83.0 234289 2356 1590 107608 1947
61122 88.5 259426 2325 1456 108632 1948
60171 88.2 258054 3682 1616 109773 1949
61187 89.5 284599 3351 1650 110929 1950
63221 96.2 328975 2099 3099 112075 1951
63639 98.1 346999 1932 3594 113270 1952
64989 99.0 365385 1870 3547 115094 1953
63761 100.0 363112 3578 3350 116219 1954
66019 101.2 397469 2904 3048 117388 1955
67857 104.6 419180 2822 2857 118734 1956
68169 108.4 442769 2936 2798 120445 1957
66513 110.8 444546 4681 2637 121950 1958
68655 112.6 482704 3813 2552 123366 1959
69564 114.2 502601 3931 2514 125368 1960
69331 115.7 518173 4806 2572 127852 1961
70551 116.9 554894 4007 2827 130081 1962
"""
CERTIFIED = """-3482258.63459582 15.0618722713733 -0.0358191792925910 -2.02022980381683
-1.03322686717359 -0.0511041056535807 1829.15146461355"""


@st.composite
def tables(draw, most=8):
    """Rows (y, 1, u1, …) from few values, so that ties and singular starts are common."""
    pool = draw(
        st.sampled_from(
            [
                [0, 1],
                [-2, -1, 0, 1, 2, 3],
                [Fraction(1, 3), Fraction(-5, 7), 0, 10**20],
                [10**30, 10**30 + 1, 10**30 - 1, 10**30 + 2],
                [Fraction(1, 10**400), 1, 2, Fraction(0.1)],
            ]
        )
    )
    rng = random.Random(draw(st.integers(0, 10**6)))
    width, n = draw(st.integers(0, 3)), most - draw(st.integers(0, most - 1))
    return [(rng.choice(pool), 1, *rng.choices(pool, k=width)) for _ in range(n)]


def split(rows):
    return [row[0] for row in rows], [row[2:] for row in rows]


def check_predictive_code(c, rows):
    """`rows` are in the order of the predictive code."""
    errors = {k: literal.one_step_errors(rows, k) for k in c.parameters}
    keys = [min(errors, key=lambda k: sum(e * e for e in errors[k][:t])) for t in range(len(rows))]
    assert [step.key for step in c.trace()] == keys
    chosen = sum(errors[k][t] ** 2 for t, k in enumerate(keys))
    assert (c.predictive - c.lengths[0]).nats == Fraction(chosen - sum(r[0] ** 2 for r in rows), 2)


@given(tables())
def test_given_order_follows_the_definition(rows):
    c = regression_complexity(*split(rows))
    sums = {k: literal.squared_error(rows, k) for k in range(len(rows[0]))}
    for k in sums:
        assert list(c.errors(k)) == literal.one_step_errors(rows, k)
        assert predictive_least_squares(*split(rows), k).as_fraction() == sums[k]
    assert c.ties == tuple(k for k in sums if sums[k] == min(sums.values()))
    check_predictive_code(c, rows)


@given(tables(7))
def test_greedy_order_follows_the_definition(rows):
    c = regression_complexity(*split(rows), order="greedy")
    for k in c.parameters:
        ordered = literal.greedy_rows(rows, [k])
        assert [rows[i] for i in c.order(k)] == ordered
        assert c.squared_error(k) == literal.squared_error(ordered, k)
    check_predictive_code(c, literal.greedy_rows(rows, c.parameters))


@given(tables(5), st.integers(0, 3))
def test_best_order_is_the_least_over_all_permutations(rows, k):
    k = min(k, len(rows[0]) - 1)
    least, ordered = min((literal.squared_error(p, k), p) for p in set(permutations(rows)))
    c = regression_complexity(*split(rows), order="best")
    assert c.squared_error(k) == least
    assert tuple(rows[i] for i in c.order(k)) == ordered


@given(tables(), st.sampled_from(["greedy", "best"]), st.randoms(use_true_random=False))
def test_an_unordered_list_does_not_depend_on_its_order(rows, order, rng):
    first, second = (
        regression_complexity(*split(r), order=order) for r in (rows, rng.sample(rows, len(rows)))
    )
    assert all(first.errors(k) == second.errors(k) for k in first.parameters)


@given(tables())
def test_the_final_estimate_solves_the_normal_equations(rows):
    c = regression_complexity(*split(rows))
    for k in c.parameters:
        residuals = [literal.error(c.estimate_at(k), row) for row in rows]
        for place in range(1, k + 1):
            assert sum(e * row[place] for e, row in zip(residuals, rows, strict=True)) == 0
        assert c.residual(k) == sum(e * e for e in residuals)
        fitted = tuple(row[0] - e for row, e in zip(rows, residuals, strict=True))
        assert c.fitted(k) == fitted == fitted_values(c.estimate_at(k), split(rows)[1])


@pytest.mark.parametrize(
    ("order", "sums"),
    [
        ("given", ["243", "41921/400", "11527/722", "32981/1922"]),
        ("greedy", ["243", "10349/100", "9361/722", "27215/1922"]),
        ("best", ["243", "10349/100", "13399/1058", "433/36"]),
    ],
)
def test_the_worked_example(order, sums):
    found = [predictive_least_squares(Y, U, k, order=order).as_fraction() for k in range(4)]
    assert found == list(map(Fraction, sums))


def test_longley_matches_the_certified_values():
    table = [line.split() for line in LONGLEY.strip().splitlines()]
    y, regressors = [row[0] for row in table], [row[1:] for row in table]
    for ours, text in zip(least_squares(y, regressors), CERTIFIED.split(), strict=True):
        assert round(ours, len(text.partition(".")[2])) == Fraction(text)
    assert round(regression_complexity(y, regressors).residual(7), 9) == Fraction(
        "836424.055505915"
    )


def test_first_rows_singular():
    assert regression_complexity([1, 3, 2, 5], [[1], [1], [2], [3]]).errors(2) == (1, 2, 0, 3)


def test_a_large_offset():
    y, years = [1, 3, 2, 5, 4, 6], range(2000, 2006)
    assert least_squares(y, years)[1] == Fraction(31, 35)
    assert sum(e * e for e in regression_complexity(y, years).errors(2)[2:]) == Fraction(1561, 100)


def test_the_three_complexities_with_a_chosen_variance(precise):
    c = regression_complexity(Y, U, variance="2.5")

    def gaussian(squares):
        return literal.mp(squares) / 5 + 3 * mpmath.log(5 * mpmath.pi)

    assert literal.digits(c.lengths[2].nats) == literal.digits(gaussian("11527/722"))
    assert sum(c.steps(2)) == c.lengths[2]
    assert c.semi_predictive == c.lengths[2] + universal_length(2)
    assert (c.nonpredictive_key, c.residual(2)) == (2, Fraction(56, 13))
    assert literal.digits(c.nonpredictive.nats) == literal.digits(gaussian("56/13") + mpmath.log(6))


def test_only_the_penalized_choices_depend_on_the_scale():
    c = regression_complexity([Fraction(y, 10**50) for y in Y], U)
    assert (c.best, c.semi_predictive_key, c.nonpredictive_key) == (2, 1, 0)
    assert [s.key for s in c.trace()] == [s.key for s in regression_complexity(Y, U).trace()]


def test_a_long_sum_is_rounded_and_built_correctly(short_blocks):
    rng = random.Random(1)
    rows = [(rng.random(), 1, rng.random(), rng.random()) for _ in range(40)]
    exact = [tuple(map(Fraction, row)) for row in rows]
    total, truth = predictive_least_squares(*split(rows), 3), literal.squared_error(exact, 3)
    assert float(total) == float(truth)
    assert pickle.loads(pickle.dumps(total)).as_fraction() == truth
    check_predictive_code(regression_complexity(*split(rows)), exact)


def test_collinear_regressors_tie_exactly():
    rng = random.Random(2)
    u = [rng.randrange(1000) for _ in range(500)]
    y, regressors = [3 * v + rng.randrange(100) for v in u], [[v, 7 - 2 * v] for v in u]
    c = regression_complexity(y, regressors)
    assert c.ties == (2, 3)
    assert c.estimate_at(3) == (*c.estimate, 0)
    assert 3 not in {step.key for step in c.trace()}
    assert subset_complexity(y, regressors).ties == ((0,), (1,), (0, 1))
    with pytest.raises(InvalidInput, match="Column 1 of regressors"):
        least_squares(y, regressors)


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
    assert list(c.errors(2)[:16]) == literal.one_step_errors(rows, 3)


def test_arrays_and_text_are_read_exactly():
    expected = least_squares(Y, U)
    assert least_squares(np.array(Y, np.float32), np.array(U)) == expected
    assert least_squares(map(str, Y), ([str(u) for u in row] for row in U)) == expected
    assert least_squares(["0.1", "0.2"], [[], []]) == (Fraction(3, 20),)
    assert least_squares([0.1], [[]]) == (Fraction(0.1),)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: least_squares([], []), "empty"),
        (lambda: least_squares([1, 2], [[1]]), "2 values but regressors has 1 rows"),
        (lambda: least_squares([1, 2], [[1], [1, 2]]), r"regressors\[1\] has 2"),
        (lambda: least_squares([1, 2], [[1], 2]), r"regressors\[1\] is 2"),
        (lambda: least_squares([1, float("nan")], [[1], [2]]), r"y\[1\] is nan"),
        (lambda: least_squares([1, 2], [[1], ["n/a"]]), r"regressors\[1\]\[0\]"),
        (lambda: predictive_least_squares(Y, U, 4), "at most 3"),
        (lambda: predictive_least_squares(Y, U, 1, order="sorted"), "given, greedy, best"),
        (lambda: regression_complexity(Y, U, variance=0), "variance"),
        (lambda: regression_complexity(Y, U, variance=0.1), "variance is the float"),
        (lambda: regression_complexity(Y, U).errors(4), "names no model"),
        (lambda: regression_complexity(Y, U, order="best").predictive, "no purely predictive"),
        (lambda: polynomial_complexity(Y, [1], 2), "but u has 1"),
        (lambda: autoregressive_complexity(Y, 6), "fewer lags"),
        (lambda: fitted_values([1, 2, 3], [[1]]), "coefficients has 3"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: regression_complexity(range(17), range(17), order="best"),
        lambda: regression_complexity(range(30_001), range(30_001), order="greedy"),
        lambda: subset_complexity([1], [[1] * 16]),
        lambda: subset_complexity(range(2000), [[1] * 15] * 2000),
        lambda: polynomial_complexity(Y, Y, 10**9),
        lambda: polynomial_complexity(range(100), [1 / i for i in range(1, 101)], 99),
        lambda: least_squares(range(160), powers([10**50 + i for i in range(160)], 150)),
        lambda: least_squares([Fraction(1, i) for i in range(1, 50_001)], range(50_000)),
    ],
)
def test_limits_are_checked_before_the_work(call):
    with pytest.raises(TooLarge):
        call()


@pytest.mark.parametrize(
    "row",
    [
        lambda rng, u: (2.3 * u + 1, u),
        lambda rng, u: (3 * u, u),
        lambda rng, u: (10**20 + rng.randrange(9), u),
        lambda rng, u: (rng.randrange(9), 10**400 + u),
        lambda rng, u: (10**400 if u == 7 else rng.randrange(9), u),
        lambda rng, u: (rng.randrange(2), u % 2),
    ],
    ids=["a line in floats", "a line", "offset y", "offset u", "an outlier", "repeated rows"],
)
def test_the_greedy_order_is_exact_where_floats_cannot_tell(row):
    rng = random.Random(0)
    y, u = zip(*(row(rng, u) for u in rng.sample(range(28), 28)), strict=True)
    rows = [(Fraction(a), 1, b) for a, b in zip(y, u, strict=True)]
    c = regression_complexity(y, u, order="greedy")
    for k in range(3):
        assert [rows[i] for i in c.order(k)] == literal.greedy_rows(rows, [k])


def test_models_that_all_fit_exactly_stay_tied():
    rng = random.Random(0)
    c = regression_complexity([5] * 3000, [[rng.randrange(99), i] for i in range(3000)])
    assert c.ties == (1, 2, 3)
    assert [step.key for step in c.trace()] == [0, 0, *[1] * 2998]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: polynomial_complexity(range(3), ["1e-999999", 1, 2], 3), "word operations"),
        (lambda: autoregressive_complexity([0] * 60_000, 199), "cells"),
        (lambda: polynomial_complexity([0] * 60_000, [0] * 60_000, 199), "cells"),
    ],
)
def test_a_design_is_sized_before_it_is_built(call, message):
    with pytest.raises(TooLarge, match=message):
        call()


def test_an_unhashable_key_is_named_and_nothing_can_be_deleted():
    c = subset_complexity(Y, U)
    with pytest.raises(InvalidInput, match="names no model"):
        c.errors(([0],))
    with pytest.raises(AttributeError, match="immutable"):
        del c.family
