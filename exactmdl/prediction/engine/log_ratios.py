"""The KL loss of a rule that predicts f(xa)/f(x), in a class of i.i.d. models.

Bayes has f = ξ, dynamic MDL f = ρ, and hybrid MDL f(x) = νˣ(x). The logarithms telescope, so a run
of steps adds up to the fall of E ln(f(x)/μ(x)), which depends on the counts of x alone.
"""

from collections.abc import Callable
from functools import reduce
from math import prod
from operator import add

from flint import arb, fmpq

from exactmdl.exact import limits, to_fmpq
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.counted import IIDLeaders
from exactmdl.prediction.engine.counts import CountTuple, give_or_take, multinomial
from exactmdl.prediction.engine.problem import Problem, iid_members, true_row

_MASSES_A_VISIT = 4  # One member's mass at one count is a few products, far less than a visit.


def telescoped(problem: Problem, first: int, last: int, floor: arb) -> arb:
    """The loss of the steps first + 1, …, last. Counts rarer than `floor` are only bounded."""
    return _log_ratio(problem, first, floor) - _log_ratio(problem, last, floor)


def _log_ratio(problem: Problem, n: int, floor: arb) -> arb:
    """Enclose E ln(f(x)/μ(x)) over the strings of length n, in the unit of `_ratio`."""
    truth = true_row(problem.truth, problem.truth.start)
    members = iid_members(problem)
    masses, rest = multinomial(n, truth, floor)
    limits.VISITS.check(len(masses) * len(members) // _MASSES_A_VISIT, "Try a shorter horizon.")
    ratio = _ratio(problem)
    expectation = sum([ratio(counts).log() * mass for counts, mass in masses.items()], arb(0))
    # Both sides of the ratio lie between 1 and a weight times the least entry to the n-th power.
    rows = [truth] + [row for _, row in members]
    least = min(p for row in rows for p in row if p)
    most = -n * arb(least).log() - arb(min(w for w, _ in members)).log()
    return expectation + give_or_take(rest * most)


def _ratio(problem: Problem) -> Callable[[CountTuple], arb]:
    """f(x)/μ(x), in a unit that makes it exactly 1 where MDL selects the truth."""
    predictor = problem.predictor
    assert isinstance(predictor, ClassPredictor)
    truth = true_row(problem.truth, problem.truth.start)
    members = iid_members(problem)
    odds = [[arb(q / p if p else 1) for p, q in zip(truth, row, strict=True)] for _, row in members]
    if predictor.rule == "hybrid":
        leaders = IIDLeaders(predictor.members)
        models = predictor.members.models
        rows = dict(zip(predictor.start.living.indices, odds, strict=True))

        def of_selected(counts: CountTuple) -> arb:
            i = leaders.after(counts).selected()
            return prod(map(pow, rows[i], counts), start=arb(to_fmpq(models[i].mass)))

        return of_selected
    unit = max([w for w, row in members if row == truth], default=fmpq(1))
    weights = [arb(w / unit) for w, _ in members]
    join = add if predictor.rule == "bayes" else arb.max

    def of_all(counts: CountTuple) -> arb:
        pairs = zip(weights, odds, strict=True)
        return reduce(join, [prod(map(pow, row, counts), start=w) for w, row in pairs])

    return of_all
