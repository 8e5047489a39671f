"""Numbers put into an expression give the exact value."""

import inspect
import math
import pickle
from collections import Counter
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, factorial, gamma, log, pi

from exactmdl import InvalidInput, Real, TooLarge, codes, symbolic
from exactmdl.codes import formulas
from exactmdl.exact import exp
from tests.codes import takes_weights

n, n0, n1, a = sympy.symbols("n n0 n1 a")
SHAPES = {
    "counts": (2,),
    "weights": (3,),
    "values": (3,),
    "p": (3,),
    "q": (3,),
    "table": (2, 2),
    "tables": (2, 2, 2),
    "alpha": (2,),
}


@pytest.mark.parametrize("form", formulas.ALL)
@settings(max_examples=5)
@given(data=st.data())
def test_numbers_put_in_give_the_exact_value(form, data):
    in_symbols, in_numbers, values = [], [], {}
    assumed = data.draw(st.sampled_from([{}, {"positive": True}, {"nonnegative": True}]))
    for name in inspect.signature(form).parameters:
        names = sympy.symarray(name, SHAPES.get(name, ()), **assumed)
        numbers = {
            "alpha": st.fractions("1/4", 3, max_denominator=4),
            "sample_size": st.fractions("1/4", 3, max_denominator=4),
            "n": st.integers(6, 9),
        }.get(name, st.sampled_from([0, 0, 1, 2, 6]))
        values |= {symbol: Rational(data.draw(numbers)) for symbol in names.flat}
        if takes_weights(form) or name == "values":
            values[names.flat[0]] += Rational(1, 3)
        in_symbols.append(names.tolist())
        in_numbers.append(np.vectorize(values.get, otypes=[object])(names).tolist())
    ours = pickle.loads(pickle.dumps(getattr(symbolic, form.__name__)(*in_symbols)))
    values = data.draw(st.permutations(list(values.items())))  # They go in one at a time.
    exact = getattr(codes, form.__name__)(*in_numbers)
    if form in formulas.TESTS:
        assert bool(ours.accepts_null.subs(values)) == exact.accepts_null
        assert Real(ours.null.nats.subs(values)) == exact.null.nats
        ours, exact = ours.statistic, exact.statistic
    if form in formulas.STATISTICS:
        assert Real(ours.subs(values)) == exact
    else:
        assert Real(ours.nats.subs(values)) == exact.nats
        assert Real(ours.bits.subs(values)) == exact.bits
        assert Real(ours.probability.subs(values)).to_decimal(30) == exp(-exact.nats).to_decimal(30)


def test_they_look_as_the_papers_print_them():
    half = Rational(1, 2)
    assert symbolic.laplace([n0, n1]).probability == factorial(n0) * factorial(n1) / factorial(
        n0 + n1 + 1
    )
    assert symbolic.kt([n0, n1]).probability == gamma(n0 + half) * gamma(n1 + half) / (
        pi * factorial(n0 + n1)
    )
    assert symbolic.maximum_likelihood([n0, n1]).probability == n0**n0 * n1**n1 / (n0 + n1) ** (
        n0 + n1
    )
    assert symbolic.fair_coin_test([n0, n1]).null.bits == n0 + n1
    assert symbolic.dirichlet([n, 0], a).probability == gamma(2 * a) * gamma(a + n) / (
        gamma(a) * gamma(2 * a + n)
    )


@pytest.mark.parametrize("k", [1, 2, 3, 4, 5, 16, 17, 65536, 65537, 10**30])
def test_the_universal_code(k):
    assert Real(symbolic.log_star(n).subs(n, k)).to_decimal(40) == codes.log_star(k).to_decimal(40)
    ours = Real(symbolic.universal_length(n).bits.subs(n, k))
    assert ours.to_decimal(40) == codes.universal_length(k).bits.to_decimal(40)


@pytest.mark.parametrize("name", ["elias_gamma", "elias_delta", "elias_omega"])
def test_the_codes_of_elias(name):
    length = getattr(symbolic, name)(n)
    for k in 1, 2, 3, 4, 15, 16, 2**49 - 1, 2**49, 2**65536:
        assert Real(length.bits.subs(n, k)) == getattr(codes, name)(k).bits
    assert sympy.lambdify(n, length.bits)(2**49 - 1) == getattr(codes, name)(2**49 - 1).bits


