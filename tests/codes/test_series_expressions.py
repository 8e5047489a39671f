import mpmath
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactmdl.codes import (
    fair_coin_expansion,
    independence_expansion,
    kt_expansion,
    laplace_expansion,
    stirling,
)
from exactmdl.exact import read_number
from tests.codes.samples import pairs, tables


@given(pairs, tables, st.sampled_from(["printed", 0, 1, 2, 5]))
def test_the_formula_gives_the_value(counts, table, order):
    approximations = [
        laplace_expansion(counts, order),
        fair_coin_expansion(counts, order),
        independence_expansion(table, order),
    ]
    if order != "printed":
        approximations += kt_expansion([*counts, 3], order), stirling(sum(counts), order)
    for a in approximations:
        symbols = a.symbols
        assert a.expression.free_symbols <= set(symbols)
        with mpmath.workdps(80):
            formula = sympy.lambdify(list(symbols), a.expression, "mpmath")
            value = read_number(formula(*map(mpmath.mpf, symbols.values())))
        assert round(a.value.nats, 40) == round(value, 40)


def test_the_formula_keeps_a_large_factorial_unexpanded():
    assert kt_expansion([1] + [0] * 10**5).expression.has(sympy.loggamma)
