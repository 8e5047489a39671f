"""Our sharp bounds: no smaller constants will do, and what follows from them"""

from fractions import Fraction

import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl import exact
from exactmdl.models import IID, Predictor
from exactmdl.prediction import (
    decision_loss,
    example_8,
    example_ladder,
    expected_loss,
    loss_bounds,
    regret,
    regret_bounds,
)
from exactmdl.verify.strategies import loss_tables, rows
from proofs_checks.algebra import vanishes
from proofs_checks.cases import SILENT, STAIRS, cases, row
from proofs_checks.evidence import illustrated, property_tested, proved

ZERO_ONE = [[0, 1], [1, 0]]
RULES = ["dynamic", "static", "static-normalized"]


@property_tested("Hellinger", example_8, loss_bounds)
@given(st.integers(1, 24))
def test_example_8_attains_the_hellinger_bounds(n):
    """Example 8 has Hellinger loss N − 1 = B(1) under dynamic, 2(N − 1) = B(2) under static MDL."""
    for rule, c in zip(RULES, [1, 2, 2], strict=True):
        _, ours = loss_bounds(*example_8(n), n, rule=rule, loss="hellinger")
        assert ours.left == c * (n - 1) == ours.bound


@proved("Square", example_ladder)
def test_ladders_approach_the_square_bounds():
    """On ladders of ever finer rungs, a rival's square loss tends to k(1 − t) − t ln t/(1 − t).

    With the ratio λ, the height falls by (λ − 1)/(λ + 1) a step in the mean, so by Wald's identity
    K rungs take K(λ + 1)/(λ − 1) steps. A stake costs k(1 − t)², and is won with probability t.
    So the loss is (N − 1) times that of a rival, against a bound of c(N − 1).
    """
    ratio, rungs, t, k, loss = sympy.symbols("lambda K t k S", positive=True)
    climb = 1 / (ratio + 1)  # under the truth; the rival gives it 1 − climb
    assert sympy.cancel((1 - climb) / climb) == ratio
    descent = 2 * (1 - 2 * climb) ** 2 * rungs / (1 - 2 * climb)
    assert sympy.cancel(descent - 2 * rungs * (ratio - 1) / (ratio + 1)) == 0
    [each] = sympy.solve(loss - (k * (1 - t) ** 2 + t * (descent + loss)), loss)
    finest = sympy.limit(each.subs(rungs, -sympy.log(t) / sympy.log(ratio)), ratio, 1)
    assert sympy.simplify(finest - (k * (1 - t) - t * sympy.log(t) / (1 - t))) == 0

    models, truth = example_ladder(3, ratio=2, rungs=2)
    quarter, third = Fraction(1, 4), Fraction(1, 3)
    for x in "", "011", "1", "1011":  # a stake, by the first rival or by the second
        assert row(truth, x) == [quarter, 1 - quarter]
        assert row(models.predictor("static"), x) == [1, 0]
        assert row(models.predictor("dynamic"), x) == [1, 1 - quarter]
    for x in "0", "00", "01", "101":  # on the ladder
        assert row(truth, x) == [third, 1 - third]
        assert all(row(models.predictor(rule), x) == [1 - third, third] for rule in RULES)
    for rule, factor in ("dynamic", 1), ("static", 2):
        whole = Fraction(2 * each.subs({ratio: 2, rungs: 2, t: quarter, k: factor}))
        assert 0 < whole - expected_loss(truth, models.predictor(rule), 80) < Fraction(1, 100)


@illustrated("Square", example_ladder, loss_bounds)
def test_two_models_come_within_a_hundredth():
    """In 200 steps, two models reach 2.05 of the static bound 2.06016, and 1.207 of 1.21622."""
    for rule, ratio, rungs, least in ("static", 2, 4, "2.0527"), ("dynamic", "3/2", 3, "1.2073"):
        _, ours = loss_bounds(*example_ladder(ratio=ratio, rungs=rungs), 200, rule=rule)
        assert Fraction(least) < ours.left < ours.bound


class Floored(Predictor):
    """A rule whose entries are kept above 10⁻⁹, as float code does to avoid ln 0."""

    def __init__(self, rule):
        self.rule, self.alphabet, self.start = rule, rule.alphabet, rule.start

    def row(self, state):
        return [max(q, Fraction(1, 10**9)) for q in self.rule.row(state)]

    def step(self, state, symbol):
        return self.rule.step(state, symbol)


