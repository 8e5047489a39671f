import math
import pickle
import random
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.complexity import predictive_least_squares, regression_complexity, subset_complexity
from exactmdl.complexity.regression import (
    elimination,
    errors,
    prefix_errors,
    screened_costs,
    screening,
)
from exactmdl.complexity.regression import squares as exact_squares
from exactmdl.complexity.regression.design import Design
from exactmdl.complexity.regression.reading import read_design
from exactmdl.exact import Real, TooLarge, limits, to_fmpq
from tests.complexity.regression.tables import check_predictive_code, errors_of, split, tables
from tests.truth import misses

ROWS = {
    "doubles": lambda rng, t: (rng.gauss(0, 1), rng.random(), rng.gauss(0, 1e6)),
    "small integers": lambda rng, t: (rng.randrange(3), rng.randrange(2), rng.randrange(3)),
    "offsets": lambda rng, t: (10**15 + rng.randrange(99), 10**17 + t, rng.random()),
    "long": lambda rng, t: (rng.getrandbits(300), -rng.getrandbits(90), rng.getrandbits(105)),
    "a late dummy": lambda rng, t: (rng.random(), int(t > 9), rng.random()),
    "nearly collinear": lambda rng, t: (rng.random(), u := rng.random(), u + rng.random() / 10**6),
}


@pytest.fixture(autouse=True)
def few_rows(monkeypatch):
    monkeypatch.setattr(errors, "_WORTH_SCREENING", 0)
    monkeypatch.setattr(elimination, "_ENTRIES", 200)
    monkeypatch.setattr(screening, "_BLOCK", 100)


def drawn(row, seed):
    rng = random.Random(seed)
    return [(Fraction(y), 1, *map(Fraction, u)) for y, *u in (row(rng, t) for t in range(40))]


@pytest.mark.parametrize("row", ROWS.values(), ids=ROWS)
@pytest.mark.parametrize(
    "models",
    [[(), (1,), (1, 2), (1, 2, 3)], [(1, 3), (1, 2, 3), (1,)], [(2,), (3,), (2, 3), (1, 3)]],
    ids=["nested", "subsets", "not all with the intercept"],
)
def test_the_balls_hold_the_definition_on_every_row(row, models):
    rows = drawn(row, 0)
    design = read_design(*split(rows), True)
    tree = elimination.Tree(design, models)
    squares, residuals = tree.squared_errors(), tree.residuals(5)
    unit = (design.scales[0] * 2 ** design.bits[0]) ** 2
    for place, model in enumerate(models):
        own = [[row[column] for column in (0, *model)] for row in rows]
        truths = [to_fmpq(e * e / unit) for e in definitions.one_step_errors(own, len(model))]
        (finite,) = np.nonzero(squares[:, place].is_finite())
        assert misses(squares[finite, place], [truths[t] for t in finite]) == []
        least = design.part(slice(5, None)).residual(model) / unit
        assert misses(residuals[place : place + 1], [to_fmpq(least)]) == []
        if all(1 in model for model in models if model):
            assert squares[20:, place].sum().radius < squares[20:, place].sum().high / 2**60


@pytest.mark.parametrize("row", ROWS.values(), ids=ROWS)
@pytest.mark.parametrize("start", [0, 13])
def test_sums_are_right_at_every_precision(row, start):
    rows = drawn(row, start)
    for k in range(4):
        exact = sum(e * e for e in definitions.one_step_errors(rows, k)[start:])
        total = predictive_least_squares(*split(rows), k, start=start)
        assert float(total) == float(exact)
        assert [total.to_decimal(n) for n in (22, 70)] == [
            Real(exact).to_decimal(n) for n in (22, 70)
        ]
        assert pickle.loads(pickle.dumps(total)).as_fraction() == exact
    check_predictive_code(regression_complexity(*split(rows), start=start), rows, start)


def answers(c):
    lengths = [
        c.predictive,
        c.nonpredictive,
        *c.steps(c.best),
        *(step.length for step in c.trace()),
    ]
    keys = c.ranking, c.ties, c.nonpredictive_key, [step.key for step in c.trace()]
    return keys, [float(length.nats) for length in lengths], float(c.bic(c.best))


