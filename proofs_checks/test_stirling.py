"""Series: Stirling's, and that of the NML sum"""

from fractions import Fraction
from itertools import product
from math import comb, factorial

import mpmath
import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl import fair_coin_test, independence_test, kt, laplace, prove, symbolic
from exactmdl.codes import (
    count_approximations,
    fair_coin_expansion,
    kt_expansion,
    laplace_expansion,
    nml_sum,
    robbins_bounds,
    stirling,
    table_approximations,
)
from exactmdl.exact import Real, exp, log, log_gamma, read_number
from proofs_checks.cases import (
    counts,
    tables,
)
from proofs_checks.evidence import property_tested, proved

n, h = sympy.symbols("n h", positive=True)


def expand(expression, order):
    """The series in h = 1/n."""
    return sympy.expand_log(expression.subs(n, 1 / h)).series(h, 0, order).removeO().expand()


@proved("Stirling", stirling)
def test_stirling_coefficients():
    """Through order 7, S(n + 1) − S(n) = ln(n + 1), which fixes every term but the constant."""
    series = symbolic.stirling(n, order=7).value
    step = series.subs(n, n + 1) - series - sympy.log(n + 1)
    step = step.subs(sympy.log(n + 1), sympy.log(n) + sympy.log(1 + 1 / n)).expand(log=False)
    assert expand(step, 9) == 0


@proved("Stirling", stirling)
def test_stirling_constant():
    """Its constant is the one that Wallis's limit 4ⁿ n!²/((2n)! √n) → √π needs."""
    formula = symbolic.stirling(n).value
    wallis = n * sympy.log(4) + 2 * formula - formula.subs(n, 2 * n) - sympy.log(n) / 2
    assert sympy.expand_log(wallis - sympy.log(sympy.pi) / 2, factor=True).expand() == 0


@property_tested("Stirling", stirling)
@given(st.integers(1, 500), st.integers(0, 30))
@example(1, 0)
def test_stirling_remainder(m, order):
    """The remainder lies strictly between 0 and the first omitted term."""
    k = (order + 1) // 2 + 1
    omitted = Fraction(*mpmath.bernfrac(2 * k)) / (2 * k * (2 * k - 1) * m ** (2 * k - 1))
    approximation = stirling(m, order)
    assert 0 < (log(factorial(m)) - approximation.value.nats) / omitted < 1
    assert approximation.bound.nats == abs(omitted)


@property_tested("Stirling", log_gamma)
@given(st.integers(2, 3000) | st.integers(2, 10**30), st.sampled_from([20, 53, 120, 400]))
@example(256, 53)
def test_log_gamma_is_enclosed(m, bits):
    """The enclosures of ln Γ, which rest on that remainder, hold mpmath's value at 1,000 bits."""
    with mpmath.workprec(1000):
        expected = read_number(mpmath.loggamma(mpmath.mpf(2 * m + 1) / 2))
    lower, upper = log_gamma(Fraction(2 * m + 1, 2)).enclosure(bits)
    assert lower < expected < upper


@proved("Robbins", robbins_bounds)
def test_robbins_bounds():
    """ln n! exceeds Stirling's formula by between 1/(12n + 1) and 1/(12n)."""
    formula = sympy.log(sympy.sqrt(2 * sympy.pi * n) * (n / sympy.E) ** n)
    lower, upper = formula + 1 / (12 * n + 1), formula + 1 / (12 * n)
    assert prove(sympy.And(lower < sympy.loggamma(n + 1), sympy.loggamma(n + 1) < upper))
    assert list(robbins_bounds(7)) == [Real(bound.subs(n, 7)) for bound in (lower, upper)]


@proved("Expansions", laplace_expansion, kt_expansion, fair_coin_expansion)
def test_expansions_on_a_constant_sequence_and_on_equal_counts():
    """On the counts (0, n) and (n, n), those through 1/n and 1/n³ miss by at most their bounds."""
    for ns, order in product([[0, n], [n, n]], [1, 3]):
        for length, approximation in [
            (symbolic.laplace(ns), symbolic.laplace_expansion(ns, order)),
            (symbolic.kt(ns), symbolic.kt_expansion(ns, order)),
            (symbolic.fair_coin_test(ns).statistic, symbolic.fair_coin_expansion(ns, order)),
        ]:
            assert prove(abs(length.nats - approximation.value) <= approximation.bound)


