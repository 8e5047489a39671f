"""The first members of a countable class among which MDL selects, up to a horizon.

If one member gives every string up to the horizon more mass than the tail after some index has,
no later member is ever selected. The MDL rules are then exactly those of a finite class.
"""

from math import isqrt

from flint import arb, fmpq

from exactmdl.exact import to_fmpq
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.models import Predictor, Symbol
from exactmdl.models.immutable import is_unchanged
from exactmdl.prediction.classes.countable import CountableClass
from exactmdl.prediction.classes.enumeration import Member, stages
from exactmdl.prediction.classes.finite import ModelClass

_OPENING = 64  # A member with a floor under all its probabilities is sought among so many.
_LONGEST_TRIAL = 20  # symbols. A sum over single histories seldom gets further.
_UNUSUAL = 8  # A sum may drop the histories of symbols that are this much rarer than the likeliest.


def reduce_to_finite(models: CountableClass, truth: Predictor, length: int) -> ModelClass | None:
    """That finite class, or None if a sum has to ask about each history, or is quicker that way."""
    if models._selects_directly or not is_unchanged(models):
        return None
    members = models._members
    histories = _count_histories(truth, length, most=isqrt(models.budget) + 1)
    most, floor = min(models.budget, histories**2), fmpq(0)
    opening = members.scan(1, most)
    for new in stages(1, most):
        if new.start < _OPENING:
            next(opening)
            floor = max(floor, *(_floor(members.seen[i], length) for i in new))
        if floor and members.promised(new.stop) < floor:
            next(members.scan(new.stop, most))
            first, weights, _ = zip(*[members.seen[i] for i in range(new.stop)], strict=True)
            return ModelClass(first, weights, tie=models.tie)
    _try_hard_history(models, truth, min(length - 1, _LONGEST_TRIAL))
    return None


def _try_hard_history(models: CountableClass, truth: Predictor, length: int) -> None:
    """Let too small a budget fail now: select along the usual symbols that keep ρ least."""
    history: tuple[Symbol, ...] = ()
    for _ in range(length):
        row = truth.predict(history)
        usual = [(*history, a) for a, p in row.items() if p * _UNUSUAL >= max(row.values())]
        history = min(usual, key=models.two_part)


def _count_histories(truth: Predictor, length: int, most: int) -> int:
    """How many histories the truth can give before its last symbol. It counts up to `most`."""
    states = [truth.start]
    for _ in range(length - 1):
        rows = (zip(truth.alphabet, truth.checked_row(state), strict=True) for state in states)
        pairs = zip(states, rows, strict=True)
        states = [truth.step(state, a) for state, row in pairs for a, p in row if p]
        if len(states) >= most:
            break
    return len(states)


def _floor(member: Member, length: int) -> fmpq:
    """A lower bound on a member's w ν(x), for all x up to this length."""
    model, weight, _ = member
    prior, least = to_fmpq(weight * model.checked_mass()), to_fmpq(model.entry_range(length)[0])
    return at_precision(FIRST_PRECISION, lambda: (prior * arb(least) ** length).lower().fmpq())
