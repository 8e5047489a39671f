"""The selected model after every prefix of one history, in linear time.

It computes `definitions.selected`, and tests/prediction/classes/test_selection.py holds it to that.
The masses travel as doubles with a proved error. Only those too close to part are compared exactly.
"""

from collections.abc import Iterator
from operator import mul

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from exactmdl.exact import fold, to_fmpq
from exactmdl.models import State
from exactmdl.models.float_steps import ROUNDINGS, Floats, float_steps, rounded
from exactmdl.models.histories import Encoded
from exactmdl.prediction.classes.posterior import Members
from exactmdl.prediction.rules import break_tie

# A step costs its own roundings, one in the product and at most one in the carry between chunks.
# So a mass of k factors is off by a factor within (1 ± 2⁻⁵³)^(7k), and the quotient of two masses
# falls short by less than 14k · 2⁻⁵³. Twice that also covers the rounding of the threshold.
_SLACK = 4 * (ROUNDINGS + 2) * 2.0**-53
_WIDTH = 1000  # So many mantissas, and one more, have a product that is a normal double.
_CELLS = 10**6  # masses held at a time


def selected_along(members: Members, history: Encoded) -> tuple[int, ...]:
    """The index of νˣ for each prefix x of the history, the empty one first."""
    chosen, odds = list[int](), _Odds(members, history)
    everyone = tuple(range(len(members.models)))

    def among(ties: tuple[int, ...], length: int) -> int:
        return break_tie(members.tie, ties, members.weights, length)

    for living, (mantissas, exponents) in _masses(members, history):
        first, factors = len(chosen), len(chosen) + mantissas.shape[1]
        # Scale each column by its largest power of 2. A mass two powers lower is out of the race.
        top = np.where(mantissas > 0, exponents, exponents.min()).max(axis=0)
        masses = np.ldexp(mantissas, np.maximum(exponents - top, -2).astype(np.int32))
        masses = masses[:, : np.count_nonzero(masses.any(axis=0))]  # while ρ(x) > 0
        possible = masses >= masses.max(axis=0) * (1 - _SLACK * factors)
        chosen += living[possible.argmax(axis=0)].tolist()
        for t in np.flatnonzero(possible.sum(axis=0) > 1).tolist():
            close = tuple(living[possible[:, t]].tolist())
            chosen[first + t] = among(odds.largest(close, first + t), first + t)
    # From the first x with ρ(x) = 0 on, all tie.
    return *chosen, *[among(everyone, t) for t in range(len(chosen), len(history) + 1)]


def _masses(members: Members, history: Encoded) -> Iterator[tuple[NDArray[np.intp], Floats]]:
    """The living models' indices and w ν(x), with a column for each of the next prefixes x."""
    models = members.models
    width = min(_WIDTH, _CELLS // len(models) + 1)
    steps = [float_steps(model, history, width) for model in models]
    prior = rounded(w * nu.checked_mass() for w, nu in zip(members.weights, models, strict=True))
    living = np.arange(len(models))
    mantissas, exponents = prior.mantissas[:, None], prior.exponents[:, None]
    yield living, Floats(mantissas, exponents)
    for _ in range(0, len(history), width):
        if not (alive := mantissas[:, -1] > 0).any():
            return
        living = living[alive]
        chunks = [next(steps[i]) for i in living.tolist()]
        products = np.cumprod([chunk.mantissas for chunk in chunks], axis=1)
        sums = np.cumsum([chunk.exponents for chunk in chunks], axis=1, dtype=np.int64)
        mantissas, shifts = np.frexp(mantissas[alive, -1:] * products)
        exponents = exponents[alive, -1:] + sums + shifts
        yield living, Floats(mantissas, exponents)


class _Odds:
    """The exact posterior odds of pairs of members. Each pair goes on from where it last stood."""

    def __init__(self, members: Members, history: Encoded):
        self._members, self._history = members, history
        self._known: dict[tuple[int, int], tuple[int, list[State], fmpq]] = {}

    def largest(self, indices: tuple[int, ...], length: int) -> tuple[int, ...]:
        """Those of some living members whose mass is largest after so many symbols."""
        best = [indices[0]]
        for j in indices[1:]:
            if (odds := self._of(j, best[0], length)) >= 1:
                best = [*best, j] if odds == 1 else [j]
        return tuple(best)

    def _of(self, i: int, j: int, length: int) -> fmpq:
        pair = first, second = self._members.models[i], self._members.models[j]
        if (i, j) not in self._known:
            weights = self._members.weights
            prior = weights[i] * first.checked_mass() / (weights[j] * second.checked_mass())
            self._known[i, j] = 0, [first.start, second.start], to_fmpq(prior)
        reached, states, odds = self._known[i, j]
        factors = [odds]
        for place in self._history.places[reached:length]:
            symbol, machines = self._history.alphabet[place], list(zip(pair, states, strict=True))
            p, q = [to_fmpq(model.checked_row(state)[place]) for model, state in machines]
            states = [model.step(state, symbol) for model, state in machines]
            factors.append(p / q)
        odds = fold(mul, factors)
        self._known[i, j] = length, states, odds
        return odds
