"""The catalogue as a whole: its values, the inputs that it reaches, and what may pass a check."""

import hashlib
import math
import subprocess
import sys
from fractions import Fraction
from functools import cache, partial
from itertools import chain

import hypothesis
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import (
    InvalidInput,
    fair_coin_test,
    g_statistic,
    independence_test,
    kt,
    recipes,
    verify,
)
from exactmdl.codes import elias_gamma
from exactmdl.models import ctw
from exactmdl.verify import Quantity, Region, check, strategies
from exactmdl.verify.errors import search
from exactmdl.verify.errors.measuring import Judge
from exactmdl.verify.errors.tolerance import read_tolerance
from exactmdl.verify.inputs.arguments import frozen
from exactmdl.verify.inputs.derived import BOUNDARIES, SHAPES, derived_cases
from exactmdl.verify.inputs.encoding import as_strings, as_text, read_argument
from exactmdl.verify.inputs.narrowing import EVERYWHERE
from exactmdl.verify.inputs.space import Space
from exactmdl.verify.subjects.answers import read_answer
from tests.corpus.specimens import Specimen
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.implementations import lgamma_laplace

quick = pytest.mark.usefixtures("small_budgets")
SERIES = (3, 9, 4, 6, 5, 7, 4, 8, 5, 6, 7, 5)
YEARS = [1, 3, 2, 5, 4, 6], [[year] for year in range(2000, 2006)]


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


@quick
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


@quick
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


@quick
@pytest.mark.parametrize("quantity", [q for q in verify.all_quantities() if q.bulk], ids=str)
def test_a_closed_form_has_a_value_on_all_of_its_domain_but_empty_counts(quantity):
    space = Space(quantity, quantity.drawn(0, [], EVERYWHERE), EVERYWHERE)
    cases = derived_cases(space, 0, [BOUNDARIES, SHAPES])
    judge = Judge(quantity, read_tolerance("binary64", 0, 0, 0))
    assert [c for c in cases if c.size and not judge.unscaled(c.arguments)] == []


@pytest.mark.parametrize(
    ("name", "conventions", "arguments", "value"),
    [
        ("laplace", "nats", ([2, 10**16 - 1],), "109.830937283154247823446357703"),
        ("log_binomial", "nats", (800000, 2), "26.4915855827394021366150328771"),
        ("g_statistic", "", ([[4, 0], [1, 3]],), "6.08633065357724615534383455440"),
        ("g_statistic", "", ([[200, 1], [2, 0]],), "0.0198513203451528004322666246062"),
        ("g_statistic", "", ([[1, 2], [3, 6]],), "0"),
        ("g_statistic", "", ([[4721, 4722], [4720, 4721]],), "2.37595393955556107707996481062e-12"),
        ("bdeu", "nats", ([[1, 1, 0], [1, 1, 0]], 1.0), "6.59167373200865814837147142154"),
        ("two_part_counts", "", ([2, 3],), "6.01571701971702436892554003035"),
        ("predictive_least_squares", "", ([1, 3, 2, 5], [[1], [1], [2], [3]], 2), "14"),
        ("predictive_least_squares", "skips the first k rows", (*YEARS, 2), "15.61"),
        # ln(1 − x) = −x − x²/2 − x³/3 − …, at x = 2^−35.
        ("code_length", "nats", (1 - Fraction(1, 2**35),), "2.91038304571572200869166174706e-11"),
        ("elias_delta", "", (2**49 - 1,), "59"),
        ("independence_test", "", ([[0, 1], [4, 2]],), "0"),
    ],
)
def test_a_published_fault_is_among_the_vectors(name, conventions, arguments, value):
    own = [region.name for region in verify.find(name).regions if region.examples]
    text = verify.vectors(
        name,
        "csv",
        digits=30,
        conventions=conventions,
        regions=own,
        where=lambda *a: a == arguments,
    )
    header, row = (line.split(",") for line in text.splitlines())
    assert Fraction(row[header.index("decimal")]) == Fraction(value)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("k2", lambda table: len(table[0]) >= 3 and not all(map(any, table))),
        ("k2", lambda table: not all(map(any, zip(*table, strict=True)))),
        ("log_star", lambda n: n == 65537),
        ("nml", lambda counts: sum(counts) == 1001),
        ("nml", lambda counts: len(counts) == 101),
        ("nml_sum", lambda n, symbols: (n, symbols) == (10**4, 308)),
        ("laplace", lambda counts: 1070 <= sum(counts) < 1100),
        ("g_statistic", lambda table: 0 < g_statistic(table) < 1e-6),
        ("least_squares", lambda y, rows: min(rows)[0] > 10**6),
    ],
)
@pytest.mark.parametrize("seed", [0, 7])
def test_every_seed_reaches(name, kind, seed):
    assert any(kind(*arguments) for arguments in drawn(name, seed))


