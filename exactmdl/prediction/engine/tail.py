"""A bound on all the loss after step n, in a class of finite models that holds the truth.

Let the truth μ have weight w. Call a member a rival at x if it may still predict otherwise than μ,
and let R(x) = Σ wⱼνⱼ(x)/(w μ(x)) over the rivals.

1. Every rule has Σₐ |p − q| ≤ C min(1, R), where C = 1 + size · most bounds Σp + Σq. Only R < 1
   needs proof, and then no rival is selected. So static MDL has q = p. Bayes gives the rivals a
   posterior of at most R, and is off by at most 2R. Dynamic MDL has q(a) between p(a) and
   p(a) + Σ wⱼνⱼ(xa)/(w μ(x)), so it is off by at most R, or by 2R once normalised. Hybrid MDL
   multiplies that excess by a quotient of weights, which `most` bounds.
2. min(1, R) ≤ Σ √(wⱼνⱼ/wμ), and at length n each root has the mean √(wⱼ/w) Σₓ √(μ(x) νⱼ(x)).
3. That last sum is at most 1, and every L steps multiply it by at most β < 1. Here L is at
   least the number of pairs of states of μ and νⱼ, and β is the largest such sum over L steps from
   any pair. For i.i.d. models L = 1, and β is the Bhattacharyya coefficient.

So a loss with a slope c leaves at most c C Σⱼ √(wⱼ/w) L β^⌊n/L⌋/(1 − β) after step n.

A rival that is behind on every string from step N on adds nothing more to the loss of static MDL,
or to the KL loss of dynamic MDL. It then counts with L = N and β = 0.
test_the_tail_bounds_every_later_step compares that with `definitions.expected_loss`.
"""

from fractions import Fraction
from functools import reduce
from math import inf
from typing import NamedTuple, TypeAlias

from flint import arb

from exactmdl.exact import Real, log, to_fmpq
from exactmdl.models import FiniteModel, State
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.problem import Problem
from exactmdl.prediction.losses import LOSSES, Extent, power_ceiling

StatePair: TypeAlias = tuple[State, State]


class PairTransition(NamedTuple):
    """A symbol that both models allow: √(p ν), ν/p and the next pair of states."""

    root: arb
    ratio: arb
    after: StatePair


Graph: TypeAlias = dict[StatePair, list[PairTransition]]

# Finding β takes about L² operations on balls. Past this Σ L² over the members, no bound is sought.
_MOST_WORK = 3_000_000
_LEAST_PERIOD = 12  # A chain's first step often tells nothing. Over this many, that matters little.
# A rival that falls behind for good only after more steps than this is bounded as any other. The
# limit ends the search, and keeps the walk up to that step short.
_SOON = 1000


class _Rival(NamedTuple):
    """A member that may predict otherwise than the truth: w ν(ε), L, and its `_rivalry`."""

    weight: Fraction
    period: int
    rivalry: Graph


class _Comparison(NamedTuple):
    """How the living members of a class stand to the truth."""

    true_weights: list[Fraction]  # w ν(ε) of those that always predict as the truth does
    rivals: list[_Rival]
    # Whether a member may come to predict as the truth does, with a ν(x) that is not μ(x). For a
    # member that does so from the start, that matters only to hybrid MDL.
    settles: bool