@pytest.mark.parametrize("name", ["laplace", "kt", "nml", "entropy"])
def test_large_counts_and_zeros_go_in_afterwards(name):
    bits, exact = getattr(symbolic, name)([n0, n1]).bits, getattr(codes, name)
    assert Real(bits.subs({n0: 10**18, n1: 3})) == exact([10**18, 3]).bits
    # Float code is not exact, but it neither overflows nor gives NaN.
    floats = sympy.lambdify([n0, n1], bits)(np.array([0, 300]), 700)
    assert [f"{x:.6f}" for x in floats] == [f"{exact([k, 700]).bits:.6f}" for k in (0, 300)]
    with mpmath.workdps(60):
        fine = sympy.lambdify([n0, n1], bits, "mpmath")(mpmath.mpf(300), mpmath.mpf(700))
    assert f"{Real(fine):.40f}" == f"{exact([300, 700]).bits:.40f}"


def test_sympy_sees_the_plain_formulas():
    p, q = sympy.symbols("p q", positive=True)
    h, length = symbolic.entropy([a, 1 - a]).nats, symbolic.laplace([p, q])
    assert h.diff(a) == log(1 - a) - log(a)
    assert sympy.limit(h, a, 0) == 0 == h.simplify().subs(a, 0) == h.expand().subs(a, 1)
    assert sympy.limit(symbolic.laplace([p, p]).bits / p, p, sympy.oo) == 2
    assert sympy.simplify(length.nats + log(length.probability)) == 0
    assert sympy.latex(h) == sympy.latex(-a * log(a) - (1 - a) * log(1 - a))
    assert "gamma" not in sympy.latex(length.nats)


def test_equal_values_and_numeric_decisions():
    assert Real(symbolic.gaussian_length([n0, n1]).bits.subs({n0: 1, n1: 1})) == -math.inf
    assert symbolic.fair_coin_test([1500, 1400]).accepts_null is sympy.true
    assert symbolic.fair_coin_test([10**18, 3]).accepts_null is sympy.false


def test_huge_numbers_are_not_multiplied_out():
    counts = [10**18, 3]
    for name in "laplace", "kt", "nml":
        assert Real(getattr(symbolic, name)(counts).nats) == getattr(codes, name)(counts).nats
    with pytest.raises(TooLarge):
        symbolic.maximum_likelihood(counts).probability  # noqa: B018