@cache
def drawn(name, seed=0, region=None):
    quantity = verify.find(name)
    cases = quantity.drawn(seed, quantity.regions, EVERYWHERE)
    return [case.arguments for case in cases if region in (None, case.region)]


def statistic(test, data):
    return abs(float(test(data).statistic.bits))


def feature(name, key):
    return verify.find(name).features[key]


def depth_matters(sequence, depth, alphabet):
    return ctw(sequence, depth, alphabet) != ctw(sequence, depth - 1, alphabet)


@pytest.mark.parametrize(
    ("name", "region", "hits", "share"),
    [
        ("kt", "long", lambda counts: kt(counts).bits > 1075, 0.7),
        ("kt", "lopsided", lambda counts: max(counts) > 10 * min(counts), 1),
        ("kt", "wide", lambda counts: len(counts) > 256, 1),
        ("dirichlet", "parameter", lambda counts, alpha: not 1 / 16 < alpha < 16, 1),
        ("fair_coin_test", "threshold", lambda c: statistic(fair_coin_test, c) < 3, 0.9),
        ("independence_test", "threshold", lambda t: statistic(independence_test, t) < 2, 0.9),
        ("independence_test", "ties", lambda t: statistic(independence_test, t) == 0, 1),
        ("g_statistic", "independent", lambda table: g_statistic(table) == 0, 1),
        ("g_statistic", "closest", lambda t: g_statistic(t) * t[0][0] ** 3 < 1, 1),
        ("g_statistic", "huge", lambda t: sum(t[0]) * sum(r[0] for r in t) > 2**63, 0.7),
        ("g_statistic", "wide", lambda table: max(len(table), len(table[0])) >= 9, 0.8),
        ("conditional_g_statistic", "ordinary", lambda s: not all(any(t[0]) for t in s), 0.2),
        ("ctw", "random", lambda *arguments: ctw(*arguments).bits > 1075, 0.2),
        ("ctw", "deeper", depth_matters, 0.9),
        ("least_squares", "timestamps", lambda y, rows: max(y[0], rows[0][0]) > 1.6e9, 1),
        ("gaussian_length", "large offset", lambda x: min(x) > 2 * (max(x) - min(x)), 1),
        ("select", "ties", feature("select", "tie"), 1),
        ("select", "plain ties", lambda *a: verify.find("select").margin(*a) > 1, 1),
        ("select", "plain ties", feature("select", "tie"), 1),
        ("select", "near-ties", lambda *a: feature("select", "gap")(*a) < 0.01, 1),
        ("select", "long", lambda *a: feature("select", "length")(*a) > 1075, 0.1),
    ],
)
def test_a_region_hits_its_target(name, region, hits, share):
    inputs = drawn(name, 0, region)
    assert sum(bool(hits(*arguments)) for arguments in inputs) >= share * len(inputs) > 0


def test_the_search_comes_within_half_of_a_longer_one(monkeypatch):
    worst = verify.check(lgamma_laplace, "laplace", max_size=10**6).worst_ulps
    monkeypatch.setattr(search, "BUDGET", 10 * search.BUDGET)
    assert verify.check(lgamma_laplace, "laplace", max_size=10**6).worst_ulps <= 2 * worst


def test_the_inputs_are_the_same_on_every_python_and_need_no_hypothesis():
    """If a region is changed on purpose, update the digest."""
    script = (
        "import sys; sys.modules['hypothesis'] = None; from exactmdl import verify\n"
        "for q in verify.all_quantities():\n"
        "    own = None if q.name in ('bdeu', 'ctw') else [r.name for r in q.regions]\n"
        "    sys.stdout.buffer.write(verify.vectors(q, 'lines', regions=own).encode())"
    )
    lines = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert hashlib.sha256(lines).hexdigest()[:16] == "992bc80872511cf9"