class RivalBound(NamedTuple):
    """What the bound needs of one rival: `odds` is √(wⱼ/w), `period` is L, and `decay` is β.

    From each pair of states, νⱼ/μ can grow by some largest factor in r ≤ L steps. `peaks[r]` holds
    the least and the largest of those factors.
    """

    odds: arb
    period: int
    decay: arb
    peaks: list[tuple[arb, arb]]

    def leads_somewhere(self, n: int) -> bool:
        """True only if wⱼνⱼ > wμ on some string of length n."""
        if not self.peaks:
            return False
        rounds, rest = divmod(n, self.period)
        whole, part = (self.peaks[r][0] for r in (self.period, rest))
        return bool(self.odds**2 * whole**rounds * part > 1)

    def once_behind(self) -> "RivalBound":
        """Return the rival with β = 0 if it is soon behind for good, and else unchanged."""
        *parts, whole = (largest for _, largest in self.peaks)
        if not whole <= 1:
            return self
        lead = self.odds**2 * reduce(arb.max, parts)
        for rounds in range(1, _SOON // self.period + 1):
            lead *= whole
            if lead < 1:
                return RivalBound(self.odds, rounds * self.period, arb(0), [])
        return self


class TailBound(NamedTuple):
    """The bound above. `whole` is the sum of all steps, where that has a closed form."""

    factor: arb
    rivals: list[RivalBound]
    whole: Real | None

    def after(self, n: int) -> arb:
        """A bound on the loss of any run of steps after the n-th."""
        sums = (odds * L * decay ** (n // L) / (1 - decay) for odds, L, decay, _ in self.rivals)
        return self.factor * sum(sums, arb(0))

    def cut(self, bits: int) -> int:
        """A step after which about 2^−bits is left."""
        steps = [0]
        for odds, period, decay, _ in self.rivals:
            first = self.factor * len(self.rivals) * odds * period / (1 - decay)
            rounds = 0 if decay == 0 else float((first * 2**bits).log() / -decay.log())
            steps.append(period * (int(max(rounds, 0)) + 1))
        return max(steps)

    def is_overtaken(self, n: int) -> bool:
        """True only if some rival leads the truth on some string of length n."""
        return any(rival.leads_somewhere(n) for rival in self.rivals)

    def vanishes(self) -> bool:
        """Whether every rival is gone after finitely many steps."""
        return all(rival.decay == 0 for rival in self.rivals)


def telescopes(problem: Problem) -> bool:
    """Whether the first n steps add up to E ln(μ(x) f(ε)/f(x)), for f = ξ or ρ."""
    rule = problem.predictor.rule if isinstance(problem.predictor, ClassPredictor) else None
    return problem.loss == LOSSES["kl"] and rule in ("bayes", "dynamic")


def tail_of(problem: Problem, horizon: float) -> TailBound | None:
    """Return the bound, if the problem has one that is worth its cost for this horizon."""
    truth, predictor, slope = problem.truth, problem.predictor, problem.slope
    if slope is None or not isinstance(predictor, ClassPredictor):
        return None
    if not (isinstance(truth, FiniteModel) and truth.never_leaks()):
        return None
    comparison = _compare(truth, predictor, room=min(horizon**2, _MOST_WORK))
    if comparison is None:
        return None
    true_weights, others, settles = comparison
    # Hybrid MDL can swing for ever between members that predict alike, as in Example 17.
    if not true_weights or (settles and predictor.rule == "hybrid"):
        return None
    has_closed_form = telescopes(problem) and not settles
    is_dynamic_kl = has_closed_form and predictor.rule == "dynamic"
    leaders_decide = is_dynamic_kl or predictor.formula.joint is None
    w = max(true_weights)
    rivals = [_rival_bound(rival, w, leaders_decide) for rival in others]
    if not all(rival.decay < 1 for rival in rivals):
        return None
    if has_closed_form:
        # f(x)/μ(x) tends to the true members' part, and what is left is at most E ln(1 + R).
        join = sum if predictor.rule == "bayes" else max
        everyone = true_weights + [rival.weight for rival in others]
        return TailBound(arb(2), rivals, log(Fraction(join(everyone), join(true_weights))))
    if slope == inf:  # Only a loss of 0 can be proved, once no rival is left.
        tail = TailBound(arb(1), rivals, None)
        return tail if tail.vanishes() else None
    distance = power_ceiling(Extent(len(truth.alphabet), *predictor.entry_range(1)))
    return TailBound(arb(to_fmpq(Fraction(slope) * distance)), rivals, None)


def _compare(truth: FiniteModel, predictor: ClassPredictor, room: float) -> _Comparison | None:
    """Compare each member with the truth. Return None if one is not finite, or Σ L² > room."""
    true_weights = []
    rivals = []
    settles = False
    for model, weight in zip(predictor.members.models, predictor.members.weights, strict=True):
        if not isinstance(model, FiniteModel):
            return None
        graph = _pairs(truth, model, room)
        if graph is None:
            return None
        room -= len(graph) ** 2
        if not model.mass:
            continue
        rivalry = _rivalry(graph, truth, model)
        if rivalry:
            period = max(len(graph), _LEAST_PERIOD) if len(graph) > 1 else 1
            rivals.append(_Rival(weight * model.mass, period, rivalry))
            if len(rivalry) < len(graph):
                settles = True
        else:
            true_weights.append(weight * model.mass)
            if predictor.rule == "hybrid" and model.mass < 1:
                settles = True
    return _Comparison(true_weights, rivals, settles)


def _rival_bound(rival: _Rival, w: Fraction, leaders_decide: bool) -> RivalBound:
    """Bound one rival. With `leaders_decide`, it adds no loss while it is behind the truth."""
    odds = arb(to_fmpq(rival.weight / w)).sqrt()
    decay = _decay(rival.rivalry, rival.period)
    if not leaders_decide:
        return RivalBound(odds, rival.period, decay, [])
    return RivalBound(odds, rival.period, decay, _peaks(rival.rivalry, rival.period)).once_behind()


def _pairs(truth: FiniteModel, model: FiniteModel, room: float) -> Graph | None:
    """Return the pairs of states that strings possible for both can reach, or None if L² > room."""
    graph: Graph = {}
    pending = [(truth.start, model.start)]
    while pending:
        pair = pending.pop()
        if pair in graph:
            continue
        graph[pair] = _transitions(truth, model, pair)
        pending += [edge.after for edge in graph[pair]]
        if len(graph) ** 2 > room:
            return None
    return graph


def _transitions(truth: FiniteModel, model: FiniteModel, pair: StatePair) -> list[PairTransition]:
    true_state, state = pair
    edges = []
    for symbol, p, q in zip(truth.alphabet, truth.row(true_state), model.row(state), strict=True):
        if p and q:
            after = truth.step(true_state, symbol), model.step(state, symbol)
            edges.append(PairTransition(arb(to_fmpq(p * q)).sqrt(), arb(to_fmpq(q / p)), after))
    return edges


def _rivalry(graph: Graph, truth: FiniteModel, model: FiniteModel) -> Graph:
    """The part of the graph from which two different rows can be reached."""
    found = {pair for pair in graph if truth.row(pair[0]) != model.row(pair[1])}
    for _ in range(len(graph)):  # No shortest path is longer.
        for pair in reversed(graph):
            if pair not in found and any(edge.after in found for edge in graph[pair]):
                found.add(pair)
    return {pair: [edge for edge in graph[pair] if edge.after in found] for pair in found}


def _decay(rivalry: Graph, steps: int) -> arb:
    """An upper bound on β."""
    sums = dict.fromkeys(rivalry, arb(1))
    for _ in range(steps):
        sums = {
            pair: sum([edge.root * sums[edge.after] for edge in edges], arb(0))
            for pair, edges in rivalry.items()
        }
    return max(value.upper() for value in sums.values())


def _peaks(rivalry: Graph, steps: int) -> list[tuple[arb, arb]]:
    """Return `RivalBound.peaks`: the least and largest peak of νⱼ/μ after 0, 1, …, steps."""
    most = dict.fromkeys(rivalry, arb(1))
    peaks = [(arb(1), arb(1))]
    for _ in range(steps):
        most = {
            pair: reduce(arb.max, [edge.ratio * most[edge.after] for edge in edges], arb(0))
            for pair, edges in rivalry.items()
        }
        peaks.append((reduce(arb.min, most.values()), reduce(arb.max, most.values())))
    return peaks
