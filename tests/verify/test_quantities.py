"""The entropies, network scores and Gaussian lengths, against plain float code and known values."""

import math
from functools import partial
from itertools import chain

import numpy as np
import pytest

from exactmdl import verify
from exactmdl.verify.errors.measuring import Judge
from exactmdl.verify.errors.tolerance import read_tolerance
from exactmdl.verify.inputs.derived import BOUNDARIES, SHAPES, derived_cases
from exactmdl.verify.inputs.narrowing import EVERYWHERE
from exactmdl.verify.inputs.space import Space
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_budgets")
SERIES = (3, 9, 4, 6, 5, 7, 4, 8, 5, 6, 7, 5)


def entropy(counts, log=math.log2):
    return -sum(c / sum(counts) * log(c / sum(counts)) for c in counts if c)


def conditional_entropy(table):
    return entropy([*chain(*table)]) - entropy(list(map(sum, table)))


def qnml(table):
    return field.nml([*chain(*table)]) - field.nml(list(map(sum, table)))


def conditional_g(tables):
    return sum(field.g_squared(table) for table in tables if any(chain(*table)))


def gaussian(values, lost=0):
    return len(values) / 2 * math.log2(2 * math.pi * math.e * np.var(values, ddof=lost))


def bic(y, regressors, constant=0):
    design = np.array([[1, *row] for row in regressors], float)
    (n, k), q = design.shape, np.linalg.qr(design)[0]
    return n * (np.log(np.sum((y - q @ (q.T @ y)) ** 2) / n) + constant) + k * math.log(n)


def bic_by_order(series, max_order, common=True):
    def of_order(p):
        times = range(max_order if common else p, len(series))
        return bic([series[t] for t in times], [series[t - p : t] for t in times])

    return list(map(of_order, range(max_order + 1)))


def arma(series, ar, ma, variance, determinant=True):
    """From the covariance matrix of the state-space form."""
    r = max(len(ar), len(ma) + 1)
    step, shock = np.eye(r, k=1), np.array([1, *ma, *[0] * r][:r])
    step[: len(ar), 0] = ar
    state = np.linalg.solve(np.eye(r * r) - np.kron(step, step), np.outer(shock, shock).ravel())
    times = np.arange(len(series))
    gammas = np.array(
        [(np.linalg.matrix_power(step, h) @ state.reshape(r, r))[0, 0] for h in times]
    )
    matrix = gammas[abs(times[:, None] - times)]
    squares = series @ np.linalg.solve(matrix, series) / variance
    nats = (
        squares
        + determinant * np.linalg.slogdet(matrix)[1]
        + len(series) * math.log(2 * math.pi * variance)
    )
    return nats / 2 / field.LN2


@pytest.mark.parametrize(
    ("function", "name", "found"),
    [
        (entropy, "entropy", "correct"),
        (partial(entropy, log=math.log10), "entropy", "base 10"),
        (
            lambda c: -sum(p * np.log2(p) for p in np.divide(c, sum(c))),
            "entropy",
            "NaN on a count of 0",
        ),
        (conditional_entropy, "conditional_entropy", "correct"),
        (
            lambda t: conditional_entropy([*zip(*t, strict=True)]),
            "conditional_entropy",
            "row given column",
        ),
        (lambda t: field.g_squared(t) / 2 / sum(chain(*t)), "mutual_information", "nats"),
        (
            lambda c: math.log2(math.factorial(sum(c)) // math.prod(map(math.factorial, c))),
            "log_multinomial",
            "correct",
        ),
        (lambda table: sum(map(field.nml, table)), "fnml", "correct"),
        (qnml, "qnml", "correct"),
        (lambda table: qnml([*filter(any, table)]), "qnml", "unseen parent rows dropped"),
        (conditional_g, "conditional_g_statistic", "correct"),
        (
            lambda tables: field.g_squared(np.sum(tables, axis=0)),
            "conditional_g_statistic",
            "strata pooled",
        ),
        (gaussian, "gaussian_length", "correct"),
        (partial(gaussian, lost=1), "gaussian_length", "unbiased variance"),
        (bic, "bic", "correct"),
        (partial(bic, constant=1 + math.log(2 * math.pi)), "bic", "full likelihood"),
        (bic_by_order, "autoregressive_bic", "correct"),
        (partial(bic_by_order, common=False), "autoregressive_bic", "different samples"),
        (lambda x, most: np.argmin(bic_by_order(x, most)), "autoregressive_order", "correct"),
        (
            lambda x, most: np.argmin(bic_by_order(x, most, False)),
            "autoregressive_order",
            "different samples",
        ),
        (arma, "arma_length", "correct"),
        (lambda x, ar, ma, v: arma(x, ar, [-c for c in ma], v), "arma_length", "MA signs reversed"),
        (partial(arma, determinant=False), "arma_length", "determinant left out"),
    ],
)
def test_textbook_code_passes_and_its_variants_are_named(function, name, found):
    report = verify.check(function, name, accept="rounding", max_size=45)
    assert (report.mistake or ", ".join(report.conventions) or report.verdict) == found
    assert report.mistake or report.verdict in ("correct", "convention")


@pytest.mark.parametrize(
    ("name", "arguments", "conventions", "digits"),
    [
        ("dirichlet", ((3, 5), 1e17), "", ["8.0000000000000000144"]),
        ("entropy", ((0, 1, 3),), "", ["0.81127812445913286391"]),
        ("predictive_least_squares", ((2, 3, 7, 8, 13), tuple(zip(range(5))), 2), "", ["21.25"]),
        ("autoregressive_bic", (SERIES, 2), "", ["7.0649269", "-0.1738924", "0.6594759"]),
        ("arma_length", ((1, -2, 3), (), (0.5,), 1.0), "nats", ["14.522229097944046407"]),
    ],
)
def test_values_modelled_on_public_bug_reports(name, arguments, conventions, digits):
    quantity = verify.find(name)
    judge = Judge(quantity, read_tolerance("binary64", 0, 0, 0))
    values = judge.exact(arguments, quantity.reading(conventions)).numbers
    places = len(digits[0].partition(".")[2])
    assert [f"{value:.{places}f}" for value in values] == digits


@pytest.mark.parametrize("quantity", [q for q in verify.all_quantities() if q.bulk], ids=str)
def test_a_closed_form_has_a_value_on_all_of_its_domain_but_empty_counts(quantity):
    space = Space(quantity, quantity.drawn(0, [], EVERYWHERE), EVERYWHERE)
    cases = derived_cases(space, 0, [BOUNDARIES, SHAPES])
    judge = Judge(quantity, read_tolerance("binary64", 0, 0, 0))
    assert [c for c in cases if c.size and not judge.unscaled(c.arguments)] == []
