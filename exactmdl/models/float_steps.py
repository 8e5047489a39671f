"""A model's steps ν(xₜ|x<ₜ) along one history, as doubles that never underflow.

Each is off by at most `ROUNDINGS` roundings to nearest, and is 0 only where the step is. After a 0
the values mean nothing. tests/models/test_float_steps.py holds them to the exact rows.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, islice, product, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactmdl.models.dirichlet import Dirichlet
from exactmdl.models.finite import Markov
from exactmdl.models.grams import count_on, gram_numbers
from exactmdl.models.histories import Encoded
from exactmdl.models.protocol import Model

ROUNDINGS = 5  # (nₐ + αₐ)/(n + Σα) has two conversions, two sums and a quotient.


class Floats(NamedTuple):
    """The numbers mantissa · 2^exponent. A mantissa is 0, or at least ½ and below 1."""

    mantissas: NDArray[np.float64]
    exponents: NDArray[Any]


def rounded(probabilities: Iterable[Fraction]) -> Floats:
    """Each with one rounding, as Python's quotient of two integers is correctly rounded."""
    scaled, shifts = [], []
    for p in probabilities:
        above, below = p.as_integer_ratio()
        shifts.append(shift := below.bit_length() - above.bit_length())
        scaled.append((above << shift) / below)
    mantissas, exponents = np.frexp(scaled)
    return Floats(mantissas, exponents - np.array(shifts))


def float_steps(model: Model, history: Encoded, width: int) -> Iterator[Floats]:
    """The steps, `width` at a time."""
    places, symbols = history.to_array(), len(history.alphabet)
    # A model's table is worth converting if the history is longer than it.
    if not model.runs_user_code() and symbols <= len(places):
        if isinstance(model, Markov) and symbols ** (model.order + 1) <= len(places):
            return _of_chain(model, history, width)
        # Within this range of α, no step or part of one leaves the normal doubles.
        if isinstance(model, Dirichlet) and all(1e-100 < a < 1e100 for a in model.alpha):
            return _of_dirichlet(model, places, width)
    steps = chain(_exact_steps(model, history), repeat(Fraction(0)))
    sizes = (min(width, len(places) - t) for t in range(0, len(places), width))
    return (rounded(islice(steps, size)) for size in sizes)


def _exact_steps(model: Model, history: Encoded) -> Iterator[Fraction]:
    """The steps before the first 0."""
    state = model.start
    for place in history.places if model.checked_mass() else ():
        if not (p := model.checked_row(state)[place]):
            return
        yield p
        state = model.step(state, history.alphabet[place])


def _of_chain(model: Markov, history: Encoded, width: int) -> Iterator[Floats]:
    # The table holds the steps that have no full context yet, and then an entry for each gram.
    places, order = history.to_array(), model.order
    opening = [model.row(history.symbols(0, t))[a] for t, a in enumerate(history.places[:order])]
    contexts = product(model.alphabet, repeat=order)
    table = rounded(chain(opening, *map(model.row, contexts)))
    for t in range(0, len(places), width):
        grams = gram_numbers(places[max(t - order, 0) : t + width], len(model.alphabet), order + 1)
        early = np.arange(t, min(t + width, len(opening)))
        entries = np.concatenate([early, grams.astype(np.intp) + len(opening)])
        yield Floats(table.mantissas[entries], table.exponents[entries])


def _of_dirichlet(model: Dirichlet, places: NDArray[Any], width: int) -> Iterator[Floats]:
    alpha, whole = np.array([float(a) for a in model.alpha]), float(model.alpha_sum)
    counts = np.zeros(len(alpha), np.int64)
    for t in range(0, len(places), width):
        chunk = places[t : t + width]
        earlier, times = count_on(chunk, counts), np.arange(t, t + len(chunk))
        yield Floats(*np.frexp((earlier + alpha[chunk]) / (times + whole)))
