"""A formula of one's own: its kinds and its verdicts."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from exactmdl import InvalidInput, codes, verify
from exactmdl.exact import exp, log, log2
from exactmdl.verify import Counts, Float, Integer, Sequence, check
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.formulas import EXAMPLES, HYPERGEOMETRIC, LOG_BETA, MDLP_CUT
from tests.verify.test_misbehaving import survives

pytestmark = pytest.mark.usefixtures("small_budgets")
PAIR = {"n": Integer(0, 10**9), "k": Integer(0, 10**9)}


@pytest.mark.parametrize("name", EXAMPLES)
def test_right_textbook_and_faulty_code_get_their_verdicts(name):
    example = EXAMPLES[name]
    options = example.options | ({"max_size": 350} if "plug-in" in name else {})
    assert check(example.right, example.reference, **options).verdict == "correct"
    textbook = check(example.textbook, example.reference, **options)
    assert textbook.verdict == "inaccurate"
    assert all(trial.absolute <= trial.envelope for trial in textbook.trials if not trial.passed)
    assert check(example.faulty, example.reference, accept="rounding", **options).verdict == "wrong"


def test_a_function_that_always_returns_42_is_wrong():
    report = check(lambda a, b: 42, LOG_BETA.reference, **LOG_BETA.options)
    assert (report.verdict, report.refused) == ("wrong", 0)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Integer(3, 1), "Put low first"),
        (lambda: Integer(0.2, 0.8), "has no values"),
        (lambda: Float(0, math.inf), "must be finite"),
        (lambda: Float(0, 1e308), "must lie within"),
        (lambda: Sequence(2), "an Integer or a Float"),
        (lambda: check(abs, abs, arguments={"n": int}), "The kind of n"),
        (lambda: check(abs, abs, arguments={}), "must be a dict"),
        (lambda: check(abs, abs, arguments={"exact": Counts()}), "cannot be called 'exact'"),
        (lambda: check(abs, abs), "give the kinds of its arguments"),
        (lambda: check(abs, "kt", arguments=PAIR), "has its arguments already"),
        (lambda: check(max, lambda k, n: 1, arguments=PAIR), r"takes \(k, n\), but"),
        (lambda: check(max, max, arguments=PAIR, where=lambda n: True), "where takes"),
        (lambda: check(max, max, arguments=PAIR, where=lambda n, k: n < 0), "accepts none"),
        (lambda: verify.vectors(abs, "csv", arguments={"hex": Integer(1, 2)}), "Rename"),
        (lambda: verify.sweep(sum, sum, arguments={"c": Counts()}), "give a max_size"),
    ],
)
def test_a_bad_description_is_refused(make, words):
    with pytest.raises(InvalidInput, match=words):
        make()


@pytest.mark.parametrize(
    ("function", "reference", "conventions"),
    [
        (math.log, log2, ("nats",)),
        (math.log2, log, ("bits",)),
        (lambda n: -math.log2(n), log, ("bits", "log-probability")),
        (lambda n: -math.log(n), lambda n: codes.log_binomial(n, 1), ("nats", "log-probability")),
    ],
)
def test_sign_and_unit_are_tried_unasked(function, reference, conventions):
    report = check(function, reference, arguments={"n": Integer(1, 10**6)})
    assert (report.verdict, report.conventions) == ("convention", conventions)


def test_the_size_is_the_greatest_argument():
    quantity = verify.formula(max, {"v": Integer(0, 10**9), "e": Integer(0, 10**9)})
    assert quantity.size(3, 50) == quantity.size(50, 3) == 50
    assert max(max(t.arguments) for t in check(max, quantity, max_size=777).trials) <= 777


@pytest.mark.parametrize("second", [Counts(), Sequence()], ids=str)
def test_max_size_limits_every_list(second):
    arguments = {"first": Counts(), "second": second}
    report = check(lambda a, b: 1, lambda a, b: 1, arguments=arguments, max_size=500)
    size = len if isinstance(second, Sequence) else sum
    assert 100 < max(size(trial.arguments[1]) for trial in report.trials) <= 500


def test_where_may_leave_no_small_input():
    report = check(math.log, log, arguments={"n": Integer(0, 10**7)}, where=lambda n: n > 150_000)
    assert report.verdict == "correct"
    assert report.reach["n"][0] > 150_000


def test_binary32_code_gets_floats_of_that_format():
    def rounded_log(x):
        assert float(np.float32(x)) == x
        return np.float32(math.log(x))

    assert check(rounded_log, log, arguments={"x": Float(1e-60, 1e60)}, format="binary32")


def test_a_slip_that_falls_with_n_is_no_asymptotic_formula_where_all_terms_do():
    report = check(MDLP_CUT.faulty, MDLP_CUT.reference, **MDLP_CUT.options)
    assert (report.verdict, report.cause) == ("wrong", None)


def test_a_decision_may_be_flipped_by_rounding_but_not_by_its_rule():
    def reference(table):
        return MDLP_CUT.reference(table) > 0

    near_tie = [[9208543671595692, 18417087343191385, 0], [0, 1, 1]]
    options = MDLP_CUT.options | {"inputs": [(near_tie,)], "regions": "ordinary"}
    report = check(lambda table: MDLP_CUT.textbook(table) > 0, reference, **options)
    assert (report.verdict, report.cause) == ("inaccurate", "rounding")
    arguments = {"n": Integer(1, 1000), "k": Integer(0, 1000)}
    report = check(
        lambda n, k: k / n >= 0.5, lambda n, k: Fraction(k, n) > 0.5, arguments=arguments
    )
    assert report.verdict == "wrong"


def test_binomials_that_overflow_and_probabilities_that_underflow_are_inaccurate():
    special = pytest.importorskip("scipy.special")

    def mass(N, m, n, k):
        return special.comb(m, k) * special.comb(N - m, n - k) / special.comb(N, n)

    report = check(mass, HYPERGEOMETRIC.reference, **HYPERGEOMETRIC.options)
    assert (report.verdict, report.cause) == ("inaccurate", "overflow")
    report = check(lambda a, b: math.log(special.beta(a, b)), "log_beta")
    assert (report.verdict, report.cause) == ("inaccurate", "underflow")


def tail(n, k, p):
    return sum(math.comb(n, i) * p**i * (1 - p) ** (n - i) for i in range(k, n + 1))


def gaussian(xs, log=math.log, one_pass=False):
    mean = sum(xs) / len(xs)
    squares = sum(x * x for x in xs) - len(xs) * mean**2
    return len(xs) * log((squares if one_pass else sum((x - mean) ** 2 for x in xs)) / len(xs))


@pytest.mark.parametrize(
    ("function", "reference", "options", "cause"),
    [
        (
            lambda n, k, p: 1 - tail(n, n - k + 1, 1 - p),
            tail,
            {
                "arguments": {"n": Integer(1, 30), "k": Integer(0, 30), "p": Float(0.001, 0.999)},
                "where": lambda n, k, p: k <= n,
            },
            "cancellation",
        ),
        (
            lambda z: 1 - math.erf(z),
            mpmath.erfc,
            {"arguments": {"z": Float(-8, 8)}},
            "cancellation",
        ),
        (
            lambda xs: math.log(sum(map(math.exp, xs))),
            lambda xs: log(sum(map(exp, xs))),
            {"arguments": {"xs": Sequence(Float(-1000, 1000))}, "where": len, "max_size": 9},
            None,
        ),
        (
            lambda a, b: math.log(math.exp(a) + math.exp(b)),
            lambda a, b: mpmath.log(mpmath.exp(a) + mpmath.exp(b)),
            {"arguments": {"a": Float(1, 1000), "b": Float(1, 1000)}},
            "overflow",
        ),
        (
            lambda xs: gaussian(xs, one_pass=True),
            lambda xs: gaussian(xs, log),
            {
                "arguments": {"xs": Sequence(Float(-100, 100))},
                "where": lambda xs: len(set(xs)) > 1,
                "max_size": 60,
                "inputs": [([99.0, 99 + 10.0**-k, 99 - 10.0**-k],) for k in range(1, 8)],
            },
            "cancellation",
        ),
    ],
)
def test_textbook_code_by_another_route_is_inaccurate(function, reference, options, cause):
    report = check(function, reference, **options)
    assert report.verdict == "inaccurate"
    assert cause in (None, report.cause)


def test_a_decision_that_raises_is_wrong():
    report = check(
        lambda c: c[0] > c[1] + 0 * c[2], lambda c: c[0] > c[1], arguments={"c": Counts()}
    )
    assert (report.verdict, report.cause) == ("wrong", None)


def test_a_pole_that_raises_is_named():
    report = check(lambda p: -math.log1p(-p), lambda p: -log(1 - p), arguments={"p": Float(0, 1)})
    assert (report.verdict, report.trigger) == ("wrong", "p == 1.0")
    assert "leave the input out with where" in report.explanation


@pytest.mark.parametrize("name", ["hypergeometric mass", "graph", "code table"])
def test_a_mutated_function_gets_a_report(name):
    survives(verify.formula(EXAMPLES[name].reference, **EXAMPLES[name].options), 0, max_size=40)
