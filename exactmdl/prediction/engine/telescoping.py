"""The KL loss of Bayes or dynamic MDL on i.i.d. models, as one expectation at the last step.

Their predictions are quotients f(xa)/f(x), for f = ξ or ρ. So the logarithms telescope, and n
steps add up to E ln(μ(x)/f(x)) + ln f(ε), which depends on the counts of x alone. It is
`definitions.expected_loss`, and test_a_shortcut_agrees_with_the_general_engine holds it to that.
"""

from functools import reduce
from math import prod
from operator import add

from flint import arb

from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.counts import give_or_take, multinomial
from exactmdl.prediction.engine.problem import iid_members, true_row
from exactmdl.prediction.engine.series import NEAR, Series
from exactmdl.prediction.losses import Scalar


class TelescopingSeries(Series):
    _walked = 0  # the last step that the general method has made

    def head(self, first: int, last: int, precision: int) -> Scalar:
        if last <= self._walked + NEAR or not self.few_counts(last):
            self._walked = max(self._walked, last)
            return super().head(first, last, precision)
        return self._cumulative(last, precision) - (first and self._cumulative(first, precision))

    def _cumulative(self, n: int, precision: int) -> arb:
        problem = self.problem
        assert isinstance(problem.predictor, ClassPredictor)
        join = add if problem.predictor.rule == "bayes" else arb.max
        truth, members = true_row(problem.truth, problem.truth.start), iid_members(problem)
        support = [a for a, p in enumerate(truth) if p]
        weights = [arb(w) for w, _ in members]
        ratios = [[arb(row[a] / truth[a]) for a in support] for _, row in members]
        masses, rest = multinomial(n, [truth[a] for a in support], arb(2) ** -precision)
        problem.limit.check(len(masses) * len(members) // 4, "Try a shorter horizon.")
        expectation = arb(0)
        for counts, mass in masses.items():
            pairs = zip(weights, ratios, strict=True)
            scores = [prod(map(pow, row, counts), start=w) for w, row in pairs]
            expectation += reduce(join, scores).log() * mass
        # μ(x) and f(x) both lie between 1 and a weight times the least entry to the n-th power.
        least = min(p for row in (truth, *(row for _, row in members)) for p in row if p)
        most = -n * arb(least).log() - arb(min(w for w, _ in members)).log()
        return reduce(join, weights).log() - expectation + give_or_take(rest * most)
