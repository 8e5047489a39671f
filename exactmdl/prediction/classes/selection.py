"""The selected model after every prefix of one history, as a race of code lengths.

It computes `definitions.selected`, and tests/prediction/classes/test_selection.py holds it to that.
"""

from operator import mul

import numpy as np
from flint import fmpq

from exactmdl.exact import fold, limits, to_fmpq
from exactmdl.filters.fixed_point import ARRAY_PLACES
from exactmdl.filters.race import BLOCK, Array, Leaders, Race
from exactmdl.models import State
from exactmdl.models.histories import Encoded, encode
from exactmdl.prediction.classes.posterior import Members, posterior_after
from exactmdl.prediction.classes.pruning import COST_ERROR, cost
from exactmdl.prediction.classes.step_costs import step_costs
from exactmdl.prediction.rules import break_tie

_FEW_MODELS = 10  # To list a selection takes as long as the steps of so many.
_CELLS = 10**6  # costs held at a time


def selected_along(members: Members, history: Encoded) -> tuple[int, ...]:
    """The index of νˣ for each prefix x of the history, the empty one first."""
    limits.SELECTION_STEPS.check(len(history) * max(len(members.models), _FEW_MODELS))
    at_start, _ = posterior_after(members, encode((), history.alphabet), leaders=True)
    chosen = [at_start.selected()]
    masses = [w * nu.checked_mass() for w, nu in zip(members.weights, members.models, strict=True)]
    priors = {i: cost(mass, ARRAY_PLACES) for i, mass in enumerate(masses) if mass}
    race, width = Race(priors, COST_ERROR), min(BLOCK, _CELLS // len(masses) + 1)
    costs = _MemberCosts(members, history, width)
    for start in range(0, len(history), width):
        leaders = race.run(costs, min(start + width, len(history)))
        chosen += _selected(members, leaders, start + 1)
    return tuple(chosen)


def _selected(members: Members, leaders: Leaders, first_length: int) -> list[int]:
    chosen: list[int] = leaders.first().tolist()
    everyone = tuple(range(len(members.models)))  # They all tie once ρ(x) = 0.
    for t in np.flatnonzero(leaders.leads.sum(axis=0) != 1).tolist():
        ties = tuple(leaders.rows[leaders.leads[:, t]].tolist()) or everyone
        chosen[t] = break_tie(members.tie, ties, members.weights, first_length + t)
    return chosen


class _MemberCosts:
    """The `Costs` of a class's members along a history. They are read `width` steps at a time."""

    error = COST_ERROR

    def __init__(self, members: Members, history: Encoded, width: int):
        self._members, self._history = members, history
        self._costs = [step_costs(model, history, width) for model in members.models]
        self._known: dict[tuple[int, int], tuple[int, list[State], fmpq]] = {}

    def rounded(self, row: int, start: int, stop: int) -> Array:
        return next(self._costs[row])

    def compare(self, a: int, b: int, times: Array) -> Array:
        ratios = (self._odds(a, b, time) for time in times.tolist())
        return np.array([-1 if ratio > 1 else int(ratio < 1) for ratio in ratios])

    def _odds(self, i: int, j: int, length: int) -> fmpq:
        """Member i's mass over member j's. Each pair goes on from where it last stood."""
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
