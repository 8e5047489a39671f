"""Ruling models out by their rounded code lengths, before their exact masses are formed.

The *candidates* are the models that the rounding error leaves a chance of maximising w ν(x).
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from operator import mul

from exactmdl.filters.fixed_point import FINE_PLACES, fixed_log
from exactmdl.filters.race import Race
from exactmdl.models import IID, Row
from exactmdl.models.powers import Powers

COST_ERROR = 2  # A cost is the difference of two logarithms, each off by less than 1.


def cost(p: Fraction, places: int = FINE_PLACES) -> int:
    """Return −ln p in fixed point, for p > 0."""
    return fixed_log(p.denominator, places) - fixed_log(p.numerator, places)


def _length(mass: Powers) -> int:
    """Return −ln of a product of powers, in fixed point."""
    return -sum(map(mul, mass.values(), map(fixed_log, mass.keys())))


def candidates(masses: Mapping[int, Powers], rows: Mapping[int, Row]) -> list[int]:
    """Return the indices of the models that are not proved to miss the maximum of w ν(x).

    Given their `rows` ν(·|x), it adds those that may reach the maximum of w ν(xa) for some a.
    """
    lengths = {i: _length(mass) for i, mass in masses.items()}
    # Each logarithm is off by less than 1, and enters a length as many times as its exponent.
    logarithms = max([sum(map(abs, mass.values())) for mass in masses.values()], default=0)
    race = Race(lengths, error=logarithms)
    kept = set(race.candidates())
    for column in zip(*rows.values(), strict=True):
        costs = {i: cost(p) for i, p in zip(rows, column, strict=True) if p}
        kept.update(race.plus(costs, COST_ERROR).candidates())
    return sorted(kept)


class CostTable:
    """`candidates` for i.i.d. models, whose lengths are one table of costs times the counts."""

    def __init__(self, models: Sequence[IID], weights: Sequence[Fraction]):
        masses = [w * model.mass for w, model in zip(weights, models, strict=True)]
        self._priors = {i: cost(mass) for i, mass in enumerate(masses) if mass}
        columns = zip(*[model.probabilities for model in models], strict=True)
        self._columns = [{i: cost(p) for i, p in enumerate(column) if p} for column in columns]

    def candidates(self, counts: Sequence[int]) -> list[int]:
        """Return the models that are not proved to miss a positive maximum of w ν(x)."""
        lengths = self._priors
        for count, costs in zip(counts, self._columns, strict=True):
            if count:
                lengths = {i: x + count * costs[i] for i, x in lengths.items() if i in costs}
        return Race(lengths, error=COST_ERROR * (1 + sum(counts))).candidates()
