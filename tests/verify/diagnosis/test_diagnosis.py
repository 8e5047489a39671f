"""Faults that no list of mistakes knows get a verdict and an explanation that is true of them."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy

from exactmdl import recipes, verify
from exactmdl.codes import elias_gamma, log_binomial
from exactmdl.verify import check, check_results
from exactmdl.verify.inputs.arguments import frozen
from exactmdl.verify.subjects.answers import read_answer
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.diagnosis.helpers import assert_says, of_the_corpus, quick
from tests.verify.implementations import LN2, lgamma_laplace

kt, log2 = recipes.kt, math.log2


def stirling(x):
    return (x - 0.5) * math.log(x) - x + math.log(2 * math.pi) / 2 + 1 / (12 * x)


def float32_g(table):
    def terms(counts):
        return sum(np.float32(c) * np.log(np.float32(c)) for c in counts if c)

    cells, rows, columns = sum(table, []), map(sum, table), map(sum, zip(*table, strict=True))  # noqa: RUF017
    return 2 * (terms([*cells, sum(cells)]) - terms([*rows, *columns]))


def wrapped_binomial(n, k):
    result = 1
    for i in range(min(k, n - k)):
        result = result * (n - i) % 2**64 // (i + 1)
    return log2(result or 1)


def one_pass_gaussian(values):
    mean = sum(values) / len(values)
    variance = sum(x * x for x in values) / len(values) - mean**2
    return len(values) / 2 * log2(2 * math.pi * math.e * variance)


@quick
@pytest.mark.parametrize(
    ("function", "name", "options", "cause", "is_rounding"),
    [
        (lgamma_laplace, "laplace", {}, "cancellation", True),
        (float32_g, "g_statistic", {"format": "binary32"}, "cancellation", True),
        (float32_g, "g_statistic", {}, "narrower floats", False),
        (lambda counts: round(kt(counts), 6), "kt", {}, "fewer digits", False),
        (lambda counts: kt(counts) * LN2 / 0.693147, "kt", {}, "fewer digits", False),
        (lambda c: kt(c) + 0 * math.gamma(sum(c) + 1), "kt", {}, "overflow", False),
        (wrapped_binomial, "log_binomial", {"max_size": 200}, "overflow", False),
        (
            lambda c: field.dirichlet_nats(c, 1, stirling) / LN2,
            "laplace",
            {},
            "asymptotic formula",
            False,
        ),
        (one_pass_gaussian, "gaussian_length", {}, "cancellation", False),
        (lambda n: 2 * int(log2(n)) + 1, "elias_gamma", {}, "rounding", False),
        (lambda n: 2 * int(float(n)).bit_length() - 1, "elias_gamma", {}, "large integers", False),
    ],
)
def test_a_numerical_cause_is_named(function, name, options, cause, is_rounding):
    report = check(function, name, **options)
    assert (report.verdict, report.cause, report.residual) == ("inaccurate", cause, None)
    assert bool(check(function, name, accept="rounding", **options)) is is_rounding
    assert ("max_size=9007199254740992" in report.explanation) is (cause == "large integers")


@quick
def test_a_shifted_input_is_tried():
    def gamma(n):
        return 2 * (n + 1).bit_length() - 1 if n else 0

    for conventions in (), "codes n + 1":
        report = check(gamma, "elias_gamma", conventions=conventions)
        assert (report.verdict, report.counterexample.arguments) == ("wrong", (0,))


def test_a_users_own_quantity_gets_the_same_search():
    def draw(source, n):
        return n, source.integer(0, 5)

    regions = [
        verify.Region("ordinary", "the formula", draw, range(5, 40)),
        verify.Region("sparse", "cancellation", draw, verify.ladder(40, 10**12)),
    ]
    subset = verify.Quantity(
        "subset",
        lambda n, k: log_binomial(n, k) + elias_gamma(k + 1),
        {"n": int, "k": int},
        regions,
    )

    def textbook(n, k):
        nats = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
        return nats / LN2 + 2 * (k + 1).bit_length() - 1

    assert check(textbook, subset, accept="rounding")
    report = check(lambda n, k: textbook(n, k) + k * (n == 2**20 + 1), subset)
    assert (report.verdict, report.trigger) == ("wrong", "n == 1048577")


def test_results_alone_are_explained_too():
    inputs = [[a, b] for a in range(1, 40) for b in range(1, 40)]
    report = check_results([((c,), kt(c) + Fraction(1, 2) * (sum(c) > 50)) for c in inputs], "kt")
    assert_says(report, "n >= 51", sympy.Rational(1, 2))


def test_a_check_gives_the_same_twice():
    first, second = (check(lgamma_laplace, "laplace", max_size=200) for _ in range(2))
    assert first == second and first.trials == second.trials


@quick
def test_an_argument_named_n_is_not_taken_for_the_size():
    def draw(source, size):
        n = source.integer(0, size)
        return size, n, source.integer(0, n)

    def exact(population, n, k):
        return log_binomial(population, n) + log_binomial(n, k)

    def faulty(population, n, k):
        return float(exact(population, n, k).bits) + (n >= 12)

    regions = [verify.Region("ordinary", "the formula", draw, range(3, 60))]
    names = dict.fromkeys(["population", "n", "k"], int)
    report = check(faulty, verify.Quantity("nested", exact, names, regions))
    assert (report.trigger, report.residual) == ("n >= 12", 1)


@quick
def test_a_check_can_keep_to_everyday_inputs():
    def clipped(counts, alpha):
        return recipes.dirichlet([min(c, 10**7) for c in counts], max(alpha, 1e-4))

    report = check(clipped, "dirichlet", everyday=True)
    assert report
    assert report.everyday.inputs == report.inputs
    assert not check(clipped, "dirichlet")


@pytest.mark.parametrize(
    ("story", "false"),
    [
        ("expected counts are kept to two decimals", "overflow"),
        ("the bound of the sum is for six digits", "Centre the data"),
        ("the floor of a float logarithm", "binary32"),
        ("never less than one bit", "ceiling"),
        ("Williams's correction is left on", "breaks a law"),
        ("the data are cast to float32", "only when"),
    ],
)
def test_an_account_that_fits_only_some_of_the_evidence_is_not_given(story, false):
    report = of_the_corpus(story)
    assert not report
    assert false not in str(report).replace("\n", " ")


def test_labels_and_foreign_numbers():
    gmpy2 = pytest.importorskip("gmpy2")
    assert read_answer(pd.Series([0.25, 0.75], index=[1, 0])) == read_answer([0.75, 0.25])
    assert read_answer(pd.Series([2.0, 3.0], index=["const", "x1"])) == read_answer([2, 3])
    assert read_answer(pd.Series([0.25, 0.75], index=[1, 2])).failure
    assert read_answer({0.25, 0.75}).failure
    for zero in gmpy2.mpfr(0), gmpy2.mpz(0), gmpy2.mpq(0), np.float32(0):
        assert read_answer(zero).numbers == (0,)
    assert read_answer(gmpy2.mpfr("nan")).is_arithmetic_failure
    table = pd.DataFrame({"a": [2**53 + 1, 1], "b": [0.0, 2.0]})
    assert frozen((table, pd.Series([3, 7]))) == (((2**53 + 1, 0), (1, 2)), (3, 7))


def test_a_report_does_not_change_with_the_callers_lists():
    counts = [3, 7]
    report = verify.check_results([((counts,), 1.0)], "kt")
    counts[0] = 0
    assert report.trials[0].arguments == ((3, 7),)


@pytest.mark.parametrize(
    ("name", "arguments", "typed"),
    [
        ("kt", (["3", 7.0],), ((3, 7),)),
        ("dirichlet", ([3, 7], "1/2"), ((3, 7), 0.5)),
        ("code_length", (0.5,), (Fraction(1, 2),)),
        ("bayes", ([["1/2", 0.5]], [1], "01"), (((Fraction(1, 2),) * 2,), (1,), (0, 1))),
        (
            "predictive_least_squares",
            ([1.5, 2, 4], [[0.25], [1], [3]], 2),
            ((1.5, 2, 4), ((0.25,), (1,), (3,)), 2),
        ),
    ],
)
def test_given_inputs_may_be_spelled_as_for_the_library(name, arguments, typed):
    report = verify.check_results([(arguments, 99.0)], name)
    assert (report.verdict, report.trials[0].arguments) == ("wrong", typed)


def test_a_users_quantity_may_take_negative_integers():
    def draw(source, size):
        return source.integers(-99, 99, 2)

    regions = [verify.Region("ordinary", "the formula", draw, range(30))]
    product = verify.Quantity("product", lambda a, b: a * b, {"a": int, "b": int}, regions)
    assert verify.check(lambda a, b: a * b, product)
    assert verify.check(lambda a, b: abs(a * b), product).trigger == "exact < 0"
