from itertools import product

import pytest
from sympy import Rational, binomial, factorial, log

from exactmdl import Real, prove, symbolic
from tests.asymptotics.classics import HALF, a, b
from tests.asymptotics.points import slack, values


@pytest.mark.parametrize(
    ("claim", "conditions"),
    [
        (a**2 + b**2 >= 2 * a * b, ()),
        (a * b >= a + b, (a >= 2, b >= 2)),
        (a * b >= a + b + 1, (a >= 2, b >= 2)),
        (a * b <= 10**12, ()),
        (a**b >= b**a, (a >= 3, b >= a)),
        (binomial(b, a) <= b**a / factorial(a), (b >= 1, a <= b)),
        (binomial(b, a) <= binomial(b + 1, a), (a <= b,)),
        (binomial(b, a) ** 2 <= 10**9 * binomial(b + 1, a), (a <= b,)),
        (binomial(b, a) >= (b / a) ** a, (a >= 1, a <= b)),
        (symbolic.entropy([a, b]).bits <= 1, (a + b >= 1,)),
        (symbolic.kt_regret([a, b]).bits <= log(a + b, 2) / 2 + HALF, (a >= 1, b >= 1)),
        (symbolic.kt_regret([a, b]).bits <= Rational(49, 100) * log(a + b, 2) + 2, (a + b >= 1,)),
    ],
    ids=str,
)
def test_two_symbols_agree_with_a_grid(claim, conditions):
    result = prove(claim, *conditions)
    if not result:
        assert all(condition.subs(result.counterexample) for condition in conditions)
        assert slack(claim, a, b).sign(*result.counterexample.values()) == -1
        return
    grid = [{a: i, b: j} for i, j in product(range(9), repeat=2)]
    inside = [point for point in grid if all(condition.subs(point) for condition in conditions)]
    signs = {
        (point[a], point[b]): (Real(claim.gts.subs(point)) - Real(claim.lts.subs(point))).sign()
        for point in inside
    }
    zeros = [point for point, sign in signs.items() if not sign]
    assert min(signs.values()) >= 0
    assert list(values(result.equalities)) == (zeros if len(zeros) == 1 else [])
