"""Exact functions, sympy expressions and mpmath functions as references, and their envelopes."""

import cProfile
import math
import sys
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

from exactmdl import InvalidInput, Real, codes, symbolic, verify
from exactmdl.exact import exp, log, log2, log_gamma
from exactmdl.verify import Counts, Float, Integer, check
from exactmdl.verify.references import affordable_size, values
from tests.verify import formulas
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.formulas import GRAPH, HYPERGEOMETRIC

pytestmark = pytest.mark.usefixtures("small_budgets")
N, m, n, k, v, e, x = sympy.symbols("N m n k v e x")
X = {"x": Float(1e-9, 1e9)}


def at(reference, *arguments, **kinds):
    return Real(verify.formula(reference, kinds).reference(*arguments))


def test_a_function_gets_each_float_as_the_number_that_it_stores():
    assert at(lambda x: x * 10, 0.1, **X) == Fraction(0.1) * 10 != 1


@pytest.mark.parametrize(
    ("expression", "argument", "value"),
    [
        (sympy.loggamma(n + sympy.Rational(1, 2)), 10**15, log_gamma(10**15 + Fraction(1, 2))),
        (sympy.log(sympy.binomial(n, 2), 2), 10**12, log2(math.comb(10**12, 2))),
        (0.5 * sympy.log(n), 9, log(3)),
        (sympy.Piecewise((0, sympy.Eq(n, 0)), (n * sympy.log(n), True)), 0, 0),
        (sympy.Sum(1 / k, (k, 1, n)), 4, Fraction(25, 12)),
        (sympy.Product(k + x, (k, 1, 2), (x, 0, n)), 1, 12),
        (sympy.harmonic(n), 4, Fraction(25, 12)),
        (sympy.Symbol("n", positive=True) ** -2, 3, Fraction(1, 9)),
        (symbolic.nml([n, 0]), 2, log2(Fraction(5, 2))),
        (symbolic.entropy([n, 0]), 5, 0),
    ],
    ids=str,
)
def test_an_expression_has_its_exact_value(expression, argument, value):
    assert at(expression, argument, n=Integer(0, 30)) == value


def test_an_expression_may_index_a_list():
    c = sympy.IndexedBase("c")
    assert at(sympy.log(c[0] + 2 * c[1]), [3, 4], c=Counts()) == log(11)
    entries = sympy.Sum(c[k] ** 2, (k, 0, sympy.Symbol("len(c)") - 1))
    assert at(entries, [3, 4, 1], c=Counts()) == 26


def test_an_expression_with_no_exact_value_is_left_to_mpmath():
    quantity = verify.formula(sympy.erf(x), {"x": Float(-3, 3)})
    report = check(math.erf, quantity)
    assert (report.verdict, report.certified) == ("correct", False)


@pytest.mark.parametrize(
    ("reference", "argument", "value"),
    [
        (lambda x: mpmath.log(1 + x), 1e-300, log(1 + Fraction(1e-300))),
        (lambda x: mpmath.log(1 + mpmath.exp(-x)), 700.0, log(1 + exp(-700))),
        (lambda x: mpmath.log(mpmath.mpf(x) * 6) - mpmath.log(x * 2) - mpmath.log(3), 0.3, Real(0)),
        (lambda x: mpmath.loggamma(x + 1) - mpmath.loggamma(x), 1e15, log(10**15)),
        (lambda x: mpmath.pi, 1.0, Real(sympy.pi)),
    ],
)
def test_the_precision_of_mpmath_is_raised_until_the_digits_stand(reference, argument, value):
    before = mpmath.mp.prec
    assert f"{at(reference, argument, **X):.45e}" == f"{value:.45e}"
    assert mpmath.mp.prec == before


def test_a_report_says_that_mpmath_is_not_certified():
    def rounded(x):
        return float(log_gamma(Fraction(x)))

    report = check(rounded, mpmath.loggamma, arguments=X, max_ulps=0)
    assert (report.verdict, report.certified) == ("correct", False)
    assert "not certified" in report.explanation
    assert "not certified" not in str(check(rounded, sympy.loggamma(x), arguments=X))
    swept = verify.sweep(math.log, mpmath.log, arguments={"n": Integer(1, 50)})
    assert "not certified" in str(swept)
    assert "proves" not in str(swept)
    with pytest.raises(InvalidInput, match="gives only 50"):
        verify.vectors(mpmath.loggamma, arguments=X, digits=60)


