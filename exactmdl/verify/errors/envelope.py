"""The rounding envelope: what a straightforward evaluation can lose.

It is (16 + e/2) ε κ (|exact| + t), for an input of e entries. The terms t are x log₂ x for
x = n + e (1 + α), as in a difference of log-gammas, unless the quantity names others. κ is the
quantity's condition number, or 1. This is a measured allowance, not a proved bound.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactmdl.exact import InvalidInput, Number, Real, TooLarge
from exactmdl.filters.balls import Doubles
from exactmdl.verify.inputs.arguments import Arguments, entry_count
from exactmdl.verify.quantities.quantity import Quantity

# One argument of many inputs: an array with a row for each input, or a parameter that they share.
BulkArgument: TypeAlias = NDArray[np.int64] | float

ROUNDINGS = 16  # Those of a formula's own steps. Each entry adds half of one more, in a sum.
HUGE = 1e300  # It stands for any value past the range of doubles, and leaves room for a few sums.
NO_DIGITS = 1 / 16  # Once κ times the roundings reaches this, anything can happen, even a NaN.
ANY_CHOICE = 2.0**20  # More than a flipped decision changes an index or a probability.
# Each halving of a tiny α adds a bit to log Γ(α), and counts as this much more of α. The weight is
# a judgement: less would fail right code at a tiny α, and more would hide faults there.
LOG_ALPHA_WEIGHT = 1 / 4


def as_double(value: Number) -> float:
    """Return the number as a double, or HUGE if it is larger."""
    return min(value if type(value) is float else float(Real(value)), HUGE)


def usual_terms(
    quantity: Quantity,
    sizes: Doubles,
    entries: NDArray[np.int64] | int,
    parameters: Sequence[Doubles | float],
) -> Doubles:
    """Return the size of the terms of a formula in log-gammas or in x log x.

    Those of a tiny α are near log α.
    """
    magnitudes = [np.abs(x) for x in parameters]
    alpha = sum(x + abs(np.log2(np.maximum(x, 1 / HUGE))) * LOG_ALPHA_WEIGHT for x in magnitudes)
    x = sizes + entries * (1 + alpha)
    weight = 1.0 if quantity.cancels else 0.0  # A formula that cancels nothing has no such terms.
    terms: Doubles = x * np.log2(x + 1) * weight
    return terms / np.maximum(sizes, 1) if quantity.per_symbol else terms


def _measured(measure: Callable[..., float], inputs: Sequence[Arguments], usual: float) -> Doubles:
    """Apply a measure to each input, and take the `usual` value where it has none.

    A convention may have a value where the quantity and its measures have none.
    """
    values = np.full(len(inputs), float(usual))
    for i, arguments in enumerate(inputs):
        with suppress(InvalidInput, TooLarge, ArithmeticError):
            values[i] = measure(*arguments)
    return values


def conditions_of(quantity: Quantity, inputs: Sequence[Arguments]) -> Doubles:
    """Return the condition number κ of each input."""
    return _measured(quantity.condition, inputs, 1) if quantity.condition else np.ones(len(inputs))


def terms_of(quantity: Quantity, inputs: Sequence[Arguments]) -> Doubles:
    """Return the size t of the largest terms for each input."""
    if quantity.terms:
        return _measured(quantity.terms, inputs, 0)
    sizes = np.array([min(quantity.size(*arguments), HUGE) for arguments in inputs], float)
    if quantity.symbols:  # They count as the entries of a list of counts do.
        sizes += [min(quantity.symbols(*arguments), HUGE) for arguments in inputs]
    places = [i for i, kind in enumerate(quantity.arguments.values()) if kind is float]
    parameters = [_parameter(inputs, place) for place in places]
    entries = np.array([entry_count(arguments) for arguments in inputs])
    return usual_terms(quantity, sizes, entries, parameters)


def _parameter(inputs: Sequence[Arguments], place: int) -> Doubles:
    """Return one argument of each input. An optional one that was left out counts as 1."""
    return np.array([as_double(a[place]) if place < len(a) else 1 for a in inputs])


def relative_envelope(
    entries: NDArray[np.int64] | Doubles | int, epsilon: float
) -> Doubles | float:
    """Return the envelope of a well-conditioned input, as a share of its terms."""
    return (ROUNDINGS + entries / 2) * epsilon


def envelopes(
    quantity: Quantity,
    inputs: Sequence[Arguments],
    exact: Doubles,
    epsilon: float,
    power: int = 1,
) -> Doubles:
    """Return the absolute error that rounding explains at each input.

    `power` is that of κ, which is 2 for an unstable method.
    """
    entries = np.array([entry_count(arguments) for arguments in inputs])
    shares = relative_envelope(entries, epsilon) * conditions_of(quantity, inputs) ** power
    bounds = np.zeros(len(inputs))
    if quantity.returns not in (bool, int):
        bounds = shares * (abs(exact) + terms_of(quantity, inputs))
        bounds[shares >= NO_DIGITS] = np.inf
    if quantity.margin:
        bounds[_measured(quantity.margin, inputs, np.inf) <= shares] = ANY_CHOICE
    return bounds


def bulk_envelopes(
    quantity: Quantity, columns: Sequence[BulkArgument], exact: Doubles, epsilon: float
) -> Doubles:
    """Return the envelopes of a closed form, whose first argument is an array of counts."""
    sizes = np.reshape(columns[0], (len(exact), -1)).sum(axis=1, dtype=float)
    entries = sum(x[0].size if isinstance(x, np.ndarray) else 1 for x in columns)
    terms = usual_terms(quantity, sizes, entries, [x for x in columns if isinstance(x, float)])
    bounds: Doubles = relative_envelope(entries, epsilon) * (abs(exact) + terms)
    return bounds
