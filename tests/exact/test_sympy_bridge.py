import pickle
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from sympy import Rational

import exactmdl as mdl
from exactmdl import InvalidInput, Real
from exactmdl.codes import nml_sum
from exactmdl.exact import INFINITY, LOG_PI, exp, log, log_gamma, pi, sqrt
from tests.exact.samples import SAMPLES
from tests.oracle import second_opinion

LONG = 10**5000 + 1


@pytest.mark.parametrize(
    ("expression", "formula"),
    [
        (1 / sympy.pi**2, lambda mp: 1 / mp.pi**2),
        (sympy.log(2 * sympy.pi * sympy.E, 2), lambda mp: mp.log(2 * mp.pi * mp.e, 2)),
        (sympy.GoldenRatio ** sympy.sqrt(2), lambda mp: mp.phi ** mp.sqrt(2)),
        (sympy.gamma(Rational(-1, 3)), lambda mp: mp.gamma(-mp.one / 3)),
        (sympy.gamma(-sympy.pi), lambda mp: mp.gamma(-mp.pi)),
        (sympy.loggamma(sympy.sqrt(2)), lambda mp: mp.loggamma(mp.sqrt(2))),
        (
            sympy.factorial(10**15, evaluate=False) ** Rational(1, 2**40),
            lambda mp: mp.fac(10**15) ** 2**-40,
        ),
        (sympy.binomial(sympy.pi, sympy.E), lambda mp: mp.binomial(mp.pi, mp.e)),
        (sympy.beta(Rational(1, 3), sympy.pi), lambda mp: mp.beta(mp.one / 3, mp.pi)),
        (sympy.beta(sympy.pi, evaluate=False), lambda mp: mp.beta(mp.pi, mp.pi)),
        (sympy.log(1 + Rational(1, 2**200)), lambda mp: mp.log1p(mp.mpf(2) ** -200)),
    ],
    ids=range(11),
)
def test_a_closed_constant_gets_its_digits(expression, formula):
    assert Real(expression).to_decimal(40) == second_opinion(formula)


@pytest.mark.parametrize("function", [sympy.binomial, sympy.rf, sympy.ff])
def test_unevaluated_products_agree_with_evaluated_ones(function):
    for n in [*range(-3, 4), Rational(-5, 2), Rational(1, 3)]:
        for k in range(-2 if function is sympy.binomial else 0, 5):
            assert Real(function(n, k, evaluate=False)) == function(n, k), (n, k)


@pytest.mark.parametrize(
    "expression",
    [
        sympy.Symbol("x") + 1,
        sympy.sqrt(-2),
        sympy.sin(1),
        sympy.log(2) * 0.1,
        sympy.nan,
        sympy.zoo,
        sympy.Integer(-8) ** Rational(1, 3),
        sympy.gamma(-2, evaluate=False),
        sympy.log(-2, evaluate=False),
    ],
)
def test_what_has_no_exact_real_value_is_refused(expression):
    with pytest.raises(InvalidInput):
        Real(expression)


@pytest.mark.parametrize(
    "x",
    [
        mdl.laplace([10**18, 10**17]).bits,
        mdl.kt([300, 500]).nats,
        mdl.universal_length(17).bits,
        mdl.nml([3, 4]).bits,
        mdl.nml([10**9, 4]).bits,
        mdl.laplace([3, 9]) / mdl.kt([3, 9]),
        exp(-mdl.laplace([10**9, 10**9]).nats),
        sqrt(2) * log(3) / log(log(5)) + exp(sqrt(log(7))) - LOG_PI,
        sqrt(pi) / exp(1) + log_gamma(pi),
        log(LONG) / LONG - sqrt(LONG),
        mdl.kt([LONG, 3]).bits,
        Real(Fraction(1, LONG)),
        -INFINITY,
    ],
)
def test_a_value_prints_in_sympy_and_comes_back(x):
    expression = sympy.sympify(x)
    assert Real(expression) == x == expression
    assert str(expression) and sympy.latex(expression)


def test_an_expression_too_deep_to_read_is_refused():
    expression = sympy.pi
    for _ in range(2000):
        expression = sympy.Add(expression, 1, evaluate=False)
    with pytest.raises(mdl.TooLarge):
        Real(expression)


def test_forms_are_the_ones_that_sympy_would_write():
    assert sympy.sympify(1 / pi**2) == 1 / sympy.pi**2
    assert sympy.sympify(log(10**30 + 1)) - sympy.log(10**30 + 1) == 0
    assert str(sympy.sympify(log(LONG))) == f"log({Decimal(LONG)})"


def test_constants_are_equal_only_if_their_values_are():
    small, large = (sympy.sympify(nml_sum(2**k, 2)) for k in (10, 71))  # The sizes hash alike.
    assert small != large == sympy.sympify(nml_sum(2**71, 2))
    assert pickle.loads(pickle.dumps(small)) == small
    assert (int(sympy.N(small)), int(sympy.N(large))) == (40, 60901050587)
    assert (nml_sum(1000, 3) / nml_sum(2000, 3)).latex().startswith(r"\frac{C}{C_{2}}")
    assert str(small / large) == "C/C_2"


@pytest.mark.parametrize("module", ["math", "numpy", "mpmath"])
@pytest.mark.parametrize(
    "x", [mdl.universal_length(17).bits, mdl.nml([1000, 3]).bits, log(LONG), log_gamma(10**6)]
)
def test_lambdify_gives_the_value(x, module):
    value = sympy.lambdify([], sympy.sympify(x), module)()
    assert f"{float(value):.9g}" == f"{x:.9g}"


def decimal_digits(number):
    return second_opinion(lambda mp: mp.mpf(str(number)), 30)


@pytest.mark.parametrize("value", SAMPLES)
def test_sympy_forms_are_small_and_have_the_same_value(value):
    form = sympy.sympify(value, strict=True)
    assert len(str(form)) < 400
    assert not form.atoms(sympy.Float)
    assert decimal_digits(form.evalf(80)) == value.to_decimal(30)
    assert value._repr_latex_().startswith("$")


def test_sympy_sees_factorials_rationals_and_infinity():
    assert sympy.sympify(mdl.laplace([10**18, 10**18]).nats).has(sympy.factorial)
    assert sympy.sympify(mdl.laplace([0, 7]).bits) == 3
    assert sympy.simplify(sympy.sympify(mdl.laplace([3, 7]).nats) - sympy.log(1320)) == 0
    assert sympy.sympify(-INFINITY) == -sympy.oo


def test_a_long_sum_inside_a_logarithm_stays_unwritten():
    length = mdl.nml([10**6, 3])
    assert r"\ln{\left(C \right)}" in length._repr_latex_()
    assert len(str(sympy.sympify(length.bits))) < 200
