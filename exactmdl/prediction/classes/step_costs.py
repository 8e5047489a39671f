"""A model's costs −ln ν(xₜ|x<ₜ) along one history, in fixed point, each within `COST_ERROR`.

tests/prediction/classes/test_step_costs.py compares them with the exact rows.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, islice, product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactmdl.exact.machine_numbers import INT64_LIMIT
from exactmdl.filters.fixed_point import ARRAY_PLACES
from exactmdl.filters.logarithms import SHIFT_RANGE, fixed_log_quotients
from exactmdl.models import Dirichlet, Markov, Model
from exactmdl.models.grams import earlier_occurrences, gram_numbers
from exactmdl.models.histories import Encoded
from exactmdl.models.immutable import is_unchanged
from exactmdl.prediction.classes.pruning import cost

StepCostArray: TypeAlias = NDArray[np.int64 | np.object_]  # of objects if 64 bits are too few


def step_costs(model: Model, history: Encoded, width: int) -> Iterator[StepCostArray]:
    """Yield the costs, `width` at a time. They end before the first step of probability 0."""
    symbols = len(history.alphabet)
    # A model's table is worth converting if the history is longer than it.
    if is_unchanged(model) and symbols <= len(history):
        if isinstance(model, Markov) and symbols ** (model.order + 1) <= len(history):
            return _of_chain(model, history, width)
        if isinstance(model, Dirichlet) and all(map(_suits_doubles, model.alpha)):
            return _of_dirichlet(model, history, width)
    steps = _exact_steps(model, history)
    return (_costs(islice(steps, width)) for _ in range(0, len(history), width))


def _costs(probabilities: Iterable[Fraction]) -> StepCostArray:
    costs = [cost(p, ARRAY_PLACES) for p in probabilities]
    return np.array(costs, np.int64 if max(costs, default=0) < INT64_LIMIT else object)


def _exact_steps(model: Model, history: Encoded) -> Iterator[Fraction]:
    state = model.start
    for place in history.places:
        if not (p := model.checked_row(state)[place]):
            return
        yield p
        state = model.step(state, history.alphabet[place])


def _of_chain(model: Markov, history: Encoded, width: int) -> Iterator[StepCostArray]:
    """Yield a Markov chain's costs from a table.

    It holds the steps that have no full context yet, and then each context with each next symbol.
    """
    places = history.to_array()
    order = model.order
    opening = [model.row(history.symbols(0, t))[a] for t, a in enumerate(history.places[:order])]
    steps = list(chain(opening, *map(model.row, product(model.alphabet, repeat=order))))
    impossible = np.array([not p for p in steps])
    table = _costs(p if p else Fraction(1) for p in steps)  # An impossible entry is never read.
    for t in range(0, len(places), width):
        grams = gram_numbers(places[max(t - order, 0) : t + width], len(model.alphabet), order + 1)
        early = np.arange(t, min(t + width, len(opening)))
        entries = np.concatenate([early, grams.astype(np.intp) + len(opening)])
        end = np.flatnonzero(impossible[entries]).min(initial=len(entries))
        yield table[entries[:end]]


def _suits_doubles(alpha: Fraction) -> bool:
    return Fraction(1, SHIFT_RANGE) < alpha < SHIFT_RANGE


def _of_dirichlet(model: Dirichlet, history: Encoded, width: int) -> Iterator[StepCostArray]:
    """Yield a Dirichlet rule's costs −ln((nₐ + αₐ)/(n + Σα))."""
    alpha = np.array([float(a) for a in model.alpha])
    whole = float(model.alpha_sum)
    places = history.to_array()
    counts = np.zeros(len(alpha), np.int64)
    for t in range(0, len(places), width):
        chunk = places[t : t + width]
        earlier = earlier_occurrences(chunk, counts)
        times = np.arange(t, t + len(chunk))
        yield -fixed_log_quotients(earlier, alpha[chunk], times, whole)
