"""The rounding envelope: what a straightforward evaluation can lose.

It is (16 + e/2) ε κ (|exact| + t), for an input of e entries. The terms t are x log₂ x for
x = n + e (1 + α), as in a difference of log-gammas, unless the quantity names others. κ is the
quantity's condition number, or 1. This is a measured allowance, not a proved bound.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from exactmdl.exact import InvalidInput, Real, TooLarge
from exactmdl.filters.balls import Doubles
from exactmdl.verify.inputs.arguments import Arguments, entry_count
from exactmdl.verify.quantities.quantity import Quantity

ROUNDINGS = 16  # Those of a formula's own steps. Each entry adds half of one more, in a sum.
HUGE = 1e300  # It stands for any value past the range of doubles.
NO_DIGITS = 1 / 16  # Once κ times the roundings reaches this, anything can happen, even a NaN.
ANY_CHOICE = 2.0**20  # More than a flipped decision changes an index or a probability.


def as_double(value: Any) -> float:
    """The number, or HUGE if it is larger."""
    return min(value if type(value) is float else float(Real(value)), HUGE)


def usual_terms(quantity: Quantity, sizes: Any, entries: Any, parameters: Sequence[Any]) -> Doubles:
    """The terms of a formula in log-gammas or in x log x. Those of a tiny α are near log α."""
    alpha = sum(abs(x) + abs(np.log2(np.maximum(abs(x), 1 / HUGE))) / 4 for x in parameters)
    x = sizes + entries * (1 + alpha)
    terms: Doubles = x * np.log2(x + 1) * quantity.cancels
    return terms / np.maximum(sizes, 1) if quantity.per_symbol else terms


def _measured(measure: Callable[..., float], inputs: Sequence[Arguments], usual: float) -> Doubles:
    """A convention may have a value where the quantity and its measures have none."""
    values = np.full(len(inputs), float(usual))
    for i, arguments in enumerate(inputs):
        with suppress(InvalidInput, TooLarge, ArithmeticError):
            values[i] = measure(*arguments)
    return values


def conditions_of(quantity: Quantity, inputs: Sequence[Arguments]) -> Doubles:
    """κ for each input."""
    return _measured(quantity.condition, inputs, 1) if quantity.condition else np.ones(len(inputs))


def terms_of(quantity: Quantity, inputs: Sequence[Arguments]) -> Doubles:
    """The size of the largest terms for each input."""
    if quantity.terms:
        return _measured(quantity.terms, inputs, 0)
    sizes = np.array([min(quantity.size(*arguments), HUGE) for arguments in inputs], float)
    if quantity.symbols:  # They count as the entries of a list of counts do.
        sizes += [min(quantity.symbols(*arguments), HUGE) for arguments in inputs]
    places = [i for i, kind in enumerate(quantity.arguments.values()) if kind is float]
    parameters = [np.array([as_double(a[i]) if i < len(a) else 1 for a in inputs]) for i in places]
    return usual_terms(quantity, sizes, np.array([entry_count(a) for a in inputs]), parameters)


def share(entries: Any, epsilon: float) -> Any:
    """The envelope of a well-conditioned input, as a share of its terms."""
    return (ROUNDINGS + entries / 2) * epsilon


def envelopes(
    quantity: Quantity,
    inputs: Sequence[Arguments],
    exact: Doubles,
    epsilon: float,
    power: int = 1,
) -> Doubles:
    """The absolute error that rounding explains at each input. An unstable method has `power` 2."""
    shares = share(np.array([entry_count(arguments) for arguments in inputs]), epsilon)
    shares *= conditions_of(quantity, inputs) ** power
    bounds = np.zeros(len(inputs))
    if quantity.returns not in (bool, int):
        bounds = shares * (abs(exact) + terms_of(quantity, inputs))
        bounds[shares >= NO_DIGITS] = np.inf
    if quantity.margin:
        bounds[_measured(quantity.margin, inputs, np.inf) <= shares] = ANY_CHOICE
    return bounds


def bulk_envelopes(
    quantity: Quantity, columns: Sequence[Any], exact: Doubles, epsilon: float
) -> Doubles:
    """The same for a closed form, given an array of counts, or one parameter, for each argument."""
    sizes = columns[0].reshape(len(exact), -1).sum(axis=1, dtype=float)
    entries = sum(1 if isinstance(x, float) else x[0].size for x in columns)
    terms = usual_terms(quantity, sizes, entries, [x for x in columns if isinstance(x, float)])
    bounds: Doubles = share(entries, epsilon) * (abs(exact) + terms)
    return bounds
