import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.complexity import predictive_least_squares, regression_complexity, subset_complexity
from exactmdl.complexity.regression import errors, prefix_errors
from exactmdl.complexity.regression import squares as exact_squares
from exactmdl.complexity.regression.design import Design
from exactmdl.exact import Real
from tests.complexity.regression.screens import ROWS, drawn
from tests.complexity.regression.screens import few_rows as few_rows
from tests.complexity.regression.tables import check_predictive_code, errors_of, split, tables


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