def test_a_reference_may_set_a_high_precision_of_its_own_but_not_a_low_one():
    def at_digits(digits):
        def reference(x):
            with mpmath.workdps(digits):
                return mpmath.log(x)

        return reference

    report = check(math.log, at_digits(40), arguments=X)
    assert "own precision, of 40 digits" in report.explanation
    with pytest.raises(InvalidInput, match="precision to 53 bits"):
        check(math.log, at_digits(15), arguments=X)


@pytest.mark.parametrize(
    "reference",
    [
        math.log,
        lambda n: np.log(float(n)),
        lambda n: Decimal(n).ln(),
        lambda n: [log(n), n / 3],
        lambda n: log(n) if n < 10**6 else math.log(n),
        lambda n: float(mpmath.log(n)),
        lambda n: log(n) / math.log(2),
        lambda n: log(n) / formulas.LN2,
        lambda n: log(n / 7),
        lambda n: mpmath.log(n / 7),
        lambda n: Fraction(n / 7),
        lambda n: math.ceil(math.log2(n)),
        lambda n: log(n + 0.5),
        lambda n: Fraction(Decimal(n).ln()),
        lambda n: Fraction(str(sympy.log(n).evalf(10))),
    ],
)
def test_a_reference_that_rounds_is_refused_with_the_way_to_make_it_exact(reference):
    with pytest.raises(InvalidInput, match="To make it exact"):
        check(math.log, reference, arguments={"n": Integer(1, 10**18)})


def test_a_quantity_written_out_is_refused_floats_too():
    regions = [verify.Region("ordinary", "the formula", examples=[(2,), (3,)])]
    for reference in math.log, mpmath.log:
        with pytest.raises(InvalidInput, match="returns floats"):
            check(math.log, verify.Quantity("own", reference, {"n": int}, regions))


@pytest.mark.parametrize(
    ("reference", "words"),
    [
        (lambda x: {}["key"], "raised KeyError"),
        (lambda x: None, "returned None"),
        (lambda x: mpmath.log(-x), "returned mpc"),
        (lambda x: np.log(x), "gets each float as a Fraction"),
        (sympy.log(n), "has the symbol 'n'"),
        (x * 0.1, "Write it as a sympy.Rational"),
        ("log(x)", "Choose from"),
    ],
)
def test_a_reference_with_no_ordinary_value_is_the_users_error(reference, words):
    with pytest.raises(InvalidInput, match=words):
        check(math.log, reference, arguments=X)


