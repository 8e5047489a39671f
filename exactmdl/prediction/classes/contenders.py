"""Ruling models out with balls, before their masses are formed."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from flint import arb

from exactmdl.exact import to_fmpq
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.models.powers import Powers


class Contest:
    """Several maxima at once: that of w ν(x), and perhaps that of w ν(xa) for each symbol a."""

    def __init__(self) -> None:
        self._floors: dict[int, arb] = defaultdict(arb)  # a lower bound on each maximum
        self._scores: dict[int, dict[int, arb]] = {}

    def enter(self, index: int, mass: Powers, row: Sequence[Fraction]) -> None:
        """Add a model by its w ν(x) and, if the maxima after x are wanted, its ν(·|x)."""
        at_precision(FIRST_PRECISION, self._enter, index, mass, row)

    def _enter(self, index: int, mass: Powers, row: Sequence[Fraction]) -> None:
        ball = arb(1)
        for base, exponent in mass.items():
            if exponent:
                ball *= arb(base) ** exponent
        # The key −1 stands for x itself. A score of 0 is never one that matters.
        scores = {a: ball * to_fmpq(p) for a, p in enumerate(row) if p} | {-1: ball}
        for a, score in scores.items():
            self._floors[a] = max(self._floors[a], score.lower())
        self._scores[index] = scores

    def remaining(self) -> list[int]:
        """The models, in order of entry, that are not proved to miss every maximum."""
        self._scores = {
            index: scores
            for index, scores in self._scores.items()
            if not all(score < self._floors[a] for a, score in scores.items())
        }
        return list(self._scores)
