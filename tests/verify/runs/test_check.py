import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest

import exactmdl
from exactmdl import InvalidInput, recipes, verify
from exactmdl.codes import elias_gamma, log_binomial
from exactmdl.verify import Quantity, Region, Variant, assert_correct, check, check_results
from exactmdl.verify.subjects import function as running
from exactmdl.verify.subjects.answers import read_answer
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.subjects.functions import gamma

pytestmark = pytest.mark.usefixtures("small_budgets")


def rounded(quantity, format="binary64"):
    def function(*arguments):
        result = quantity.reference(*arguments)
        if quantity.returns in (bool, int):
            return result
        floats = [number.to_float(format) for number in read_answer(result).numbers]
        return floats if quantity.returns == list[float] else floats[0]

    return function


def laplace(counts):
    return float(exactmdl.laplace(counts).bits)


@pytest.mark.parametrize("quantity", verify.all_quantities(), ids=lambda quantity: quantity.name)
def test_a_correctly_rounded_function_passes_at_any_tolerance(quantity):
    report = check(rounded(quantity), quantity.name, max_ulps=0, seed=1)
    assert (report.verdict, report.counterexample, report.conventions) == ("correct", None, ())
    assert report.worst_ulps <= 0.5
    assert set(report.regions) >= {region.name for region in quantity.regions}


@pytest.mark.parametrize("name", ["kt", "independence_test", "markov_complexity", "least_squares"])
def test_a_library_function_names_its_quantity_and_passes(name):
    function = verify.find(name).reference
    assert check(function, function, max_size=100).quantity.name == name
    assert check(function, function, max_size=100)


@pytest.mark.parametrize("quantity", verify.all_quantities(), ids=lambda quantity: quantity.name)
def test_a_function_correctly_rounded_to_binary32_passes(quantity):
    function = rounded(quantity, "binary32")
    most = None if quantity.name == "nml_sum" else 40  # The large sums overflow.
    assert check(function, quantity, format="binary32", max_ulps=0, max_size=most, seed=2)


def test_conventions_are_recognised_between_failures():
    def binary(counts):
        zeros, ones = counts
        return field.lgamma_laplace([zeros, ones]) * field.LN2

    report = check(binary, "laplace")
    assert (report.verdict, report.conventions, report.trigger) == ("wrong", ("nats",), "m >= 3")


def test_binary32():
    function = rounded(verify.find("laplace"), "binary32")
    assert 0.4 < check(function, "laplace", format="binary32").worst_ulps <= 0.5
    assert check(function, "laplace").verdict == "inaccurate"


def test_the_error_is_measured_from_the_exact_value_and_the_bound_is_inclusive():
    def off_by(ulps):
        return lambda n: gamma(n) + ulps * math.ulp(gamma(n))

    assert check(off_by(4), "elias_gamma").worst_ulps == 4
    assert check(off_by(4), "elias_gamma").verdict == "correct"
    assert check(off_by(5), "elias_gamma").verdict == "inaccurate"
    assert check(off_by(5), "elias_gamma", max_ulps=5).verdict == "correct"
    [trial] = check_results([(([3, 7],), 10.366322214245816)], "laplace").trials
    with mpmath.workdps(60):
        error = abs(mpmath.log(1320, 2) - 10.366322214245816)
        assert math.nextafter(trial.absolute, 0) < error <= trial.absolute
    assert trial.ulps == trial.absolute * 2**49


def test_relative_and_absolute_tolerances():
    assert check(lambda n: gamma(n) * Fraction("1.001"), "elias_gamma", rel_tol="0.001")
    assert not check(lambda n: gamma(n) * Fraction("1.001"), "elias_gamma", rel_tol="0.00099")
    assert check(lambda n: gamma(n) + 0.25, "elias_gamma", abs_tol=0.25)
    assert not check(lambda n: gamma(n) + 0.25, "elias_gamma", abs_tol=0.24)


def test_a_convention_that_misses_one_input_does_not_pass():
    def almost(n):
        return gamma(n) if n == 7 else gamma(n + 1)

    report = check(almost, "elias_gamma")
    assert (report.verdict, report.conventions) == ("wrong", ("codes n + 1",))
    assert (report.trigger, report.residual) == ("n == 7", -2)


def test_a_mistake_that_misses_one_hard_input_is_not_named():
    report = check(lambda n: field.iterations(n) + (n == 2**40), "universal_length")
    assert (report.verdict, report.mistake) == ("wrong", None)


def test_variants_that_cancel_each_other_explain_nothing():
    report = check(lambda counts: 0, "nml", max_size=20)
    assert (report.verdict, report.conventions, report.mistake) == ("wrong", (), None)


def test_failures_alone_fit_no_mistake():
    report = check_results([(([[4, 0], [1, 3]],), None)], "g_statistic")
    assert (report.verdict, report.mistake) == ("wrong", None)


def test_noise_earns_no_convention():
    report = check(lambda n: np.float32(field.universal(n, field.C)), "universal_length")
    assert (report.verdict, report.conventions) == ("inaccurate", ())


def test_a_declared_convention_that_is_not_followed_fails():
    report = check(gamma, "elias_gamma", conventions=["nats"])
    assert (report.verdict, report.conventions) == ("convention", ())
    assert 'does not follow "nats"' in report.explanation


def test_the_counterexample_is_shrunk_past_every_drawn_input():
    report = check(lambda counts: laplace(counts) + (min(counts) >= 13), "laplace")
    assert (report.verdict, report.counterexample.arguments) == ("wrong", ([13, 13],))


