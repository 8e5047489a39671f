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

# A member with a floor under all its probabilities is sought among about this many first ones.
# Later members are light, so their floors would seldom repay reading them.
_SEARCHED_MEMBERS = 64
# The symbols of the trial history. A sum over single histories seldom gets further, as 2^20 of
# them pass `limits.STATES`.
_LONGEST_TRIAL = 20
# The trial avoids symbols that are this many times rarer than the likeliest. A sum may drop their
# histories, so a failure there need not be one of the sum.
_RARITY = 8


def reduce_to_finite(models: CountableClass, truth: Predictor, length: int) -> ModelClass | None:
    """Return the class of the first members, if no later one is selected up to this length.

    Return None if a sum has to select anew at each history, or is quicker that way.
    """
    if models._selects_directly or not is_unchanged(models):
        return None
    members = models._members
    # With more members than the square of the number of histories, selecting at each is preferred.
    histories = _count_histories(truth, length, most=isqrt(models.budget) + 1)
    most = min(models.budget, histories**2)
    floor = fmpq(0)  # a lower bound on ρ(x)
    search = members.scan(1, most)
    for new in stages(1, most):
        if new.start < _SEARCHED_MEMBERS:
            next(search)  # This reads the stage's members.
            floor = max(floor, *(_floor(members.seen[i], length) for i in new))
        if floor and members.promised(new.stop) < floor:
            next(members.scan(new.stop, most))  # This reads all members up to there.
            first, weights, _ = zip(*[members.seen[i] for i in range(new.stop)], strict=True)
            return ModelClass(first, weights, tie=models.tie)
    _try_hard_history(models, truth, min(length - 1, _LONGEST_TRIAL))
    return None


def _try_hard_history(models: CountableClass, truth: Predictor, length: int) -> None:
    """Select along the likely symbols that keep ρ least, so that too small a budget fails early."""
    history: tuple[Symbol, ...] = ()
    for _ in range(length):
        row = truth.predict(history)
        usual = [(*history, a) for a, p in row.items() if p * _RARITY >= max(row.values())]
        history = min(usual, key=models.two_part)


def _count_histories(truth: Predictor, length: int, most: int) -> int:
    """Count the histories that the truth can give before its last symbol, stopping at `most`."""
    states = [truth.start]
    for _ in range(length - 1):
        following = []
        for state in states:
            row = zip(truth.alphabet, truth.checked_row(state), strict=True)
            following += [truth.step(state, symbol) for symbol, p in row if p]
        states = following
        if len(states) >= most:
            break
    return len(states)


def _floor(member: Member, length: int) -> fmpq:
    """Return a lower bound on a member's w ν(x), for all x up to this length."""
    model, weight, _ = member
    prior = to_fmpq(weight * model.checked_mass())
    least = to_fmpq(model.entry_range(length)[0])
    return at_precision(FIRST_PRECISION, lambda: (prior * arb(least) ** length).lower().fmpq())
