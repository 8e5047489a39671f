"""Numbers as two doubles and a radius: one by one, or in bulk where `arrays` has the formula."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from exactmdl import arrays
from exactmdl.exact import ExactMDLError, Real
from exactmdl.exact.float_mode import two_to
from exactmdl.filters.balls import Ball, in_doubles
from exactmdl.verify.errors.envelope import HUGE, BulkArgument
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.quantities.quantity import Quantity, Reading, scale_of
from exactmdl.verify.subjects.answers import Answer

Triple: TypeAlias = tuple[float, float, float]  # |x − (high + low)| ≤ radius

BULK_ROWS = 48  # Fewer rows of one shape are quicker one by one.
UNENCLOSED: Triple = (math.nan, 0.0, 0.0)
ROUNDED = two_to(-50)  # More than the few roundings in an error or a bound, as a share of it.
# The working precisions to try, in bits. The first fills two doubles, and the others allow for
# cancellation. A number that needs more is left to the exact comparison.
PRECISIONS = 128, 256, 1024
NARROW = two_to(-70)  # A radius below this share of a number is below 2^−17 of its ulp.


def enclosed(x: float | Real) -> Triple:
    """Enclose a number to a small part of an ulp. `high` is NaN if doubles cannot hold it.

    >>> enclosed(Real("1/3"))[:2]
    (0.3333333333333333, 1.850371707708594e-17)
    """
    if not isinstance(x, Real):
        return x, 0.0, 0.0
    if x.is_infinite:
        return UNENCLOSED
    for precision in PRECISIONS:
        high, low, radius = in_doubles(x, precision)
        if not abs(high) < HUGE:
            break
        if radius < abs(high) * NARROW:
            return (high, low, radius) if abs(high) > 1 / HUGE else UNENCLOSED
        if precision > PRECISIONS[0] and x.short_fraction(1) == 0:
            return 0.0, 0.0, 0.0
    return UNENCLOSED


def as_ball(triples: Sequence[Triple]) -> Ball:
    return Ball(*np.array(triples, float).reshape(-1, 3).T)


def single_numbers(answers: Sequence[Answer]) -> Ball:
    """Enclose each answer that is a single number. Any other answer gives NaN."""
    values = [answer.values[0] if len(answer.values) == 1 else math.nan for answer in answers]
    if set(map(type, values)) == {float}:
        return Ball(np.array(values), np.zeros(len(values)), np.zeros(len(values)))
    return as_ball(list(map(enclosed, values)))


def in_bulk(quantity: Quantity, columns: Sequence[BulkArgument], reading: Reading) -> Ball | None:
    """Enclose the exact values of many inputs at once, or return None if `arrays` cannot."""
    if not quantity.bulk or any(variant.options for variant in reading):
        return None
    arguments = (Fraction(float(x)) if isinstance(x, float) else x for x in columns)
    try:
        exact = Ball(*arrays.enclose(quantity.bulk, *arguments))
    except ExactMDLError:  # Some row has no value. One by one, the others still do.
        return None
    if not reading:
        return exact
    scaled = (exact * scale_of(reading)).normalized()
    return Ball(scaled.high, scaled.low, np.where(exact.size() == 0, 0, scaled.radius))


def batches(inputs: Sequence[Arguments]) -> Iterator[tuple[list[int], list[BulkArgument]]]:
    """Yield each large group of inputs of one shape and one α: its rows, and its arguments."""
    if len(inputs) < BULK_ROWS:
        return
    groups = defaultdict(list)
    for i, arguments in enumerate(inputs):
        first, last = arguments[0], arguments[-1]
        shape = []
        while type(first) is tuple and first:
            shape.append(len(first))
            first = first[0]
        alpha = last if type(last) is float else 0.0
        groups[len(arguments), alpha, *shape].append(i)
    for rows in groups.values():
        if len(rows) < BULK_ROWS:
            continue
        arity = len(inputs[rows[0]])
        found = [_bulk_argument([inputs[i][k] for i in rows]) for k in range(arity)]
        columns = [column for column in found if column is not None]
        if len(columns) == arity:
            yield rows, columns


def _bulk_argument(values: Sequence[object]) -> BulkArgument | None:
    """Return the one float that these values all are, or their int64 array, or else None."""
    first = values[0]
    if type(first) is float:
        return first if math.isfinite(first) and len(set(values)) == 1 else None
    try:
        column = np.array(values)
    except ValueError:  # Ragged rows.
        return None
    return column if column.dtype == np.int64 else None
