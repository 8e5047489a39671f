"""A model's costs −ln ν(xₜ|x<ₜ) along one history, in fixed point, each within `COST_ERROR`.

tests/prediction/classes/test_step_costs.py holds them to the exact rows.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, islice, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactmdl.filters.fixed_point import ARRAY_PLACES
from exactmdl.filters.logarithms import SHIFT_RANGE, fixed_log_quotients
from exactmdl.models import Dirichlet, Markov, Model
from exactmdl.models.grams import count_on, gram_numbers
from exactmdl.models.histories import Encoded
from exactmdl.models.immutable import is_unchanged
from exactmdl.prediction.classes.pruning import cost


def step_costs(model: Model, history: Encoded, width: int) -> Iterator[NDArray[Any]]:
    """The costs, `width` at a time. They end before the first step of probability 0."""
    symbols = len(history.alphabet)
    # A model's table is worth converting if the history is longer than it.
    if is_unchanged(model) and symbols <= len(history):
        if isinstance(model, Markov) and symbols ** (model.order + 1) <= len(history):
            return _of_chain(model, history, width)
        if isinstance(model, Dirichlet) and all(map(_suits_doubles, model.alpha)):
            return _of_dirichlet(model, history, width)
    steps = _exact_steps(model, history)
    return (_costs(islice(steps, width)) for _ in range(0, len(history), width))


def _costs(probabilities: Iterable[Fraction]) -> NDArray[Any]:
    costs = [cost(p, ARRAY_PLACES) for p in probabilities]
    return np.array(costs, np.int64 if max(costs, default=0) < 2**63 else object)


def _exact_steps(model: Model, history: Encoded) -> Iterator[Fraction]:
    state = model.start
    for place in history.places:
        if not (p := model.checked_row(state)[place]):
            return
        yield p
        state = model.step(state, history.alphabet[place])


def _of_chain(model: Markov, history: Encoded, width: int) -> Iterator[NDArray[Any]]:
    # The table holds the steps that have no full context yet, and then an entry for each gram.
    places, order = history.to_array(), model.order
    opening = [model.row(history.symbols(0, t))[a] for t, a in enumerate(history.places[:order])]
    steps = list(chain(opening, *map(model.row, product(model.alphabet, repeat=order))))
    table, impossible = _costs(p or Fraction(1) for p in steps), np.array([not p for p in steps])
    for t in range(0, len(places), width):
        grams = gram_numbers(places[max(t - order, 0) : t + width], len(model.alphabet), order + 1)
        early = np.arange(t, min(t + width, len(opening)))
        entries = np.concatenate([early, grams.astype(np.intp) + len(opening)])
        end = np.flatnonzero(impossible[entries]).min(initial=len(entries))
        yield table[entries[:end]]


def _suits_doubles(alpha: Fraction) -> bool:
    return Fraction(1, SHIFT_RANGE) < alpha < SHIFT_RANGE


def _of_dirichlet(model: Dirichlet, history: Encoded, width: int) -> Iterator[NDArray[Any]]:
    alpha, whole = np.array([float(a) for a in model.alpha]), float(model.alpha_sum)
    places, counts = history.to_array(), np.zeros(len(alpha), np.int64)
    for t in range(0, len(places), width):
        chunk = places[t : t + width]
        earlier, times = count_on(chunk, counts), np.arange(t, t + len(chunk))
        yield -fixed_log_quotients(earlier, alpha[chunk], times, whole)