@proved("A wrong predictor", loss_bounds)
def test_a_slightly_wrong_predictor_breaks_our_bound():
    """On Example 8, a floor of 10⁻⁹ breaks B(1) in 10 steps. No entries in [0, 1] can break 8/w.

    A step's Hellinger loss is at most Σp + Σq ≤ 3.
    """
    models, truth = example_8(4)
    left = expected_loss(truth, Floored(models.predictor("dynamic")), 10, loss="hellinger")
    paper, ours = loss_bounds(models, truth, 10, rule="dynamic", loss="hellinger", left=left)
    assert ours.slack == Fraction(-7, 10**9)
    assert not ours.holds
    assert paper.bound > 3 * 10


@proved("Regret")
def test_regret_through_hellinger_algebra():
    """On any alphabet, √a ≤ √b + √(z·u) + √(z·v) gives δ = a − b ≤ 2h + 2√(2hb).

    That is because z·u + z·v ≤ h, and two roots add up to at most the root of twice their sum.
    """
    x, y, b, h = sympy.symbols("x y b h", positive=True)
    root = sympy.sqrt
    assert vanishes(2 * (x + y) - (root(x) + root(y)) ** 2 - (root(x) - root(y)) ** 2)
    assert vanishes((root(b) + root(2 * h)) ** 2 - b - d.regret_bound(h, b, sympy))


@proved("Regret")
def test_regret_through_kl_algebra():
    """For a > b > 0, some λ has a ln(1 + λ) + b ln(1 − λ) ≥ (a − b)²/(2(a + b)).

    At λ = (a − b)/(a + b), the gap over (a + b)/2 is convex in λ, and it and its slope start at 0.
    Summed, that is Δ² ≤ 2D(Δ + 2L), whose larger root is D + √(D² + 4DL).
    """
    x, whole, big_d, own = sympy.symbols("lambda s D L", positive=True)
    a, b = whole * (1 + x) / 2, whole * (1 - x) / 2
    gap = a * sympy.log(1 + x) + b * sympy.log(1 - x) - (a - b) ** 2 / (2 * (a + b))
    assert gap.subs(x, 0) == gap.diff(x).subs(x, 0) == 0
    assert sympy.cancel(gap.diff(x, 2) - whole * x**2 / (1 - x**2)) == 0
    root = big_d + sympy.sqrt(big_d**2 + 4 * big_d * own)
    assert sympy.expand(root**2 - 2 * big_d * (root + 2 * own)) == 0


@property_tested("Regret", regret_bounds)
@given(cases(), loss_tables(3, 3))
@example(STAIRS, ZERO_ONE)
@example(SILENT, ZERO_ONE)
def test_sharp_regret(case, table):
    """Every MDL rule's regret is at most 2h + 2√(2hL), with our Hellinger bound for h."""
    table = table[: len(case.alphabet)]
    own = decision_loss(case.truth, case.truth, case.horizon, table)
    for rule in d.CONSTANTS:
        h = loss_bounds(*case.setting, rule=rule, loss="hellinger", left=0)[-1].bound
        ours = regret_bounds(*case.setting, table, rule=rule)[-1]
        expected = d.regret_bound(h, own, exact)
        assert ours.left <= ours.bound
        assert ours.bound.enclosure(60)[0] <= expected
        if rule.startswith("static"):  # The dynamic rules have a smaller bound, through KL.
            assert expected <= ours.bound.enclosure(60)[1]


@property_tested("Regret", regret)
@given(rows(3), rows(3, leaky=True), loss_tables(3, 3))
@example([Fraction(1, 2)] * 2, [Fraction(1, 2)] * 2, ZERO_ONE)
@example([Fraction(49, 100), Fraction(51, 100)], [Fraction(1, 2)] * 2, ZERO_ONE)
def test_regret_through_kl(p, q, table):
    """One step has δ² ≤ 2d(δ + 2ℓ), for its regret δ, its KL loss d and the truth's own loss ℓ."""
    truth = IID(p)
    delta, own = regret(truth, IID(q), 1, table), decision_loss(truth, truth, 1, table)
    delta, own = delta.as_fraction(), own.as_fraction()
    assert not delta or delta**2 / (2 * (delta + 2 * own)) <= d.distance("kl", p, q, exact)
