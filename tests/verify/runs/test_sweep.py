"""A sweep tries every input, and its worst error is the true worst."""

import math
import time
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np
import pandas as pd
import pytest
from scipy.special import gammaln

from exactmdl import InvalidInput, TooLarge, arrays, codes, recipes, verify
from exactmdl.verify import Counts, Float, Integer, Sequence, sweep
from exactmdl.verify.inputs.arguments import frozen
from tests.corpus import careful, textbook
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.subjects.functions import at_most, by_gammas


def vectors(parts, most):
    return [v for v in product(range(most + 1), repeat=parts) if sum(v) <= most]


def words(most):
    return [w for n in range(most + 1) for w in product(range(2), repeat=n)]


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("elias_gamma", {}, [(n,) for n in range(1, 7)]),
        ("log_binomial", {}, [(n, k) for n in range(7) for k in range(n + 1)]),
        ("kt", {"symbols": 4}, [(v,) for v in vectors(4, 6)]),
        ("dirichlet", {"parameters": {"alpha": "1/4"}}, [(v, 0.25) for v in vectors(2, 6)]),
        ("g_statistic", {"symbols": 3}, [((v[:3], v[3:]),) for v in vectors(6, 6)]),
        ("ctw", {"parameters": {"depth": 1}}, [(w, 1, 2) for w in words(6)]),
        (
            "markov_length",
            {"parameters": {"order": 1}},
            [("".join("ab"[a] for a in w), "ab", 1) for w in words(6)],
        ),
        ("nml", {"where": lambda c: c[0] == 5}, [((5, 0),), ((5, 1),)]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_input_is_tried_and_counted(name, options, expected):
    seen = set()

    def function(*arguments):
        seen.add(frozen(arguments))
        return getattr(careful, name)(*arguments)

    report = sweep(function, name, max_size=6, **options)
    assert (report.verdict, report.inputs, seen) == ("correct", len(expected), set(expected))


def by_gammaln(counts):
    assert counts.dtype == np.int64
    return (gammaln(counts.sum(axis=1) + 2) - gammaln(counts + 1).sum(axis=1)) / math.log(2)


@pytest.mark.parametrize("vectorized", [False, True])
def test_the_worst_error_and_the_failures_are_those_that_mpmath_finds(vectorized):
    def one(counts):
        return by_gammaln(np.array([counts]))[0]

    errors = {}
    with mpmath.workprec(200):
        for a, b in vectors(2, 60):
            exact = mpmath.log((a + b + 1) * math.comb(a + b, a), 2)
            errors[a, b] = float(abs(one([a, b]) - exact) / math.ulp(float(exact) or 1))
    report = sweep(by_gammaln if vectorized else one, "laplace", max_size=60, vectorized=vectorized)
    worst = max(errors.values())
    assert report.verdict == "inaccurate"
    assert report.worst_ulps in (worst, math.nextafter(worst, math.inf))
    assert errors[tuple(report.worst_input[0])] == worst
    assert report.regions["swept"].failed == sum(error > 4 for error in errors.values())


@pytest.mark.parametrize("fault", [1e-9, math.nan, None])
def test_one_bad_input_among_many_is_found(fault):
    def function(counts):
        bad = (counts == [71, 39]).all(axis=1)
        if fault is None and bad.any():
            raise KeyError
        return np.where(bad, arrays.kt(counts) + (fault or 0), arrays.kt(counts))

    report = sweep(function, "kt", max_size=120, vectorized=True)
    assert (report.inputs, report.regions["swept"].failed) == (121 * 122 // 2, 1)
    assert (report.verdict, report.counterexample.arguments) == ("wrong", ([71, 39],))


def test_conventions_triggers_and_rounding():
    shifted = sweep(lambda n: 2 * (n + 1).bit_length() - 1, "elias_gamma", max_size=99)
    assert (shifted.verdict, shifted.conventions, shifted.inputs) == (
        "convention",
        ("codes n + 1",),
        100,
    )
    late = sweep(lambda c: recipes.laplace(c) + (sum(c) >= 37), "laplace", max_size=50)
    assert (late.verdict, late.trigger, late.residual) == ("wrong", "n >= 37", 1)
    assert sweep(textbook.kt, "kt", max_size=50, accept="rounding")


def test_narrow_floats_and_decisions():
    def single(counts):
        return arrays.nml(counts).astype(np.float32).squeeze()

    assert sweep(single, "nml", max_size=30, vectorized=True, format="binary32", max_ulps=1)
    assert not sweep(single, "nml", max_size=30, vectorized=True)
    decide = lambda counts: arrays.fair_coin_test(counts).accepts_null  # noqa: E731
    assert sweep(decide, "fair_coin_test", max_size=30, vectorized=True)


@pytest.mark.parametrize("vectorized", [False, True])
def test_an_argument_changed_at_one_input_is_named(vectorized):
    def function(counts):
        if vectorized:
            counts[(counts == [41, 17]).all(axis=1)] = 17, 41
        elif counts == [41, 17]:
            counts.sort()
        return (arrays.kt if vectorized else recipes.kt)(counts)

    report = sweep(function, "kt", max_size=60, vectorized=vectorized)
    assert (report.verdict, report.cause) == ("wrong", "changed argument")
    assert "[41, 17] becomes [17, 41]" in report.explanation


def test_an_answer_that_depends_on_the_other_rows_gets_no_trigger():
    report = sweep(lambda c: arrays.kt(c) + (c.max() > 30), "kt", max_size=40, vectorized=True)
    assert (report.verdict, report.cause, report.trigger) == ("wrong", "state", None)


def test_the_trigger_covers_failures_far_beyond_the_first():
    def function(counts):
        return arrays.kt(counts) + np.isin(counts.sum(axis=1), [77, 299])

    report = sweep(function, "kt", max_size=300, vectorized=True)
    assert {trial.size for trial in report.trials if not trial.passed} == {77, 299}
    assert report.trigger != "n == 77"


def test_a_returned_series_is_matched_by_its_labels():
    shuffled = lambda counts: pd.Series(arrays.kt(counts)).sort_values()  # noqa: E731
    assert sweep(shuffled, "kt", max_size=9, vectorized=True)


def test_a_quantity_of_ones_own_and_progress():
    region = verify.Region("ordinary", "the formula", examples=[(1,)])
    third = verify.Quantity(
        "third", lambda n: Fraction(n, 3), {"n": int}, [region], domain=lambda n: n % 2
    )
    steps = []
    report = sweep(lambda n: n / 3, third, max_size=2999, progress=lambda *step: steps.append(step))
    assert (report.verdict, report.inputs, steps) == ("correct", 1500, [(2048, 3000), (3000, 3000)])


def test_a_function_that_stops_answering_proves_nothing():
    def hanging(counts):
        return time.sleep(9 * (counts == [31, 47])) or recipes.kt(counts)

    report = sweep(hanging, "kt", max_size=90, timeout=0.3)
    assert not report
    assert report.untried == 91 * 92 // 2 - report.inputs > 0


@pytest.mark.parametrize(
    ("name", "function", "options", "message"),
    [
        ("dirichlet", recipes.dirichlet, {}, "holds alpha fixed"),
        ("dirichlet", recipes.dirichlet, {"parameters": {"alpha": -1}}, "alpha"),
        ("bdeu", lambda table: 0, {"parameters": {"sample_size": 2}}, "no parameter"),
        ("select", careful.select, {}, "cannot be listed"),
        ("least_squares", careful.least_squares, {}, "cannot be listed"),
        ("kt", recipes.kt, {"symbols": 1}, "No input"),
        ("kt", lambda counts: 1.0, {"vectorized": True}, "an entry for each row"),
        ("kt", lambda c: [[1.0] * int(x[0]) for x in c], {"vectorized": True}, "for each row"),
        ("log_binomial", lambda k, n: recipes.log_binomial(n, k), {}, r"order \(k, n\)"),
        ("kt", lambda c: [recipes.kt(*c.tolist())], {"vectorized": True}, "any number of rows"),
    ],
)
def test_bad_calls(name, function, options, message):
    with pytest.raises(InvalidInput, match=message):
        sweep(function, name, max_size=9, **options)


@pytest.mark.parametrize(("most", "symbols"), [(10**6, 2), (10**100, 2), (10**6, 10**6)])
def test_a_huge_domain_is_refused(most, symbols):
    with pytest.raises(TooLarge):
        sweep(recipes.kt, "kt", max_size=most, symbols=symbols)


def test_a_sweep_of_many_symbols_runs_or_is_refused_at_once():
    assert verify.sweep(recipes.laplace, "laplace", max_size=1, symbols=300).inputs == 301
    with pytest.raises(TooLarge, match="one input of a sweep"):
        verify.sweep(recipes.laplace, "laplace", max_size=1, symbols=10**5)


@pytest.mark.usefixtures("small_budgets")
def test_a_sweep_tries_every_combination():
    arguments = {"n": Integer(0, 60), "k": Integer(0, 60)}
    options = {"arguments": arguments, "accept": "rounding"}
    report = verify.sweep(by_gammas, codes.log_binomial, where=at_most, **options)
    assert (report.verdict, report.inputs, report.refused) == ("correct", 61 * 62 // 2, 0)
    report = verify.sweep(by_gammas, codes.log_binomial, **options)
    assert (report.inputs, report.refused) == (61 * 62 // 2, 61 * 60 // 2)
    report = verify.sweep(
        lambda n, k: by_gammas(n, k) + ((n, k) == (47, 5)), codes.log_binomial, **options
    )
    assert (report.verdict, report.counterexample.arguments) == ("wrong", (47, 5))


@pytest.mark.usefixtures("small_budgets")
def test_a_sweep_holds_any_argument_fixed_and_lists_any_kind():
    def seen_by(arguments, **options):
        seen = set()
        verify.sweep(
            lambda *a: seen.add(repr(a)) or 1, lambda *a: 1, arguments=arguments, **options
        )
        return seen

    arguments = {"alpha": Float(0, 1), "c": Counts(), "d": Integer(-1, 1)}
    assert seen_by(arguments, parameters={"alpha": 0.1}, max_size=3) == {
        repr((0.1, [a, b], d)) for a in range(4) for b in range(4 - a) for d in (-1, 0, 1)
    }
    words = [[], [5], [6], [5, 5], [5, 6], [6, 5], [6, 6]]
    assert seen_by({"s": Sequence(Integer(5, 6))}, max_size=2) == {repr((w,)) for w in words}
    assert len(seen_by({"s": Sequence(Integer(5, 9))}, max_size=2)) == 1 + 5 + 25
    assert len(seen_by({"s": Sequence(Integer(5, 9))}, max_size=2, symbols=3)) == 1 + 3 + 9


@pytest.mark.usefixtures("small_budgets")
def test_a_sweep_takes_a_parameter_whole_and_states_its_domain():
    arguments = {"s": Sequence(), "m": Integer(1, 40)}
    report = verify.sweep(lambda s, m: min(m, 29), lambda s, m: m, arguments=arguments, max_size=3)
    assert (report.verdict, report.inputs) == ("wrong", 15 * 40)
    assert "s of up to 3 entries from 0 to 1, m from 1 to 40" in report.explanation


@pytest.mark.usefixtures("small_budgets")
def test_a_vectorized_sweep():
    arguments = {"a": Integer(1, 40), "b": Integer(-3, 3)}
    report = verify.sweep(np.multiply, lambda a, b: a * b, arguments=arguments, vectorized=True)
    assert (report.verdict, report.inputs) == ("correct", 280)
