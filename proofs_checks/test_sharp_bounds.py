"""Our sharp bounds, by the steps of their proof in bounds.md"""

from fractions import Fraction
from itertools import product

import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl import exact
from exactmdl.exact import LN2, log
from exactmdl.prediction import loss_bounds
from exactmdl.prediction.bounds import SHARP
from exactmdl.verify.strategies import rows
from proofs_checks.algebra import vanishes
from proofs_checks.cases import ALONE, SILENT, STAIRS, cases, sizes
from proofs_checks.evidence import property_tested, proved

DYNAMIC, STATIC = (Fraction(SHARP[rule]["square"]) for rule in ("dynamic", "static"))
p, q, e, r, c, t, y = sympy.symbols("p q d r c t y", positive=True)  # e is the dynamic entry d.
ln = sympy.log


def lead(case, x):
    """r = ρ(x)/(w μ(x))."""
    return d.two_part(case.plain, x) / (case.w * case.mu(x))


def gain(case, x):
    """G = r Σ (d − q)."""
    dynamic, static = (sum(d.predict(case.plain, rule, x)) for rule in ("dynamic", "static"))
    return lead(case, x) * (dynamic - static)


def spare(case, x=()):
    """(ξ(x) − ρ(x))/w."""
    return (d.mixture(case.plain, x) - d.two_part(case.plain, x)) / case.w


@property_tested("Step 1", loss_bounds)
@given(cases())
@example(STAIRS)
def test_divergences_telescope(case):
    """Σ E D = ln r(ε) − E ln r at the horizon, and r ≥ 1. So it is at most ln(ρ(ε)/w)."""
    ends = d.histories(case.mu, case.alphabet, case.horizon)
    assert all(lead(case, x) >= 1 for x, _ in ends)
    left = sum(mass * log(lead(case, x)) for x, mass in ends)
    ours = loss_bounds(*case.setting, rule="dynamic", loss="kl")[-1]
    assert ours.bound == log(lead(case, ()))
    assert ours.left == ours.bound - left


@property_tested("Step 2")
@given(cases())
@example(STAIRS)
@example(SILENT)
def test_gains_telescope(case):
    """μ(x) G is at most the leak of (ξ − ρ)/w at x. So Σ E G ≤ s = (ξ(ε) − ρ(ε))/w."""
    for x in case.past:
        leak = d.leak(lambda z: spare(case, z), case.alphabet, x)
        assert 0 <= (case.mu(x) and case.mu(x) * gain(case, x)) <= leak
    assert case.expectation(lambda x: gain(case, x)) <= spare(case)


@proved("Step 3")
def test_dynamic_hellinger_term():
    """Dynamic, Hellinger: p ln(p/d) − p + d − (√p − √d)² = 2p(y − 1 − ln y) ≥ 0, for y = √(d/p).

    y − 1 − ln y is convex, and both it and its slope vanish at 1.
    """
    gap = p * ln(p / e) - p + e - (sympy.sqrt(p) - sympy.sqrt(e)) ** 2
    tangent = y - 1 - ln(y)
    assert vanishes(gap.subs(e, p * y**2) - 2 * p * tangent)
    assert tangent.subs(y, 1) == tangent.diff(y).subs(y, 1) == 0
    assert tangent.diff(y, 2).is_positive


@proved("Step 4")
def test_static_hellinger_term():
    """Static, Hellinger: if d ≥ q, r ≥ 1 and rd ≥ p, then √(pd) − √(pq) ≤ r(d − q).

    The left side is (d − q)/(√(d/p) + √(q/p)), and d/p ≥ 1/r ≥ 1/r². With ln y ≤ y − 1 at
    y = √(d/p), summing over the symbols gives 2(1 − Σ √(pq)) ≤ D + 2G.
    """
    root = sympy.sqrt
    assert vanishes((root(p * e) - root(p * q)) * (root(e / p) + root(q / p)) - (e - q))
    from_tangent = p * ln(p / e) - 2 * (p - root(p * e))
    assert vanishes(from_tangent.subs(e, p * y**2) - 2 * p * (y - 1 - ln(y)))


@proved("Step 5", loss_bounds)
def test_square_constants():
    """g = t ln t + c(1 − t) − k(1 − t)² ≥ 0 on [0, 1], for (k, c) = (1, 1.21622) and (2, 2.06016).

    g is convex up to 1/2k, so there it lies above a tangent that stays positive. Beyond, it is
    concave and ends at g(1) = 0. With c less by 10⁻⁵, g is negative at the tangent's point.
    """
    k = sympy.Symbol("k")
    g = t * ln(t) + c * (1 - t) - k * (1 - t) ** 2
    assert vanishes(g.diff(t) - (ln(t) + 1 - c + 2 * k * (1 - t)))
    assert (g.diff(t, 2), g.subs(t, 1)) == (1 / t - 2 * k, 0)
    for factor, constant, point in (1, DYNAMIC, "0.3162005"), (2, STATIC, "0.06994365"):
        at = Fraction(point)
        value = at * log(at) + constant * (1 - at) - factor * (1 - at) ** 2
        slope = log(at) + 1 - constant + 2 * factor * (1 - at)
        assert at < Fraction(1, 2 * factor)
        assert abs(slope) / 2 < value < (1 - at) / 10**5


