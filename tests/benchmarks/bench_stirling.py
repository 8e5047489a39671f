"""Expansions with their errors, beside the same series in mpmath and sympy."""

import random
from functools import cache

import mpmath
import sympy

from exactmdl.codes import independence_expansion, laplace_expansion, stirling
from tests.benchmarks.harness import Row


@cache
def coefficients(a, order, digits):
    terms = ((-1) ** k * mpmath.bernpoly(k, a) / (k * (k - 1)) for k in range(order + 1, 1, -1))
    return [*terms, mpmath.log(2 * mpmath.pi) / 2]


def rising_error(x, a, order):
    """ln Γ(x + a) less its series in 1/x."""
    x = mpmath.mpf(x)
    powers = mpmath.polyval(coefficients(a, order, mpmath.mp.dps), 1 / x)
    return mpmath.loggamma(x + a) - (x + a - 0.5) * mpmath.log(x) + x - powers


def laplace_error(counts, order):
    whole = rising_error(sum(counts), len(counts), order)
    return whole - mpmath.fsum(rising_error(x, 1, order) for x in counts)


def table_error(table, order):
    r, s = len(table), len(table[0])
    terms = [rising_error(sum(row), s, order) for row in table]
    terms += [rising_error(sum(column), r, order) for column in zip(*table, strict=True)]
    terms += [-rising_error(cell, 1, order) for row in table for cell in row]
    return mpmath.fsum(terms) - rising_error(sum(map(sum, table)), r * s, order)


def errors(expand, baseline, draw, order, digits, times):
    def prepare():
        inputs = [draw() for _ in range(times)]

        def theirs():
            with mpmath.workdps(digits):
                return [float(baseline(x, order)) for x in inputs]

        return lambda: [float(expand(x, order).error.nats) for x in inputs], theirs

    return prepare


def count(most):
    return random.randrange(most // 10, most)


def factorial_error(n, order):
    return rising_error(n, 1, order)


def threshold():
    counts = [count(100), count(100)]
    counts = [c // sympy.igcd(*counts) for c in counts]

    def theirs():
        low, high = 0, 10**20
        with mpmath.workdps(70):
            while high - low > 1:
                t = (low + high) // 2
                good = abs(laplace_error([t * c for c in counts], 1)) <= mpmath.mpf("1e-20")
                low, high = (low, t) if good else (t, high)
        return high * sum(counts)

    return lambda: laplace_expansion(counts, 1).good_from(nats="1e-20"), theirs


def formula():
    sympy.core.cache.clear_cache()

    def theirs():
        n, n0, n1, h = sympy.symbols("n n_0 n_1 h", positive=True)
        series = sympy.loggamma(1 / h).series(h, 0, 6).removeO() - sympy.log(h)
        shift = sympy.log(1 + h).series(h, 0, 6).removeO() - sympy.log(h)
        return (series + shift).subs(h, 1 / n) - series.subs(h, 1 / n0) - series.subs(h, 1 / n1)

    return lambda: laplace_expansion([3, 7], 5).expression, theirs


ROWS = [
    Row(
        "Stirling's error at order 3, 200 values of n near 10^3",
        "mpmath, 50 digits",
        errors(stirling, factorial_error, lambda: count(10**3), 3, 50, 200),
    ),
    Row(
        "Stirling's error at order 15, 50 values of n near 10^18",
        "mpmath, 360 digits",
        errors(stirling, factorial_error, lambda: count(10**18), 15, 360, 50),
    ),
    Row(
        "Error of Laplace's expansion at order 2, 200 pairs of counts near 10^6",
        "mpmath, 50 digits",
        errors(laplace_expansion, laplace_error, lambda: [count(10**6), count(10**6)], 2, 50, 200),
    ),
    Row(
        "Error of the contingency expansion at order 2, 100 × 100 cells",
        "mpmath, 50 digits",
        errors(
            independence_expansion,
            table_error,
            lambda: [[count(10**6) for _ in range(100)] for _ in range(100)],
            2,
            50,
            1,
        ),
    ),
    Row("From which n Laplace's expansion is good to 10^-20", "mpmath, bisection", threshold),
    Row("Laplace's expansion at order 5 as a formula", "sympy series", formula),
]
