"""The variants of least squares get their verdicts and their names."""

from functools import partial

import numpy as np
import pytest

from exactmdl.verify import check
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.quantities.verdicts import found

pytestmark = pytest.mark.usefixtures("small_budgets")


def squared_errors(y, regressors, k, skip=False):
    return float(sum(e * e for e in field.predictive_errors(y, regressors, k)[k * skip :]))


def by_numpy(y, regressors, k, ridge=0, skip=False, updated=False):
    x, y, total = np.array([[1, *row][:k] for row in regressors], float), np.array(y, float), 0
    for t in range(k * skip, len(y)):
        if ridge:
            fit = np.linalg.solve(x[:t].T @ x[:t] + ridge * np.eye(k), x[:t].T @ y[:t])
        else:
            fit = np.linalg.lstsq(x[: t + updated], y[: t + updated])[0]
        total += (y[t] - x[t] @ fit) ** 2
    return total


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (squared_errors, ("correct", "", None)),
        (partial(squared_errors, skip=True), ("convention", "skips the first k rows", None)),
        (
            partial(by_numpy, ridge=1e-7, skip=True),
            ("inaccurate", "skips the first k rows, minimum-norm start-up", None),
        ),
        (partial(by_numpy, updated=True), ("wrong", "", "error after the update")),
        (by_numpy, ("inaccurate", "minimum-norm start-up", None)),
    ],
)
def test_variants_of_predictive_least_squares(function, expected):
    assert found(function, "predictive_least_squares", max_size=20) == expected


def test_least_squares_in_fractions_is_correct():
    assert check(lambda y, rows: field.solve([[1, *row] for row in rows], y), "least_squares")
