"""Faults that no list of mistakes knows get a verdict, a place, a formula and a telling input."""

import math
import time
from fractions import Fraction
from itertools import count

import numpy as np
import pytest
import sympy
from sympy import log

import exactmdl
from exactmdl import recipes, verify
from exactmdl.codes import elias_gamma, log_binomial
from exactmdl.verify import check, check_results
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.implementations import LN2, lgamma_laplace

n, m, exact = sympy.symbols("n m exact")
laplace, kt, log2 = recipes.laplace, recipes.kt, math.log2
quick = pytest.mark.usefixtures("small_budgets")


def ctw(sequence, depth, alphabet):
    return float(exactmdl.models.ctw(sequence, depth, alphabet).bits)


def stirling(x):
    return (x - 0.5) * math.log(x) - x + math.log(2 * math.pi) / 2 + 1 / (12 * x)


def by_gammas(counts, whole, each):
    return (whole(sum(counts), len(counts)) - sum(map(each, counts))) / LN2


def assert_says(report, trigger, residual):
    assert (report.verdict, report.trigger) == ("wrong", trigger)
    assert sympy.simplify(report.residual - residual) == 0
    assert trigger is None or trigger in report.explanation


@pytest.mark.parametrize(
    ("fault", "trigger", "residual"),
    [
        (lambda c: 10 * (sum(c) == 1024), "n == 1024", 10),
        (lambda c: 1 * (sum(c) == 2777), "n == 2777", 1),
        (lambda c: log2(sum(c)) if 171 in c else 0, "171 in counts", log(n, 2)),
        (
            lambda c: len(set(c)) == 1 and c[0] > 1000,
            "max(counts) >= 1001 and len(set(counts)) == 1",
            1,
        ),
    ],
)
def test_a_fault_on_few_inputs_is_found(fault, trigger, residual):
    assert_says(check(lambda c: laplace(c) + fault(c), "laplace"), trigger, residual)


@quick
@pytest.mark.parametrize(
    ("function", "name", "trigger", "residual"),
    [
        (lambda c: kt(c) + 2, "kt", None, 2),
        (lambda c: kt(c) * math.log10(2), "kt", None, exact * (log(2, 10) - 1)),
        (lambda c: math.ceil(kt(c)), "kt", None, sympy.ceiling(exact) - exact),
        (lambda c: any(c) and recipes.entropy(c), "maximum_likelihood", None, exact / n - exact),
        (
            lambda c: lgamma_laplace(c) - (log2(sum(c)) / 2 if sum(c) >= 10**5 else 0),
            "laplace",
            "n >= 100000",
            -log(n, 2) / 2,
        ),
        (lambda c: kt(c) + len(c) * (500 <= sum(c) < 7000), "kt", "n >= 500 and n <= 6999", m),
        (lambda c: kt(c) + (sum(c) >= 10**15), "kt", "n >= 1000000000000000", 1),
        (lambda t: recipes.g_statistic(t) + (len(t) >= 9), "g_statistic", "len(table) >= 9", 1),
        (lambda x, depth, a: ctw(x, depth, a) + (depth >= 9), "ctw", "depth >= 9", 1),
    ],
)
def test_the_trigger_and_the_residual(function, name, trigger, residual):
    assert_says(check(function, name, accept="rounding"), trigger, residual)


@quick
def test_a_constant_is_found_under_other_units():
    report = check(lambda table: -(recipes.bdeu(table) + 2) * LN2, "bdeu")
    assert report.conventions == ("nats", "log-probability")
    assert_says(report, None, -2 * log(2))


@quick
def test_a_slip_in_large_counts_is_no_lost_digit():
    def function(counts):
        return by_gammas(
            counts,
            lambda n, m: math.lgamma(n + m) - math.lgamma(m),
            lambda c: math.lgamma(c + (c < 10**4)),
        )

    report = check(function, "laplace", accept="rounding")
    assert (report.verdict, report.trigger) == ("wrong", "max(counts) >= 10000")
    assert sorted(report.counterexample.arguments[0]) == [0, 10000]
    at = (
        report.residual.subs(m, 2)
        .doit()
        .subs({sympy.IndexedBase("counts")[j]: c for j, c in enumerate([7, 2**14])})
    )
    assert at.expand(log=True) == 14


@quick
def test_shrinking_keeps_the_fault():
    def binary_denominator(counts):
        half = math.lgamma(0.5)
        return by_gammas(
            counts, lambda n, m: math.lgamma(n + 1), lambda c: math.lgamma(c + 0.5) - half
        )

    report = check(binary_denominator, "kt")
    assert (report.trigger, sorted(*report.counterexample.arguments)) == ("m >= 3", [0, 0, 1])
    report = check(
        lambda c: -sum(x * np.log2(x / np.float64(sum(c))) for x in c), "maximum_likelihood"
    )
    assert (report.verdict, report.trigger) == ("wrong", "min(counts) == 0")
    assert report.counterexample.failure == "returned nan"


