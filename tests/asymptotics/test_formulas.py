"""A formula at a point has the value that sympy gives it."""

import pytest
from sympy import (
    Abs,
    Max,
    Piecewise,
    beta,
    binomial,
    catalan,
    expand_func,
    ff,
    floor,
    gamma,
    prod,
    rf,
    sin,
)

from exactmdl import Real, Undecided
from exactmdl.asymptotics.formulas import NO_NUMBERS, Evaluation, compiled, gammas_of
from exactmdl.asymptotics.obstacles import Undefined
from tests.asymptotics.classics import n


def value_at(expression, k):
    return Evaluation(NO_NUMBERS, {n: Real(k)}).value(compiled(expression, {}))


@pytest.mark.parametrize(
    "expression",
    [
        Max(n**2, 2**n) / (n + 1),
        Abs(3 - n) * floor(n / 2),
        Piecewise((1, n < 2), (n, n <= 4), (0, True)),
    ],
    ids=str,
)
def test_values_at_points(expression):
    for k in range(6):
        assert value_at(expression, k) == Real(expression.subs(n, k))


@pytest.mark.parametrize("f", [binomial(2 * n, n), rf(n, n), ff(3 * n, n), beta(n, 2), catalan(n)])
def test_functions_are_products_of_gammas(f):
    as_gammas = prod(gamma(z) ** e for z, e in gammas_of(f))
    assert as_gammas.subs(n, 5) == expand_func(f.subs(n, 5))


def test_refusals():
    with pytest.raises(Undefined, match="no finite real value"):
        value_at(1 / (n - 2), 2)
    with pytest.raises(Undecided, match="sin is not known"):
        compiled(sin(n), {})
