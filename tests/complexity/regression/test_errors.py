import pickle
import random
from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.complexity import (
    least_squares,
    predictive_least_squares,
    regression_complexity,
    subset_complexity,
)
from exactmdl.exact import InvalidInput
from tests.complexity.regression.tables import U, Y, check_predictive_code, errors_of, split, tables


@st.composite
def problems(draw, most=8):
    """Rows, whether the first column is an intercept, and how many rows are not charged."""
    rows, intercept = draw(tables(most)), draw(st.booleans())
    if not intercept and draw(st.booleans()):
        rows = [(y, *u) for y, _, *u in rows]
    return rows, intercept, draw(st.just(0) | st.integers(0, len(rows) - 1))


def greedy_rows(rows, sizes, start):
    """`definitions.greedy_rows`, with given first rows and without the dependent columns."""
    kept = {k: dict(zip(rows, definitions.independent(rows, k), strict=True)) for k in sizes}

    def errors(k, taken):
        cut = [kept[k][row] for row in [*rows[:start], *taken]]
        return definitions.one_step_errors(cut, len(kept[k][rows[0]]) - 1)[start:]

    def cost(seen, row):
        leader = min(sizes, key=lambda k: sum(e * e for e in errors(k, seen)))
        return abs(errors(leader, [*seen, row])[-1])

    return rows[:start] + definitions.greedy_order(rows[start:], cost)


@given(problems())
def test_given_order_follows_the_definition(problem):
    rows, intercept, start = problem
    data, options = split(rows, intercept), {"intercept": intercept, "start": start}
    c = regression_complexity(*data, **options)
    sums = {k: sum(e * e for e in errors_of(rows, k, start)) for k in range(len(rows[0]))}
    for k in sums:
        assert list(c.errors(k)) == errors_of(rows, k, start)
        assert predictive_least_squares(*data, k, **options).as_fraction() == sums[k]
    assert c.ties == tuple(k for k in sums if sums[k] == min(sums.values()))
    assert c.ranking == tuple(sorted(sums, key=sums.get))
    check_predictive_code(c, rows, start)


@given(problems(6))
def test_greedy_order_follows_the_definition(problem):
    rows, intercept, start = problem
    c = regression_complexity(
        *split(rows, intercept), order="greedy", intercept=intercept, start=start
    )
    for k in c.parameters:
        ordered = greedy_rows(rows, [k], start)
        assert [rows[i] for i in c.order(k)] == ordered[start:]
        assert list(c.errors(k)) == errors_of(ordered, k, start)
    check_predictive_code(c, greedy_rows(rows, c.parameters, start), start)


@given(problems(5), st.integers(0, 3))
def test_best_order_is_the_least_over_all_permutations(problem, k):
    rows, intercept, start = problem
    k = min(k, len(rows[0]) - 1)
    least, ordered = min(
        (sum(e * e for e in errors_of([*rows[:start], *p], k, start)), p)
        for p in set(permutations(rows[start:]))
    )
    c = regression_complexity(
        *split(rows, intercept), order="best", intercept=intercept, start=start
    )
    assert c.squared_error(k) == least
    assert tuple(rows[i] for i in c.order(k)) == ordered
    if not start and len(definitions.independent(rows, k)[0]) == k + 1:
        assert least == definitions.best_squared_error(rows, k)


@pytest.mark.parametrize("order", ["given", "greedy", "best"])
@pytest.mark.parametrize("idle", [lambda u: 1, lambda u: 0, lambda u: 7 - 2 * u])
def test_a_dependent_column_hides_none_after_it(order, idle):
    c = regression_complexity(Y, [[u, idle(u), square] for u, square in U], order=order)
    plain = regression_complexity(Y, U, order=order)
    assert [c.errors(k) for k in range(5)] == [plain.errors(k) for k in (0, 1, 2, 2, 3)]


def test_a_constant_column_is_passed_over():
    c = regression_complexity([2, 4, 6, 8, 10, 12], [[1, u] for u in range(1, 7)])
    assert (c.best, c.estimate) == (3, (0, 0, 2))


def test_a_column_that_varies_late_is_not_taken_for_a_constant():
    rows = [(u * u % 11, 1, int(u > 20), u) for u in range(30)]
    assert list(regression_complexity(*split(rows)).errors(3)) == definitions.one_step_errors(
        rows, 3
    )


@given(tables(), st.sampled_from(["greedy", "best"]), st.randoms(use_true_random=False))
def test_an_unordered_list_does_not_depend_on_its_order(rows, order, rng):
    first, second = (
        regression_complexity(*split(r), order=order) for r in (rows, rng.sample(rows, len(rows)))
    )
    assert all(first.errors(k) == second.errors(k) for k in first.parameters)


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


def test_first_rows_singular():
    assert regression_complexity([1, 3, 2, 5], [[1], [1], [2], [3]]).errors(2) == (1, 2, 0, 3)


def test_a_large_offset():
    y, years = [1, 3, 2, 5, 4, 6], range(2000, 2006)
    assert least_squares(y, years)[1] == Fraction(31, 35)
    assert sum(e * e for e in regression_complexity(y, years).errors(2)[2:]) == Fraction(1561, 100)


def test_a_long_sum_is_rounded_and_built_correctly(short_blocks):
    rng = random.Random(1)
    rows = [(rng.random(), 1, rng.random(), rng.random()) for _ in range(40)]
    exact = [tuple(map(Fraction, row)) for row in rows]
    total, truth = predictive_least_squares(*split(rows), 3), definitions.squared_error(exact, 3)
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
        assert [rows[i] for i in c.order(k)] == definitions.greedy_rows(rows, [k])


def test_models_that_all_fit_exactly_stay_tied():
    rng = random.Random(0)
    c = regression_complexity([5] * 3000, [[rng.randrange(99), i] for i in range(3000)])
    assert c.ties == (1, 2, 3)
    assert [step.key for step in c.trace()] == [0, 0, *[1] * 2998]