@quick
@pytest.mark.parametrize("floor", [0.01, 1e-10])
def test_a_clipped_parameter(floor):
    report = check(lambda counts, alpha: recipes.dirichlet(counts, max(alpha, floor)), "dirichlet")
    assert (report.verdict, report.trigger) == ("wrong", f"alpha < {floor}")
    assert f"for max(alpha, {floor}) in place of alpha" in report.explanation


@quick
def test_noise_gets_no_formula():
    report = check(lambda counts: kt(counts) + math.sin(sum(counts) + counts[0] ** 2), "kt")
    assert (report.verdict, report.trigger, report.residual) == ("wrong", None, None)
    assert "No explanation" in report.explanation


@quick
def test_a_lone_input_is_named_as_itself():
    report = check(lambda counts: kt(counts) + (counts == [535, 535]), "kt")
    assert report.trigger == "counts == [535, 535]"


@quick
def test_a_small_error_at_one_input_is_no_series_cut_short():
    report = check(lambda counts: kt(counts) + 1e-8 * math.pi * (counts == [535, 535]), "kt")
    assert (report.verdict, report.trigger) == ("wrong", "counts == [535, 535]")


@quick
def test_a_wrong_tie_rule_is_no_rounding():
    def select(models, weights, history):
        mass = field.masses(models, weights, history)
        return max(range(len(models)), key=lambda i: (mass[i], -weights[i], -i))

    report = check(select, "select", accept="rounding", max_size=40)
    assert (report.verdict, report.trigger, report.conventions) == ("wrong", "tie", ())


def raw_ctw(sequence, depth, alphabet):
    return -log2(2.0 ** -ctw(sequence, depth, alphabet))


def test_underflow_is_named():
    report = check(raw_ctw, "ctw", accept="rounding")
    assert (report.verdict, report.cause, report.residual) == ("inaccurate", "underflow", None)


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


def test_an_inaccurate_report_shows_the_loss_its_reach_and_the_recipe():
    report = check(lgamma_laplace, "laplace")
    [returned], [value] = report.counterexample.returned, report.counterexample.exact
    assert abs(returned - value) > value / 100
    assert report.recipe == "exactmdl.recipes.laplace" and report.recipe in report.explanation
    assert 10**3 <= report.digits[12] < 10**5 and 10**9 <= report.digits[6] < 10**11
    assert check(lgamma_laplace, "laplace", max_size=report.digits[12], rel_tol=1e-12, seed=1)


def test_a_switch_of_method_is_found_between_the_regions():
    def function(n, k):
        if min(k, n - k) < 100:
            return recipes.log_binomial(n, k)
        return (math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)) / LN2

    assert check(function, "log_binomial", rel_tol=1e-13).worst_ulps > 1e15


@quick
def test_a_shifted_input_is_tried():
    def gamma(n):
        return 2 * (n + 1).bit_length() - 1 if n else 0

    for conventions in (), "codes n + 1":
        report = check(gamma, "elias_gamma", conventions=conventions)
        assert (report.verdict, report.counterexample.arguments) == ("wrong", (0,))


def sorts(counts):
    counts.sort()
    return kt(counts)


def with_memo():
    memo = {}
    return lambda counts: memo.setdefault(sum(counts), kt(counts))


def test_a_memo_is_named_though_a_slow_call_changes_the_order_of_the_calls():
    function, calls = with_memo(), count()

    def pausing(counts):
        if next(calls) == 160:
            time.sleep(0.25)
        return function(counts)

    assert check(pausing, "kt", max_size=10**4).cause == "state"


def with_inner_memo():
    memo = {}
    return lambda c: (
        laplace(c) - len(c) * log2(sum(c) + 1) + memo.setdefault(sum(c), len(c) * log2(sum(c) + 1))
    )


def with_tally():
    calls = count()
    return lambda counts: kt(counts) + (next(calls) > 0)


@pytest.mark.parametrize(
    ("make", "name", "cause", "words"),
    [
        (lambda: sorts, "kt", "changed argument", "[1, 0] becomes [0, 1]"),
        (with_memo, "kt", "state", "earlier input with the same n"),
        (with_inner_memo, "laplace", "state", "same n, the first is right"),
        (with_tally, "kt", "state", "two answers"),
    ],
)
def test_state_is_named_and_the_line_to_paste_shows_it_afresh(make, name, cause, words):
    function = make()
    function.__name__ = "f"
    report = check(function, name, max_size=10**4)
    assert (report.verdict, report.cause) == ("wrong", cause)
    assert words in report.explanation
    exec(report.counterexample.line, {"f": getattr(recipes, name)})
    with pytest.raises(AssertionError):
        exec(report.counterexample.line, {"f": make()})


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
