"""A small constant ε that is added to guard a logarithm or a quotient.

To first order the error is then ε times a derivative of the formula. That is a short sum of the
terms below, times a power of n that depends on whether counts or proportions were guarded.
"""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np

from exactmdl.filters.balls import Doubles
from exactmdl.verify.diagnosis.causes import Cause, none_left
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.residuals import fitting_subsets
from exactmdl.verify.inputs.arguments import Arguments, leaves, transposed
from exactmdl.verify.inputs.kinds import Counts, Table
from exactmdl.verify.quantities.quantity import Quantity

LARGEST = 1e-3  # A constant that is any larger is a part of the formula.
SECOND_ORDER = 0.02  # The share of an error that the first order may leave.
FEWEST_ROWS, MOST_TERMS = 12, 3
FACTORS = 1, 2, 5  # Each ordinary input is tried at these multiples.
POWERS = 0, 1, -1, 2, -2


def _derivatives(quantity: Quantity, arguments: Arguments, exact: float) -> Iterator[float]:
    yield from (1, exact)
    for feature in quantity.features.values():  # Such as a variance.
        value = float(feature(*arguments)) or math.inf
        yield from (1 / value, 1 / value**2)
    kind, n = next(iter(quantity.kinds.values())), quantity.size(*arguments)
    if type(kind) not in (Counts, Table):
        return
    shares = [count / n for count in leaves(arguments[0])]
    entropy, logs = -sum(p * math.log(p) for p in shares), sum(map(math.log, shares))
    yield from (len(shares), logs, logs + len(shares), entropy - 1, logs + len(shares) * entropy)
    if isinstance(kind, Table):
        rows, columns = ([sum(x) / n for x in t] for t in (arguments[0], transposed(arguments[0])))
        expected = [row * column for row in rows for column in columns]
        ratios = [p / e for p, e in zip(shares, expected, strict=True)]
        yield from (len(rows), len(columns), sum(ratios), sum(map(math.log, ratios)))
        yield sum(map(math.log, chain(rows, columns)))


def added_constant(faults: Faults) -> Cause | None:
    """A fit to half of some small inputs with no count of 0 must predict the other half."""
    evidence, quantity = faults.evidence, faults.evidence.quantity
    if quantity.returns is not float:
        return None
    starts = [evidence.inputs[row] for row in evidence.ordinary]
    inputs = dict.fromkeys(evidence.space.scaled(a, factor) for a in starts for factor in FACTORS)
    tried = evidence.rows_of(inputs, faults.reading)
    errors, is_fault = faults.errors, faults.finite().mask
    rows = [row for row in tried if is_fault[row] and _is_positive(quantity, evidence.inputs[row])]
    if len(rows) < max(2 * FEWEST_ROWS, len(tried) / 2):
        return None
    y = errors.signed[rows]
    allowed = faults.noise(errors)[rows] / 4 + SECOND_ORDER * np.maximum(abs(y), np.median(abs(y)))
    terms = np.array([[*_derivatives(quantity, evidence.inputs[r], errors.exact[r])] for r in rows])
    sizes = np.array([[float(evidence.cases[row].size)] for row in rows])
    for count in range(1, MOST_TERMS + 1):
        for power in POWERS:
            matrix = terms * sizes**power / allowed[:, None]
            if (constant := _constant(matrix, y / allowed, count)) is not None:
                figures = {"constant": 10.0 ** round(math.log10(constant))}
                return Cause("added constant", "first order", none_left(faults), figures)
    return None


def _is_positive(quantity: Quantity, arguments: Arguments) -> bool:
    return not quantity.is_summed or min(leaves(arguments[0]), default=0) > 0


def _constant(matrix: Doubles, y: Doubles, count: int) -> float | None:
    """The least coefficient among so many columns that give each y to within 1."""
    for columns in fitting_subsets(matrix[::2], y[::2], count):
        coefficients = np.linalg.lstsq(matrix[::2, columns], y[::2], rcond=None)[0]
        sizes = abs(coefficients)
        # One constant gives coefficients of one magnitude. A multiple of the result is no sum.
        is_one = sizes.max() < min(LARGEST, 10 * sizes.min()) and columns != [1]
        if is_one and np.all(abs(matrix[:, columns] @ coefficients - y) <= 1):
            return float(sizes.min())
    return None
