"""The selected model after every prefix of one history, in linear time.

It computes `definitions.selected`, and tests/prediction/classes/test_selection.py holds it to that.
The masses travel as balls. Only two that the balls cannot part are compared exactly.
"""

from collections.abc import Iterator
from functools import lru_cache
from operator import mul

from flint import arb, fmpq

from exactmdl.exact import fold, to_fmpq
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.models import FiniteModel, State
from exactmdl.models.histories import Encoded
from exactmdl.prediction.classes.posterior import Members, Posterior, advance
from exactmdl.prediction.rules import break_tie


def selected_along(members: Members, history: Encoded) -> tuple[int, ...]:
    """The index of νˣ for each prefix x of the history, the empty one first."""
    return at_precision(FIRST_PRECISION, tuple, _selections(members, history))


def _selections(members: Members, history: Encoded) -> Iterator[int]:
    recurring = all(isinstance(model, FiniteModel) for model in members.models)
    edge_from = lru_cache(1024)(members.edge) if recurring else members.edge
    living, integers = members.start()
    masses, odds = list(map(arb, integers)), _Odds(members, history)
    for length in range(len(history) + 1):
        ties = Posterior(members, length, living, masses).ties()
        if masses and len(ties) > 1:
            ties = odds.largest(ties, length)
        yield break_tie(members.tie, ties, members.weights, length)
        if length < len(history):
            edge = edge_from(living, history.places[length])
            living, masses = edge.target, advance(masses, edge)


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
