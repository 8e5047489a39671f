from fractions import Fraction

import numpy as np
import pytest
import sympy
from sympy import Rational, gamma, log, pi

from exactmdl import Real, codes, symbolic
from tests.symbolic.symbols import n, n0, n1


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