@pytest.mark.parametrize("quantity", verify.all_quantities(), ids=lambda quantity: quantity.name)
@hypothesis.settings(max_examples=8)
@given(data=st.data())
def test_strategies_give_inputs_that_the_reference_takes_and_text_keeps(quantity, data):
    arguments = frozen(data.draw(strategies.inputs(quantity)))
    assert read_answer(quantity.evaluate(arguments)).numbers
    for value, (name, kind) in zip(arguments, quantity.arguments.items(), strict=True):
        assert read_argument(as_text(value), kind, name) == value
        assert read_argument(as_strings(value), kind, name) == value


@pytest.mark.parametrize(
    ("strategy", "kind"),
    [
        (strategies.integers(), lambda n: n > 2**53),
        (strategies.counts(["lopsided"]), lambda counts: 10**6 < max(counts) < 10**9),
        (strategies.tables(), lambda table: g_statistic(table) == 0),
        (strategies.sequences(), lambda pair: len(pair[1]) == 4),
        (strategies.regressions(["large offset"]), lambda data: data[1][0][0] > 10**4),
        (strategies.model_classes(), lambda triple: sum(triple[1]) < 1),
    ],
)
def test_strategies_reach_hard_inputs(strategy, kind):
    quick = hypothesis.settings(max_examples=300, phases=["generate"], database=None)
    assert kind(hypothesis.find(strategy, kind, settings=quick))


def only_even(n):
    if n % 2:
        raise ValueError("odd")
    return elias_gamma(n)


def with_reference(reference):
    examples = [(n,) for n in range(1, 41)]
    return Quantity("own", reference, {"n": int}, [Region("ordinary", "all", examples=examples)])


def test_a_reference_that_refuses_every_input_passes_nothing():
    with pytest.raises(InvalidInput, match="No ordinary input can be compared"):
        check(lambda n: 42, with_reference(lambda n: only_even(2 * n + 1)))


def test_refused_inputs_are_counted_and_are_no_trials():
    report = check(lambda n: 2 * n.bit_length() - 1, with_reference(only_even))
    assert {trial.arguments for trial in report.trials} == {(n,) for n in range(2, 41, 2)}
    assert report.refused >= 20
    assert f"{report.refused} that the reference has no value for" in report.explanation


@quick
@pytest.mark.parametrize("error", [MemoryError, np.linalg.LinAlgError, ZeroDivisionError])
@pytest.mark.parametrize("options", [{}, {"accept": "rounding"}, {"abs_tol": 10**30}], ids=str)
def test_an_exception_passes_under_no_option(error, options):
    def laplace(counts):
        if sum(counts) == 1024:
            raise error
        return recipes.laplace(counts)

    report = check(laplace, "laplace", inputs=[([1000, 24],)], **options)
    assert not report
    assert report.counterexample.failure == f"raised {error.__name__}"


def test_an_exception_on_a_further_input_is_not_taken_for_slowness():
    def laplace(counts):
        if sum(counts) == 1024:
            raise MemoryError
        return recipes.laplace(counts)

    assert check(laplace, "laplace").trigger == "n == 1024"


@quick
def test_singular_normal_equations_are_not_accepted_as_rounding():
    def by_inverse(y, regressors):
        x = np.array([[1, *row] for row in regressors], float)
        return np.linalg.inv(x.T @ x) @ x.T @ np.array(y, float)

    stamps = [[1_700_000_000 + i] for i in range(3)]
    assert not check(by_inverse, "least_squares", accept="rounding", inputs=[([1, 3, 2], stamps)])


@quick
def test_a_pass_by_rounding_says_where_no_digit_is_left():
    single = Specimen("textbook", "textbook.dirichlet", format="binary32").build()
    report = check(single, "dirichlet", format="binary32", accept="rounding")
    assert report
    assert "rounding leaves no digit" in report.explanation


@quick
@pytest.mark.parametrize("name", ["g_statistic", "k2", "laplace", "nml", "ctw"])
def test_the_empty_input_is_tried(name):
    quantity = verify.find(name)

    def function(*arguments):
        size = len(arguments[0]) if name == "ctw" else np.sum(arguments[0], dtype=object)
        return quantity.reference(*arguments) if size else math.nan

    report = check(function, name, max_size=20)
    assert (report.verdict, report.trigger) == ("wrong", "n == 0")


def test_a_program_that_prints_more_lines_is_not_blamed_for_state():
    script = "while n := int(input()): print(n, 2 * n.bit_length() - 1, 0, sep='\\n')"
    report = verify.check_program([sys.executable, "-Suc", script], "elias_gamma", max_size=99)
    assert (report.verdict, report.cause) == ("wrong", "extra output")
