"""Verdicts on claims whose answers are known, and refusals."""

import pickle

import pytest
import sympy
from sympy import Abs, And, E, Rational, binomial, exp, factorial, floor, gamma, log, pi, sqrt

from exactmdl import Undecided, prove, symbolic
from tests.asymptotics.classics import GOSPER, HALF, ONE_SYMBOL, TWO_SYMBOLS, a, b, n
from tests.asymptotics.points import slack, values


@pytest.mark.parametrize("name", ONE_SYMBOL)
def test_classics_in_one_symbol(name):
    claim, first, equalities, conditions = ONE_SYMBOL[name]
    result = prove(claim, *conditions)
    assert (result.holds, bool(result)) == (first is None,) * 2
    assert values(result.equalities) == equalities
    if isinstance(first, tuple):
        found = result.counterexample[n]
        assert (str(found)[: len(first[0])], len(str(found))) == first
        assert [slack(claim, n).sign(k) for k in (found - 1, found)] == [1, -1]
    else:
        assert result.counterexample == (first and {n: first})


@pytest.mark.parametrize("name", TWO_SYMBOLS)
def test_classics_in_two_symbols(name):
    claim, fails, equalities, conditions = TWO_SYMBOLS[name]
    result = prove(claim, *conditions)
    assert (result.holds, result.holds_from) == (not fails, None)
    assert values(result.equalities) == equalities
    assert result.holds or slack(claim, a, b).sign(*result.counterexample.values()) == -1


@pytest.mark.parametrize(
    ("claim", "least", "first", "holds_from", "equalities"),
    [
        (2**n >= n**2, 0, 3, 4, [2, 4]),
        (2**n > n**2, 0, 2, 5, [2, 4]),
        (3**n + 4**n <= 5**n, 0, 0, 2, [2]),
        (factorial(n) <= E * sqrt(n) * (n / E) ** n, 1, None, 1, [1]),
        (factorial(n) - sqrt(2 * pi * n) * (n / E) ** n >= 1, 1, 1, 5, []),
        (Abs(factorial(n) / (sqrt(2 * pi * n) * (n / E) ** n) - 1) <= HALF / 500, 1, 1, 84, []),
        (log(factorial(n) / GOSPER) <= Rational(1, 10**12), 1, 1, 83_334, []),
        (n ** (1 / n) <= sympy.cbrt(3), 1, None, 1, [3]),
        (binomial(n, 20) <= n**20 / factorial(20), 0, None, 0, [0]),
        (sympy.rf(n, n) >= 2**n * factorial(n), 1, 1, 3, []),
        (sympy.catalan(n) >= 3**n, 1, 1, 17, []),
        (sympy.beta(n, evaluate=False) <= 1, 1, None, 1, [1]),
        (Abs((n - 4) / 2**n) <= Rational(1, 100), 0, 0, 9, []),
        (log(1 + exp(-n)) < exp(-n), 0, None, 0, []),
        (gamma(1 / n) <= n, 1, None, 1, [1]),
        (log(log(n)) <= 3, 2, 528_491_312, None, []),
        (n**3 + 1 < 10**30 * n**2, 1, 10**30, None, []),
        ((n - 10**20) ** 4 > 0, 0, 10**20, 10**20 + 1, [10**20]),
        (1 / (2 * n - 2001) ** 2 > 0, 0, None, 0, []),
        (log(n - 10**9) < n, 10**9 + 1, None, 10**9 + 1, []),
        (Abs(n - 100) >= 1, 0, 100, 101, [99, 101]),
        (And(n**2 <= 10**6, n >= 3), 0, 0, None, [3, 1000]),
        (symbolic.nml_sum(n, 2) <= sqrt(pi * n / 2) + 1, 0, None, 0, [0]),
        (symbolic.nml([0, n]) <= symbolic.kt([0, n]), 0, None, 0, [0, 1]),
        (symbolic.elias_delta(n).bits < symbolic.elias_gamma(n).bits + 2, 1, None, 1, []),
        # Identities, whose points are not isolated
        (factorial(n + 1) >= (n + 1) * factorial(n), 0, None, 0, []),
        (gamma(n + HALF) * 4**n * factorial(n) >= factorial(2 * n) * sqrt(pi), 0, None, 0, []),
        (symbolic.laplace_regret([0, n]).bits < log(n + 1, 2), 0, 0, None, []),
    ],
    ids=str,
)
def test_one_symbol(claim, least, first, holds_from, equalities):
    result = prove(claim, n >= least)
    assert result.counterexample == (None if first is None else {n: first})
    assert (result.holds_from, result.equalities) == (holds_from, tuple({n: k} for k in equalities))


def test_a_bounded_domain():
    assert prove(sqrt(10**6 - n) >= 0, n <= 10**6).equalities == ({n: 10**6},)
    assert prove(n**2 < 10**6, And(n > 5, 2 * n < 2001)).counterexample == {n: 1000}
    assert prove(n**2 < 10**6, n < 1000)
    assert prove(symbolic.log_star(n) <= 2 * log(n, 2) + 1, n >= 1, n <= 10**100)


def test_three_symbols_are_refuted_nearby_or_undecided():
    assert prove(a * b * n <= 5).counterexample == {a: 1, b: 2, n: 3}
    with pytest.raises(Undecided, match=r"more than two symbols\. It was checked at 84 points"):
        prove(a * b * n >= 0)


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (sympy.sin(n) < 2, "No n was checked, as sin is not known"),
        (n + 1 > sympy.EulerGamma, "EulerGamma is not known"),
        ((-1) ** n < 2, r"varying exponent\. It was checked for 0 <= n <= \d+"),
        (floor(n / 2) <= n / 2, r"larger than its error\. It was checked for 0 <= n <= \d+"),
        (log(log(n + 2)) < 10**6, r"past 10\^10000"),
    ],
    ids=str,
)
def test_what_is_out_of_reach_is_undecided(claim, message):
    with pytest.raises(Undecided, match=message):
        prove(claim)


def test_a_counterexample_needs_no_expansion():
    result = prove((-1) ** n * n < 50)
    assert result.counterexample == {n: 50}
    with pytest.raises(Undecided):
        _ = result.holds_from


def test_a_counterexample_must_be_known_to_be_the_least():
    with pytest.raises(Undecided):
        prove(And((-1) ** n < 2, n < 10**9))


def test_a_result_pickles():
    result = prove(2**n >= n**2)
    assert str(pickle.loads(pickle.dumps(result))) == str(result)