def test_a_slip_that_leaves_a_reference_a_few_values_is_the_users_error():
    arguments = dict.fromkeys("nk", Integer(0, 100))
    with pytest.raises(InvalidInput, match=r"most of the ordinary inputs.*Take the \.bits"):
        check(max, lambda n, k: codes.log_binomial(n, k) + log2(n + 1), arguments=arguments)
    with pytest.raises(InvalidInput, match=r"most of the ordinary inputs.*ZeroDivisionError"):
        check(max, lambda n, k: 1 // (n + k < 2), arguments=arguments)


def test_inputs_on_which_the_reference_raises_are_counted_and_never_asked():
    def function(n, k):
        assert k <= n
        return float(codes.log_binomial(n, k).bits)

    report = check(function, codes.log_binomial, arguments=dict.fromkeys("nk", Integer(0, 1000)))
    assert report.verdict == "correct"
    assert f"{report.refused:,} that the reference has no value for" in report.explanation
    assert "the reference raised InvalidInput (k is" in report.explanation


def test_a_slow_reference_is_spared_large_inputs_and_the_report_says_so(monkeypatch):
    monkeypatch.setattr(affordable_size, "SLOW", 0.005)
    report = check(
        lambda n: math.lgamma(n + 1),
        lambda n: log(math.factorial(n)),
        arguments={"n": Integer(0, 10**18)},
        accept="rounding",
    )
    assert report.verdict == "correct"
    assert f"too slow for sizes above {report.reach['n'][1]:,}" in report.explanation


def test_a_value_too_large_to_have_an_ulp_is_left_out():
    report = check(lambda z: 1.0, lambda z: exp(z), arguments={"z": Integer(0, 10**30)})
    assert report.verdict == "wrong"
    assert report.reach["z"][1] <= 10**6
    assert report.refused


def test_a_reference_that_hangs_is_interrupted(monkeypatch):
    def reference(n):
        while n > 500:
            pass
        return n

    monkeypatch.setattr(values, "LONGEST_WAIT", 0.5)
    report = check(abs, reference, arguments={"n": Integer(0, 10**6)})
    assert report.reach["n"][1] <= 500
    assert report.refused
    assert "takes more than 0.5 s" in report.explanation


def test_a_profiler_goes_on_after_a_reference_has_been_watched():
    with cProfile.Profile() as profiler:
        verify.formula(lambda x: log(x), X)
        assert sys.getprofile() is profiler


def pairs(v):
    return v * (v - 1) // 2


@pytest.mark.parametrize(
    "reference",
    [
        lambda v, e: codes.log_binomial(pairs(v), e).nats,
        lambda v, e: log(math.comb(pairs(v), e)),
        sympy.log(sympy.binomial(v * (v - 1) / 2, e)),
        lambda v, e: mpmath.log(mpmath.binomial(pairs(v), e)),
        lambda v, e: formulas.log_choose(pairs(v), e, mpmath.loggamma),
    ],
)
def test_the_envelope_follows_a_factorial_of_any_number_however_it_is_written(reference):
    arguments = {"v": Integer(2, 10**6), "e": Integer(0, 300)}
    options = GRAPH.options | {"arguments": arguments, "accept": "rounding"}
    assert check(lambda v, e: formulas.log_choose(pairs(v), e), reference, **options)


@pytest.mark.parametrize(
    "reference",
    [
        sympy.binomial(m, k) * sympy.binomial(N - m, n - k) / sympy.binomial(N, n),
        HYPERGEOMETRIC.precise,
    ],
)
def test_the_envelope_of_a_probability_is_relative(reference):
    def slip(N, m, n, k):
        mass = HYPERGEOMETRIC.textbook(N, m, n, k)
        return mass * (1.001 if mass < 1e-30 else 1)

    options = HYPERGEOMETRIC.options | {"accept": "rounding", "regions": ["large"]}
    assert check(HYPERGEOMETRIC.textbook, reference, **options).verdict == "correct"
    assert check(slip, reference, **options).verdict == "wrong"


@pytest.mark.parametrize(
    ("function", "reference", "kind"),
    [
        (lambda p: 1 - (1 - p) ** 5, lambda p: 1 - (1 - p) ** 5, Float(0, 1)),
        (lambda x: 1 / x - 1 / (x + 1), 1 / x - 1 / (x + 1), Float(1, 1e15)),
        (lambda x: math.log(1 - math.exp(-x)), lambda x: log(1 - exp(-x)), Float(1e-20, 30)),
        (lambda n: math.log(n / (n + 1)), lambda n: log(Fraction(n, n + 1)), Integer(1, 10**18)),
        (
            lambda x: math.sqrt(x + 1) - math.sqrt(x),
            lambda x: (x + 1) ** 0.5 - mpmath.sqrt(x),
            Float(0, 1e18),
        ),
    ],
)
def test_the_same_formula_in_floats_is_inaccurate(function, reference, kind):
    report = check(function, reference, arguments={"x": kind})
    assert (report.verdict, report.cause) == ("inaccurate", "cancellation")


@pytest.mark.parametrize(
    "reference", [lambda n: log2(n), sympy.log(n, 2), lambda n: mpmath.log(n, 2)]
)
def test_a_formula_with_small_terms_gets_a_narrow_envelope(reference):
    def slip(n):
        return math.log2(n) + (1e-9 * math.sin(n) if n > 10**12 else 0)

    report = check(slip, reference, arguments={"n": Integer(1, 10**18)}, accept="rounding")
    assert (report.verdict, report.trigger) == ("wrong", "n >= 1000000000001")
