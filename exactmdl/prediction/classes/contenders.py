"""Ruling models out by bounds on the logarithms of their masses, before those are formed."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from operator import mul

from flint import arb, fmpz

from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.models import IID, Row
from exactmdl.models.powers import LONG, Powers, times

_SCALE = 1 << 80
_LOG_ZERO = -(_SCALE**2)  # below the score of any history that is possible
_KEPT = 100_000


class _ScaledLogs(dict[int, int]):
    """The integer nearest to _SCALE · ln n, by n."""

    def __missing__(self, n: int) -> int:
        precision = FIRST_PRECISION
        while (nearest := at_precision(precision, _nearest, n)) is None:
            precision *= 2  # This ends, as ln n is 0 or irrational.
        if len(self) > _KEPT:
            self.clear()
        return self.setdefault(n, int(nearest)) if n < LONG else int(nearest)


def _nearest(n: int) -> fmpz | None:
    return (arb(n).log() * _SCALE + 0.5).floor().unique_fmpz()


_scaled_log = _ScaledLogs().__getitem__


def _log_bounds(powers: Powers, start: tuple[int, int] = (0, 0)) -> tuple[int, int]:
    """Integers around _SCALE times a product's logarithm. Each factor errs by at most ½."""
    middle = sum(map(mul, powers.values(), map(_scaled_log, powers)))
    error = sum(map(abs, powers.values()))
    return start[0] + middle - error, start[1] + middle + error


def _near_the_top(bounds: Mapping[int, tuple[int, int]]) -> list[int]:
    floor = max([low for low, _ in bounds.values()], default=0)
    return [i for i, (_, high) in bounds.items() if high >= floor]


def contenders(masses: Mapping[int, Powers], rows: Mapping[int, Row]) -> list[int]:
    """The models, by index, that are not proved to miss the maximum of w ν(x).

    Given their `rows` ν(·|x), it adds those that may reach the maximum of w ν(xa) for some a.
    """
    bounds = {i: _log_bounds(mass) for i, mass in masses.items()}
    kept = set(_near_the_top(bounds))
    for column in zip(*rows.values(), strict=True):
        entries = zip(rows, column, strict=True)
        after = {i: _log_bounds(times({}, p), bounds[i]) for i, p in entries if p}
        kept.update(_near_the_top(after))
    return sorted(kept)


class LogTable:
    """`contenders` for i.i.d. models, whose scores are one table of logarithms times the counts."""

    def __init__(self, models: Sequence[IID], weights: Sequence[Fraction]):
        self._priors = [_entry(w * model.mass) for w, model in zip(weights, models, strict=True)]
        columns = zip(*[model.probabilities for model in models], strict=True)
        self._columns = [list(map(_entry, column)) for column in columns]

    def contenders(self, counts: Sequence[int]) -> list[int]:
        """The models that are not proved to miss a positive maximum of w ν(x)."""
        scores = self._priors
        for count, column in zip(counts, self._columns, strict=True):
            if count:
                scores = [score + count * x for score, x in zip(scores, column, strict=True)]
        # Each entry errs by at most 1, and a score has one for the prior and one for each symbol.
        floor = max(scores) - 2 * (1 + sum(counts))
        return [i for i, score in enumerate(scores) if score >= floor]


def _entry(p: Fraction) -> int:
    return _scaled_log(p.numerator) - _scaled_log(p.denominator) if p else _LOG_ZERO
