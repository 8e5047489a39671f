"""Ruling models out by a race of their code lengths, before their masses are formed."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from operator import mul

from exactmdl.filters.fixed_point import FINE_PLACES, fixed_log
from exactmdl.filters.race import Race
from exactmdl.models import IID, Row
from exactmdl.models.powers import Powers

COST_ERROR = 2  # A cost is the difference of two logarithms, each off by less than 1.


def cost(p: Fraction, places: int = FINE_PLACES) -> int:
    """−ln p in fixed point, for p > 0."""
    return fixed_log(p.denominator, places) - fixed_log(p.numerator, places)


def candidates(masses: Mapping[int, Powers], rows: Mapping[int, Row]) -> list[int]:
    """The models, by index, that are not proved to miss the maximum of w ν(x).

    Given their `rows` ν(·|x), it adds those that may reach the maximum of w ν(xa) for some a.
    """
    lengths = {i: -sum(map(mul, m.values(), map(fixed_log, m))) for i, m in masses.items()}
    logarithms = max([sum(map(abs, mass.values())) for mass in masses.values()], default=0)
    race = Race(lengths, error=logarithms)
    kept = set(race.contenders())
    for column in zip(*rows.values(), strict=True):
        costs = {i: cost(p) for i, p in zip(rows, column, strict=True) if p}
        kept.update(race.plus(costs, COST_ERROR).contenders())
    return sorted(kept)


class CostTable:
    """`candidates` for i.i.d. models, whose lengths are one table of costs times the counts."""

    def __init__(self, models: Sequence[IID], weights: Sequence[Fraction]):
        masses = [w * model.mass for w, model in zip(weights, models, strict=True)]
        self._priors = {i: cost(mass) for i, mass in enumerate(masses) if mass}
        columns = zip(*[model.probabilities for model in models], strict=True)
        self._columns = [{i: cost(p) for i, p in enumerate(column) if p} for column in columns]

    def candidates(self, counts: Sequence[int]) -> list[int]:
        """The models that are not proved to miss a positive maximum of w ν(x)."""
        lengths = self._priors
        for count, costs in zip(counts, self._columns, strict=True):
            if count:
                lengths = {i: x + count * costs[i] for i, x in lengths.items() if i in costs}
        return Race(lengths, error=COST_ERROR * (1 + sum(counts))).contenders()
