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
from exactmdl.verify.diagnosis.subsets import fitting_subsets
from exactmdl.verify.inputs.arguments import Arguments, leaves, transposed
from exactmdl.verify.inputs.kinds import Counts, Table
from exactmdl.verify.quantities.quantity import Quantity

LARGEST = 1e-3  # A constant that is any larger is a part of the formula.
# The share of an error that the first order may leave. More would let unrelated terms fit.
SECOND_ORDER = 0.02
# The share of its noise that a row may miss by besides. The noise is a generous bound, and the
# whole of it would let any terms fit an error that is just beyond it.
NOISE_SHARE = 1 / 4
# A fit has up to so many terms, and needs four rows for each of them. Fewer would fit by chance.
MOST_TERMS = 3
FEWEST_ROWS = 12
# One constant gives coefficients of one magnitude: their ratio is less than this.
COEFFICIENT_RATIO = 10
FACTORS = 1, 2, 5  # Each ordinary input is tried at these multiples, which shows the power of n.
POWERS = 0, 1, -1, 2, -2  # The powers of n to try, the plainest first.
EXACT_TERM = 1  # The place of the exact value among the derivatives.


def _derivatives(quantity: Quantity, arguments: Arguments, exact: float) -> Iterator[float]:
    """Yield the terms of which the derivative by a guarding constant may be made."""
    yield from (1, exact)
    for feature in quantity.features.values():  # Such as a variance.
        value = float(feature(*arguments))
        yield from (1 / value, 1 / value**2) if value != 0 else (0.0, 0.0)
    kind = next(iter(quantity.kinds.values()))
    if type(kind) not in (Counts, Table):
        return
    n = quantity.size(*arguments)
    shares = [count / n for count in leaves(arguments[0])]
    entropy = -sum(p * math.log(p) for p in shares)
    logs = sum(map(math.log, shares))
    yield from (len(shares), logs, logs + len(shares), entropy - 1, logs + len(shares) * entropy)
    if isinstance(kind, Table):
        rows = [sum(row) / n for row in arguments[0]]
        columns = [sum(column) / n for column in transposed(arguments[0])]
        expected = [row * column for row in rows for column in columns]
        ratios = [p / e for p, e in zip(shares, expected, strict=True)]
        yield from (len(rows), len(columns), sum(ratios), sum(map(math.log, ratios)))
        yield sum(map(math.log, chain(rows, columns)))


def added_constant(faults: Faults) -> Cause | None:
    """Test for an added constant, on small inputs with no count of 0.

    A fit to half of them must predict the other half.
    """
    evidence, quantity = faults.evidence, faults.evidence.quantity
    if quantity.returns is not float:
        return None
    starts = [evidence.inputs[row] for row in evidence.ordinary]
    inputs = dict.fromkeys(evidence.space.scaled(a, factor) for a in starts for factor in FACTORS)
    tried = evidence.rows_of(inputs, faults.reading)
    errors = faults.errors
    is_fault = faults.finite().mask
    rows = [row for row in tried if is_fault[row] and _is_positive(quantity, evidence.inputs[row])]
    if len(rows) < max(2 * FEWEST_ROWS, len(tried) / 2):
        return None
    y = errors.signed[rows]
    second_order = SECOND_ORDER * np.maximum(abs(y), np.median(abs(y)))
    allowed = faults.noise(errors)[rows] * NOISE_SHARE + second_order
    terms = np.array([[*_derivatives(quantity, evidence.inputs[r], errors.exact[r])] for r in rows])
    sizes = np.array([[float(evidence.cases[row].size)] for row in rows])
    for count in range(1, MOST_TERMS + 1):
        for power in POWERS:
            matrix = terms * sizes**power / allowed[:, None]
            constant = _fitted_constant(matrix, y / allowed, count)
            if constant is not None:
                figures = {"constant": 10.0 ** round(math.log10(constant))}
                return Cause("added constant", "first order", none_left(faults), figures)
    return None


def _is_positive(quantity: Quantity, arguments: Arguments) -> bool:
    """Whether the input has no count of 0."""
    return not quantity.is_summed or min(leaves(arguments[0]), default=0) > 0


def _fitted_constant(matrix: Doubles, y: Doubles, count: int) -> float | None:
    """Fit so many columns to every other y. If they give all to within 1, return the constant.

    That is the least of the coefficients.
    """
    for columns in fitting_subsets(matrix[::2], y[::2], count):
        if columns == [EXACT_TERM]:  # A multiple of the result is a factor, and no added constant.
            continue
        coefficients = np.linalg.lstsq(matrix[::2, columns], y[::2], rcond=None)[0]
        sizes = abs(coefficients)
        is_one_constant = sizes.max() < min(LARGEST, COEFFICIENT_RATIO * sizes.min())
        if is_one_constant and np.all(abs(matrix[:, columns] @ coefficients - y) <= 1):
            return float(sizes.min())
    return None
