import pickle
import random
from fractions import Fraction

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
from tests.complexity.regression.tables import (
    U,
    Y,
    check_predictive_code,
    errors_of,
    problems,
    split,
    tables,
)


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


def test_models_that_all_fit_exactly_stay_tied():
    rng = random.Random(0)
    c = regression_complexity([5] * 3000, [[rng.randrange(99), i] for i in range(3000)])
    assert c.ties == (1, 2, 3)
    assert [step.key for step in c.trace()] == [0, 0, *[1] * 2998]
