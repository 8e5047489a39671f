"""Verdicts on claims whose answers are known, and refusals."""

import pickle
from itertools import product

import pytest
import sympy
from sympy import Abs, And, E, Rational, binomial, exp, factorial, floor, gamma, log, pi, sqrt

from exactmdl import InvalidInput, Real, Undecided, prove, symbolic
from exactmdl.asymptotics import expansion
from exactmdl.exact import limits
from tests.asymptotics.classics import GOSPER, HALF, ONE_SYMBOL, TWO_SYMBOLS, a, b, n
from tests.asymptotics.generated import Oracle


def values(points):
    return tuple(tuple(point.values()) for point in points)


def slack(inequality, *symbols):
    return Oracle(sympy.Add(inequality.gts, -inequality.lts, evaluate=False), symbols)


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


@pytest.mark.parametrize(
    "one",
    [
        pi / (pi + 1) + 1 / (pi + 1),
        sqrt(3 + 2 * sqrt(2)) - sqrt(2),
        log(9) / log(3) - 1,
        log(2, 10) + log(5, 10),
    ],
    ids=str,
)
def test_a_rational_exponent_in_disguise(one):
    assert prove(n**one >= 2 * n, n >= 16).counterexample == {n: 16}
    assert prove(n**one + 100 + HALF >= 2 * n, n >= 1).counterexample == {n: 101}
    assert prove(2 * log(n) ** (one / 3) >= sympy.cbrt(log(n)), n >= 16)
    assert expansion(n**one - 2 * n + 1, n).value == -n
    with pytest.raises(Undecided, match="denominator of an exponent"):
        expansion(n ** (one / 10**101) - 2 * n ** Rational(1, 10**101), n)


def test_a_bounded_domain():
    assert prove(sqrt(10**6 - n) >= 0, n <= 10**6).equalities == ({n: 10**6},)
    assert prove(n**2 < 10**6, And(n > 5, 2 * n < 2001)).counterexample == {n: 1000}
    assert prove(n**2 < 10**6, n < 1000)
    assert prove(symbolic.log_star(n) <= 2 * log(n, 2) + 1, n >= 1, n <= 10**100)


def test_assumptions_narrow_the_domain():
    k = sympy.Symbol("k", positive=True, integer=True)
    assert prove(log(k) < k, k >= 1).holds_from == 1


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


def test_three_symbols_are_refuted_nearby_or_undecided():
    assert prove(a * b * n <= 5).counterexample == {a: 1, b: 2, n: 3}
    with pytest.raises(Undecided, match=r"more than two symbols\. It was checked at 84 points"):
        prove(a * b * n >= 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((log(n + 1) <= 0.5 * n + 1,), r"float 0\.5.*sympy\.Rational\(1, 2\)"),
        ((n**0.4999 <= n,), r"sympy\.Rational\(4999, 10000\)"),
        ((n**2 >= n, n >= 1.5), "A condition holds the float"),
        ((sympy.Symbol("k", positive=True) > 0,), "already True"),
        ((n == n + 1,), "already False"),
        ((sympy.Eq(n, 2),), "not an inequality"),
        (("n > 0",), "not an inequality"),
        ((sympy.Lt(3, pi, evaluate=False),), "no symbol"),
        ((n > 1, n**2 > 4), "not linear"),
        ((n > 1, n > 5, n < 3), "No integer"),
        ((a < b, a >= 100, b >= 100, a + b <= 50), "No integer"),
        ((sympy.Symbol("k", even=True) ** 3 > 5,), "assumed"),
        ((n > sympy.Symbol("n", integer=True),), "one name"),
        ((1 / (n - 1000) < 5,), "At n = 1000, "),
        ((1 / (n - 1000) > 5,), "At n = 1000, "),
        ((n + 1 / (n - 1000) > 1 / (n - 1000) - 1,), "At n = 1000, "),
        ((log(n) < n,), "At n = 0, "),
        ((sqrt(10**50 - n) >= 0,), r"At n = 10000000\.\.\.00000001 \(51 digits\)"),
        ((factorial(10**6 - n) > 0,), "At n = 1000001, "),
        ((1 / (a - 2 * b - 1000) < 2,), "At a = 1000, b = 0, "),
        ((1 / (7 * a - 3 * b - 10**6 - 1) > 2, b >= 10**5), "no finite real value"),
    ],
    ids=str,
)
def test_refusals(arguments, message):
    with pytest.raises(InvalidInput, match=message):
        prove(*arguments)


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


def test_algebra_leaves_a_polynomial_of_high_degree_unfactored():
    difference = 3 * exp(n * Rational(12724, 7)) - n * exp(n / 7) + 2**n
    assert prove(log(n * difference) >= log(n) + log(difference), n >= 1).holds_from == 1


def test_the_time_limit(monkeypatch):
    monkeypatch.setattr(limits, "PROOF_SECONDS", limits.PROOF_SECONDS._replace(most=-1))
    with pytest.raises(Undecided, match=r"its limit of -1 s\. It was checked at no n"):
        prove(factorial(n) > GOSPER, n >= 1)


def test_a_result_pickles():
    result = prove(2**n >= n**2)
    assert str(pickle.loads(pickle.dumps(result))) == str(result)
