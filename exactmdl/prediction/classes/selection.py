"""The selected model after every prefix of one history, by a `Race` of the models' code lengths.

It computes `definitions.selected`, and tests/prediction/classes/test_selection.py compares the two.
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

# To list one selection takes about as long as a step of this many models, so the limit on the work
# counts a smaller class as one of this size.
_FEW_MODELS = 10
# The costs held at a time, 8 MB in all. More would take memory, and fewer more calls of numpy.
_CELLS = 10**6


def selected_along(members: Members, history: Encoded) -> tuple[int, ...]:
    """Return the index of νˣ for each prefix x of the history, the empty one first."""
    limits.SELECTION_STEPS.check(len(history) * max(len(members.models), _FEW_MODELS))
    at_start, _ = posterior_after(members, encode((), history.alphabet), leaders=True)
    chosen = [at_start.selected()]
    masses = [w * nu.checked_mass() for w, nu in zip(members.weights, members.models, strict=True)]
    priors = {i: cost(mass, ARRAY_PLACES) for i, mass in enumerate(masses) if mass}
    race = Race(priors, COST_ERROR)
    width = min(BLOCK, _CELLS // len(masses) + 1)
    costs = _MemberCosts(members, history, width)
    for start in range(0, len(history), width):
        leaders = race.run(costs, min(start + width, len(history)))
        chosen += _selected(members, leaders, start + 1)
    return tuple(chosen)


def _selected(members: Members, leaders: Leaders, first_length: int) -> list[int]:
    """Return the selection at each step of a run. The tie rule decides unless one model leads."""
    chosen: list[int] = leaders.first().tolist()
    everyone = tuple(range(len(members.models)))  # They all tie once ρ(x) = 0.
    for t in np.flatnonzero(leaders.leads.sum(axis=0) != 1).tolist():
        leading = leaders.rows[leaders.leads[:, t]].tolist()
        ties = tuple(leading) if leading else everyone
        chosen[t] = break_tie(members.tie, ties, members.weights, first_length + t)
    return chosen


def _sign_of_cost(odds: fmpq) -> int:
    """Return the sign of −ln odds."""
    if odds == 1:
        return 0
    return -1 if odds > 1 else 1


class _MemberCosts:
    """The `Costs` of a class's members along a history. They are read `width` steps at a time."""

    error = COST_ERROR

    def __init__(self, members: Members, history: Encoded, width: int):
        self._members, self._history = members, history
        self._costs = [step_costs(model, history, width) for model in members.models]
        # For each pair of members: the length reached, their states there, and their odds.
        self._known: dict[tuple[int, int], tuple[int, State, State, fmpq]] = {}

    def rounded(self, row: int, start: int, stop: int) -> Array:
        return next(self._costs[row])

    def compare(self, a: int, b: int, times: Array) -> Array:
        return np.array([_sign_of_cost(self._odds(a, b, time)) for time in times.tolist()])

    def _odds(self, i: int, j: int, length: int) -> fmpq:
        """Return member i's mass over member j's. Each pair goes on from where it last stood."""
        first, second = self._members.models[i], self._members.models[j]
        if (i, j) not in self._known:
            weights = self._members.weights
            prior = weights[i] * first.checked_mass() / (weights[j] * second.checked_mass())
            self._known[i, j] = 0, first.start, second.start, to_fmpq(prior)
        reached, first_state, second_state, odds = self._known[i, j]
        factors = [odds]
        for place in self._history.places[reached:length]:
            p = to_fmpq(first.checked_row(first_state)[place])
            q = to_fmpq(second.checked_row(second_state)[place])
            factors.append(p / q)
            symbol = self._history.alphabet[place]
            first_state = first.step(first_state, symbol)
            second_state = second.step(second_state, symbol)
        odds = fold(mul, factors)
        self._known[i, j] = length, first_state, second_state, odds
        return odds