@property_tested("Expansions", count_approximations)
@given(st.lists(counts, min_size=2, max_size=5).filter(any))
@example([1, 0])
def test_count_expansions_keep_their_bounds(ns):
    """The expansions of Laplace, KT and the fair-coin statistic miss by at most their bounds."""
    exact = {"Laplace": laplace, "KT": kt, "fair coin": lambda ns: fair_coin_test(ns).statistic}
    for approximation in count_approximations(ns, order=4):
        error = exact[approximation.quantity](ns) - approximation.value
        assert error == approximation.error
        assert abs(error) <= approximation.bound


@property_tested("Expansions", table_approximations)
@given(tables(counts))
def test_table_expansions_keep_their_bounds(table):
    """So do those of the contingency statistic, with or without empty cells."""
    for approximation in table_approximations(table, order=4):
        error = independence_test(table).statistic - approximation.value
        assert error == approximation.error
        assert abs(error) <= approximation.bound


@property_tested("NML", nml_sum)
@given(st.integers(1, 300))
@example(1000)
def test_nml_sum_is_enclosed(n):
    """The enclosure of the normaliser holds Σ C(n, k) (k/n)^k (1 − k/n)^(n−k)."""
    expected = Fraction(sum(comb(n, k) * k**k * (n - k) ** (n - k) for k in range(n + 1)), n**n)
    lower, upper = nml_sum(n, 2).enclosure(100)
    assert lower <= expected <= upper


@proved("NML", nml_sum)
def test_nml_series_remainder():
    """The series of the normaliser, cut before u_K, misses by at most 18 (3/2)^K M_K n^(1−K/2).

    These are the identities and the constants of the proof in `codes/shtarkov.py`.
    """
    u, w, z = sympy.symbols("u w z", positive=True)
    k = sympy.Symbol("k", integer=True, nonnegative=True)
    # By the binomial theorem, the first integral is Σ C(n, k) k!/n^k, which is C(n, 2).
    moment = sympy.integrate(n * sympy.exp(-n * u) * u**k, (u, 0, sympy.oo))
    assert sympy.simplify(moment - sympy.factorial(k) / n**k) == 0
    # w²/s² − 1 = 2 Σ s^(j−2)/j! over j ≥ 3, and |u| ≤ e − 1 where |s| ≤ 1.
    assert sympy.summation(2 / sympy.factorial(k + 3), (k, 0, sympy.oo)).expand() == 2 * sympy.E - 5
    assert 1 - (2 * exp(1) - 5) > Fraction(3, 4) ** 2
    assert exp(1) - 1 < 2
    # With z = 3w/2, Cauchy's bound on a term is 2 (8z/9)^k.
    geometric = 2 * sympy.Rational(8, 9) ** k
    assert [sympy.summation(geometric, (k, first, sympy.oo)) for first in (0, 1)] == [18, 16]
    assert sum((w + w**2 / 2).subs(w, 2 * z / 3).as_poly(z).coeffs()) <= 18 - 16
    # The coefficients, which are in the leading terms, solve w²/2 = u − ln(1 + u).
    terms = symbolic.nml_sum_expansion(n, 2, order=5).value.subs(n, z**-2) * z**2
    moments = [sympy.sqrt(2) ** j * sympy.gamma(sympy.Rational(j + 2, 2)) for j in range(7)]
    series = sum(terms.expand().coeff(z, j) / moments[j] * w**j for j in range(1, 7))
    assert (series - sympy.log(1 + series)).series(w, 0, 8).removeO().expand() == w**2 / 2


@property_tested("NML", nml_sum)
@given(st.integers(1, 200), st.integers(2, 5), st.integers(0, 6))
@example(1, 2, 0)
def test_nml_expansion_keeps_its_bound(n, m, order):
    """For any alphabet, the expansion misses the exact sum by at most its bound."""
    value, bound = map(Real, symbolic.nml_sum_expansion(n, m, order))
    assert abs(nml_sum(n, m).as_fraction() - value) <= bound
