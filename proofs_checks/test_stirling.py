"""Stirling's series"""

from fractions import Fraction
from math import factorial

import mpmath
import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl import fair_coin_test, independence_test, kt, laplace
from exactmdl.codes import (
    count_approximations,
    robbins_bounds,
    stirling,
    table_approximations,
)
from exactmdl.exact import log, log_gamma, read_number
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
    series = stirling(1, order=7).expression
    step = series.subs(n, n + 1) - series - sympy.log(n + 1)
    step = step.subs(sympy.log(n + 1), sympy.log(n) + sympy.log(1 + 1 / n)).expand(log=False)
    assert expand(step, 9) == 0


@proved("Stirling", stirling)
def test_stirling_constant():
    """Its constant is the one that Wallis's limit 4ⁿ n!²/((2n)! √n) → √π needs."""
    formula = stirling(1).expression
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


@property_tested("Robbins", robbins_bounds)
@given(counts.filter(bool))
@example(1)
def test_robbins_bounds(m):
    """ln n! exceeds Stirling's formula by between 1/(12n + 1) and 1/(12n)."""
    lower, upper = robbins_bounds(m)
    assert lower < log_gamma(m + 1) < upper
    assert upper - lower == Fraction(1, 12 * m * (12 * m + 1))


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