@proved("Step 6")
def test_pinsker():
    """Pinsker's inequality on two symbols: KL(p‖q) − 2(p − q)² is least at q = p, where it is 0."""
    gap = p * ln(p / q) + (1 - p) * ln((1 - p) / (1 - q)) - 2 * (p - q) ** 2
    assert sympy.cancel(gap.diff(q) - (q - p) * (1 - 2 * q) ** 2 / (q * (1 - q))) == 0
    assert gap.subs(q, p) == 0


@proved("Step 7")
def test_dynamic_square_reduces_to_a_sure_symbol():
    """Dynamic, square: in an entry d ≥ p, F = D + cr(Σd − 1) − Σ(p − d)² rises and then may fall.

    Its slope is concave, and cr − 1 > 0 at d = p. So F is least at an end: d = p, Σd = 1 or d = 1.
    At d = 1, the entry's part of F with its share c(1 − p) of cr(Σd − 1) is the g of step 5.
    """
    part = p * ln(p / e) - (p - e) ** 2
    slope = (part + c * r * e).diff(e)
    assert slope.subs(e, p) == c * r - 1
    assert slope.diff(e, 2).is_negative
    assert vanishes(part.subs(e, 1) + c * (1 - p) - (p * ln(p) + c * (1 - p) - (1 - p) ** 2))
    assert DYNAMIC > 1


@proved("Step 8")
def test_static_square_term():
    """Static, square: p ln(p/d) + cr(d − q) ≥ q f(p/q), for f = t ln t with its slope capped at c.

    The left side rises in d from d = p/r on. There it is concave in r, and its values at the ends
    r = 1 and r = p/q are c(p − q) and p ln(p/q). Both c(t − 1), for t ≥ 1, and t ln t are ≥ f,
    as f is 0 at 1 and follows the tangent ct − k from k = e^(c−1) on.
    """
    term = p * ln(p / e) + c * r * (e - q)
    assert vanishes(term.diff(e).subs(e, p / r) - r * (c - 1))
    assert term.diff(e, 2).is_positive
    lowest = term.subs(e, p / r)
    assert sympy.simplify(lowest.diff(r, 2)).is_negative
    assert vanishes(lowest.subs(r, 1) - c * (p - q))
    assert vanishes(lowest.subs(r, p / q) - p * ln(p / q))
    k = sympy.exp(c - 1)
    touching = t * ln(t) - (c * t - k)
    assert vanishes(touching.subs(t, k))
    assert vanishes(touching.diff(t).subs(t, k))


@proved("Step 9")
def test_static_square_reduces_to_a_sure_symbol():
    """Static, square: on two symbols, Σ q f(p/q) − 2T² is concave in the small entry y of q.

    That is while f is on its tangent, so that y < 1/k ≤ ½. At one end it is Pinsker's gap, and at
    y = 0 it is the g of step 5.
    """
    k = sympy.Symbol("k", positive=True)
    gap = p * ln(p / (1 - y)) + c * (1 - p) - k * y - 2 * (1 - p - y) ** 2
    assert vanishes(gap.diff(y, 2) - (p / (1 - y) ** 2 - 4))
    assert vanishes(gap.subs(y, 0) - (p * ln(p) + c * (1 - p) - 2 * (1 - p) ** 2))
    assert STATIC - 1 >= LN2


@st.composite
def steps(draw):
    """Rows p, q and d with a lead r, as any class can give them. Often d is as low as it may be."""
    m = draw(sizes)
    true, static = draw(rows(m)), draw(rows(m) | rows(m, leaky=True))
    ahead = 1 + draw(st.fractions(0, 9, max_denominator=9))
    floors = draw(st.just([0] * m) | rows(m))
    dynamic = [max(b, a / ahead, f) for a, b, f in zip(true, static, floors, strict=True)]
    return true, static, dynamic, ahead


def staked(chance):
    """The selected model is sure of a symbol that has this chance: the worst step."""
    t = Fraction(chance)
    return [t, 1 - t], [Fraction(1), Fraction(0)], [Fraction(1), 1 - t], 1


@property_tested("Steps 3 to 9")
@given(steps())
@example(staked(0))
@example(staked("0.3162"))
@example(staked("0.06994"))
def test_one_step(step):
    """One step's loss is at most D + cG, for each rule and loss with its constant c."""
    true, static, dynamic, ahead = step
    divergence = d.distance("kl", true, dynamic, exact)
    gained = ahead * (sum(dynamic) - sum(static))
    for rule, row in ("dynamic", dynamic), ("static", static), ("static", d.normalized(static)):
        for loss, constant in SHARP[rule].items():
            assert d.distance(loss, true, row, exact) <= divergence + Fraction(constant) * gained


@property_tested("The bounds", loss_bounds)
@given(cases())
@example(ALONE)
@example(STAIRS)
@example(SILENT)
def test_sharp_bounds(case):
    """The loss is at most B(c) = ln(ρ(ε)/w) + cs ≤ c(1/w − 1), for c = 1, 1.21622, 2 or 2.06016."""
    for rule, loss in product(["dynamic", "static", "static-normalized"], ["hellinger", "square"]):
        constant = Fraction(SHARP[rule.removesuffix("-normalized")][loss])
        _, ours = loss_bounds(*case.setting, rule=rule, loss=loss)
        assert ours.left <= ours.bound == log(lead(case, ())) + constant * spare(case)
        assert ours.bound <= constant * (1 / case.w - 1)