@given(tables(12), st.booleans(), st.sampled_from([1, "fitted"]), st.integers(0, 3))
def test_subsets_get_the_answers_of_the_exact_errors(rows, intercept, variance, start):
    how = {"intercept": intercept, "variance": variance, "start": min(start, len(rows) - 1)}
    screened = subset_complexity(*split(rows, intercept), **how)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(errors, "_WORTH_SCREENING", math.inf)
        exact = subset_complexity(*split(rows, intercept), **how)
    assert answers(screened) == answers(exact)


def test_coarse_squares_choose_the_same_models(monkeypatch):
    monkeypatch.setattr(screened_costs, "_BITS", 3)
    monkeypatch.setattr(screened_costs, "_SHARPNESS", 0)
    rows = drawn(ROWS["small integers"], 1)
    check_predictive_code(regression_complexity(*split(rows)), rows)


def test_the_rows_for_full_rank():
    design = Design(
        [[0] * 6, [1] * 6, [2, 2, 2, 5, 5, 5], [1, 2, 3, 4, 5, 9]], [1] * 4, [4] * 4, True
    )
    models = (1,), (1, 2), (1, 3), (2, 3), (1, 2, 3)
    assert list(map(design.rows_for_full_rank, models)) == [1, 4, 2, 2, 4]


@given(tables(12), st.booleans())
def test_degenerate_data_get_the_same_digits_and_ties(rows, intercept):
    c = regression_complexity(*split(rows, intercept), intercept=intercept)
    sums = {k: sum(e * e for e in errors_of(rows, k)) for k in c.parameters}
    assert [c.squared_error(k).to_decimal(9) for k in sums] == [
        Real(s).to_decimal(9) for s in sums.values()
    ]
    assert c.ties == tuple(k for k in sums if sums[k] == min(sums.values()))


def test_rounded_values_need_no_exact_errors_but_the_first(monkeypatch):
    rng = np.random.default_rng(0)
    y, u = rng.normal(size=300), rng.normal(size=(300, 4))
    u[:20, 1] = 0
    until = prefix_errors.PrefixErrors.until

    def only_the_first(self, model, stop):
        assert stop < 30
        return until(self, model, stop)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(errors, "_WORTH_SCREENING", math.inf)
        expected = answers(subset_complexity(y, u))
    monkeypatch.setattr(prefix_errors.PrefixErrors, "until", only_the_first)
    monkeypatch.delattr(Design, "residual")
    c = subset_complexity(y, u)
    assert (c.ranking, c.nonpredictive_key) == (expected[0][0], expected[0][2])
    assert [float(c.predictive.nats), float(c.nonpredictive.nats)] == expected[1][:2]


def test_exact_errors_are_refused_where_only_balls_are_affordable(monkeypatch):
    monkeypatch.setattr(limits, "REGRESSION_WORK", limits.Limit("word operations", 200_000))
    rng = np.random.default_rng(0)
    y, u = rng.normal(size=500), rng.normal(size=(500, 5))
    c = regression_complexity(y + u[:, 0], u)
    assert c.best >= 2
    assert len(c.errors(1)) == 500
    with pytest.raises(TooLarge, match="word operations"):
        c.errors(6)


def test_data_that_fit_but_for_their_rounding_need_no_whole_fraction(monkeypatch):
    u = np.random.default_rng(0).normal(size=(200, 4))
    y = u[:, 0] + 0.3 * u[:, 1]
    sums = [sum(e * e for e in regression_complexity(y, u).errors(k)) for k in (3, 4, 5)]
    exact_sum = exact_squares.exact_sum

    def only_short(terms):
        assert len(terms) < 20
        return exact_sum(terms)

    monkeypatch.setattr(exact_squares, "exact_sum", only_short)
    assert regression_complexity(y, u).best == 3 + sums.index(min(sums))


def test_an_outlier_sends_the_race_to_exact_errors(monkeypatch):
    rows = drawn(ROWS["doubles"], 2)
    rows[-1] = (Fraction(10**12), *rows[-1][1:])
    monkeypatch.setattr(screened_costs.ScreenedCosts, "rounded", None)
    check_predictive_code(regression_complexity(*split(rows)), rows)