def test_labels_and_matrices():
    assert symbolic.kt(Counter(b=n), alphabet="ab") == symbolic.kt([0, n])
    assert symbolic.dirichlet({"b": n}, {"a": 2, "b": a}) == symbolic.dirichlet([0, n], [2, a])
    table = [[n0, 1], [2, n1]]
    assert symbolic.g_statistic(sympy.Matrix(table)) == symbolic.g_statistic(table)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: symbolic.laplace(["n0", 1]), "not a number"),
        (lambda: symbolic.laplace([n, -1]), "at least 0"),
        (lambda: symbolic.laplace([n, Fraction(1, 2)]), "whole"),
        (lambda: symbolic.laplace([n / 2.0, 1]), "float"),
        (lambda: symbolic.laplace([sympy.Symbol("x", negative=True), 1]), "nonnegative"),
        (lambda: symbolic.dirichlet([n, 1], 0.1), "float"),
        (lambda: symbolic.log_binomial(n, n + 1), "at most"),
        (lambda: symbolic.entropy([0, 0]), "All weights are 0"),
        (lambda: symbolic.fair_coin_test([n, 1, 2]), "two counts"),
        (lambda: codes.laplace([n, 1]), "rational number"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(InvalidInput, match=cause):
        call()


@pytest.mark.parametrize("order", ["printed", 0, 1, 4])
@pytest.mark.parametrize("numbers", [(1, 1), (3, 7), (40, 1)])
def test_expansions_are_those_of_the_exact_functions(order, numbers):
    values = dict(zip((n0, n1), numbers, strict=True))
    cases = [("laplace_expansion", [n0, n1]), ("fair_coin_expansion", [n0, 0])]
    cases += [("independence_expansion", [[n0, 2], [0, n1]])]
    cases += [("kt_expansion", [n0, 0, n1]), ("stirling", n1)] * (order != "printed")
    for name, counts in cases:
        value, bound = getattr(symbolic, name)(counts, order)
        given = np.vectorize(lambda x: values.get(x, x), otypes=[object])(counts).tolist()
        exact = getattr(codes, name)(given, order)
        assert Real(value.subs(values)) == exact.value.nats
        assert abs(exact.error.nats) <= Real(bound.subs(values))


@pytest.mark.parametrize("m", [1, 2, 3, 4, 7])
@pytest.mark.parametrize("order", [0, 1, 2, 5])
def test_the_expansion_of_the_nml_sum_holds_its_bound(m, order):
    value, bound = symbolic.nml_sum_expansion(n, m, order)
    for k in 1, 2, 30, 900:
        error = codes.nml_sum(k, m).as_fraction() - Real(value.subs(n, k))
        assert abs(error) <= Real(bound.subs(n, k))
    # The bound is of the order of the first omitted term.
    growth = 2 * Fraction(10) ** (m - 2 - order)
    assert Real(bound.subs(n, 10**22)) <= growth * Real(bound.subs(n, 10**20))


def test_the_nml_sum_has_szpankowskis_first_terms():
    x = sympy.Symbol("x", positive=True)
    for m in 2, 3, 6:
        leading = sympy.sqrt(pi) * (x / 2) ** Rational(m - 1, 2) / gamma(Rational(m, 2))
        second = (
            sympy.sqrt(2)
            * m
            * gamma(Rational(m, 2))
            / (3 * gamma(Rational(m - 1, 2)) * sympy.sqrt(x))
        )
        assert (symbolic.nml_sum_expansion(x, m, 1).value - leading * (1 + second)).expand() == 0
    assert log(symbolic.nml_sum(x, 1)) == 0


def test_integer_arrays_do_not_wrap():
    x, y, z = sympy.symbols("x y z")
    gaussian = sympy.lambdify([x, y, z], symbolic.gaussian_length([x, y, z]).nats)
    assert f"{gaussian(*np.array([[0], [2 * 10**9], [4 * 10**9]]))[0]:.3f}" == "67.898"

    def of(module, *counts):
        lengths = [getattr(module, name)(list(counts)) for name in ("entropy", "kt", "nml")]
        return sum(lengths, module.fair_coin_test(list(counts)).statistic).bits

    found = sympy.lambdify([x, y], of(symbolic, x, y))(*np.array([[250], [200]], np.uint8))
    assert f"{found[0]:.8f}" == f"{of(codes, 250, 200):.8f}"


def test_log_star_prints_and_runs_in_floats():
    assert "ceiling_log2(n + 1) <= 65536" in str(symbolic.log_star(n + 1))
    assert f"{sympy.lambdify(n, symbolic.log_star(n), 'math')(17.0):.12f}" == "7.172874580989"


def test_a_large_nml_sum_in_mpmath():
    with mpmath.workdps(40):
        found = sympy.lambdify([n0, n1], symbolic.nml([n0, n1]).nats, "mpmath")(65535, 1200)
    assert f"{Real(found):.25f}" == f"{codes.nml([65535, 1200]).nats:.25f}"


def test_lengths_scale_and_compare():
    length, at = symbolic.kt([n0, n1]), {n0: 3, n1: 7}
    scaled = [2 * length, length * "1/3", n0 * length, length / n1, Rational(1, 2) * length]
    exact = [codes.kt([3, 7]) * Real(k) for k in (2, "1/3", 3, "1/7", "1/2")]
    assert [Real(x.nats.subs(at)) for x in scaled] == [x.nats for x in exact]
    assert (length <= 2 * length) == sympy.Le(length.nats, (2 * length).nats)
    with pytest.raises(InvalidInput, match="float"):
        length * 0.1
    with pytest.raises(TypeError, match="unit"):
        _ = length < 1


def test_lambdified_integer_codes_round_nothing():
    gamma_bits = sympy.lambdify([n0, n1], symbolic.elias_gamma(n0 + n1).bits)
    assert [gamma_bits(k, 0) for k in (2**60 - 1, 10**400)] == [119, 2657]
    assert gamma_bits(*np.array([[100, 1], [100, 1]], np.int8)).tolist() == [15, 3]
    assert gamma_bits(np.array([2**60 - 1]), 0).tolist() == [119]
    with pytest.raises(InvalidInput):
        gamma_bits(-5, 0)
    with pytest.raises(InvalidInput):
        sympy.lambdify([n0, n1], symbolic.nml([n0, n1]).bits)(2.5, 3)


def test_log_star_simplifies_and_takes_any_number():
    log_star = symbolic.log_star(n)
    assert log_star.simplify().subs(n, 16).simplify() == 7
    assert f"{float(log_star.subs(n, 1e30)):.6f}" == f"{codes.log_star(10**30):.6f}"