@pytest.mark.parametrize(
    ("name", "f"),
    [
        ("laplace", lambda counts: field.lgamma_laplace(counts)),
        ("universal_length", lambda n: field.universal(n)),
        ("bayes", lambda *arguments: field.predict(*arguments, "static")),
        ("select", lambda models, weights, history: 0),
        ("fair_coin_test.accepts_null", lambda counts: True),
        ("least_squares", lambda y, regressors: [0.0]),
    ],
)
def test_the_line_to_paste_fails_for_the_function_and_passes_for_a_right_one(name, f):
    line = str(check(f, name, max_size=30).counterexample)
    exec(line, {"f": rounded(verify.find(name)), "Fraction": Fraction})
    with pytest.raises(AssertionError):
        exec(line, {"f": f, "Fraction": Fraction})


def test_nothing_outside_a_narrowed_domain_is_asked():
    asked = []

    def function(counts):
        asked.append(counts)
        return 0.5

    report = check(function, "kt", where=lambda counts: len(counts) == 3, max_size=500)
    assert len(report.regions["ordinary"]) and len(asked) > 30
    assert all(len(counts) == 3 and sum(counts) <= 500 for counts in asked)
    assert list(check(laplace, "laplace", regions=["tiny"]).regions) == ["ordinary", "tiny"]


@pytest.mark.parametrize(("most", "verdict"), [(2**60, "correct"), (70, "inaccurate")])
def test_a_late_further_input_is_spared_unless_a_larger_one_is_quick(most, verdict):
    main = {case.arguments[0] for case in verify.find("elias_gamma").cases() if not case.further}

    def function(n):
        if 68 <= n <= most and n not in main:
            raise running.Late
        return gamma(n)

    assert check(function, "elias_gamma").verdict == verdict


def test_assert_correct_prints_the_whole_report():
    with pytest.raises(AssertionError) as caught:
        assert_correct(field.lgamma_laplace, "laplace")
    lines = str(caught.value).splitlines()
    assert lines[0] == "laplace: inaccurate"
    assert any(line.startswith("lopsided") for line in lines)
    assert lines[-1].startswith("assert ") and "lgamma_laplace([" in lines[-1]


def test_a_users_own_quantity(monkeypatch):
    monkeypatch.setattr(verify.quantities, "_TABLE", {})
    pair = Quantity(
        "pair",
        lambda a, b: elias_gamma(a) + elias_gamma(b),
        {"a": int, "b": int},
        [Region("ordinary", "the formula", lambda s, size: s.integers(1, size, 2), [99] * 20)],
        conventions=[*verify.LENGTH_CONVENTIONS, Variant("flag", "one more bit", {"extra": 1})],
        formula=lambda a, b, extra: gamma(a) + gamma(b) + extra,
    )
    verify.register(pair)
    report = check(lambda a, b: -gamma(a) - gamma(b) - 1, "pair")
    assert report.conventions == ("log-probability", "flag")
    assert report.counterexample.arguments == (1, 1)
    unsought = [trial for trial in report.trials if trial.region != "search"]
    assert verify.vectors("pair", "lines", conventions="flag").count("\t") == len(unsought)
    with pytest.raises(InvalidInput, match="exists"):
        verify.register(Quantity("pair", min, {"a": int}, pair.regions))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: check(gamma, "laplase"), "Choose from: log_star"),
        (lambda: check("elias_gamma", "elias_gamma"), "cannot be called"),
        (lambda: check(lambda a, b: 0, "laplace"), r"called as laplace\(counts\)"),
        (lambda: check(gamma, "elias_gamma", conventions="KT"), "It has: nats"),
        (lambda: check(gamma, "log_star", conventions="constant 2.865, Elias delta"), "exclude"),
        (lambda: check(gamma, "elias_gamma", regions=["huge"]), "Choose from: ordinary"),
        (lambda: check(gamma, "elias_gamma", where=lambda n: False), "No input"),
        (lambda: check(gamma, "elias_gamma", max_ulps=-1), "max_ulps"),
        (lambda: check(gamma, "elias_gamma", rel_tol=math.nan), "rel_tol"),
        (lambda: check(gamma, "elias_gamma", format="float"), "binary32"),
        (lambda: check(gamma, "elias_gamma", accept="anything"), "Choose from: rounding"),
        (lambda: check(lambda n: 1 / 0, "elias_gamma"), "raises on every input"),
        (lambda: check(lambda k, n: log_binomial(n, k), "log_binomial"), r"order \(k, n\)"),
        (lambda: check(lambda k, n: recipes.log_binomial(n, k), "log_binomial"), "order"),
        (lambda: check(lambda a, c: -recipes.dirichlet(c, a), "dirichlet"), r"\(alpha, counts\)"),
        (lambda: check_results([(([3, -7],), 1.0)] * 99, "kt"), "no reference"),
        (lambda: check(gamma, "elias_gamma", timeout=0), "timeout"),
        (lambda: check(gamma, "elias_gamma", inputs=[5]), "not a tuple"),
        (lambda: check(gamma, "elias_gamma", inputs=[(0,)]), "no reference"),
        (lambda: check_results([], "elias_gamma"), "no results"),
        (lambda: check_results([((1,), 1), ((1,), 2)], "elias_gamma"), "two different"),
        (lambda: Quantity("q", min, {}, [Region("easy", "all")]), "must be 'ordinary'"),
        (lambda: Region("=1+1", "all"), "must start with"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()


def test_a_function_for_two_symbols_is_told_how_to_narrow_the_domain():
    def binary(counts):
        return float(exactmdl.laplace(counts[:2]).nats)

    report = verify.check(binary, "laplace")
    assert report.verdict == "wrong"
    assert 'two counts alone the verdict is "convention"' in report.explanation
    narrowed = verify.check(binary, "laplace", where=lambda counts, *rest: len(counts) == 2)
    assert narrowed.verdict == "convention"
    assert "two counts" not in verify.check(lambda counts: 1.0, "laplace").explanation
