"""Numbers as two doubles and a radius: one by one, or in bulk where `arrays` has the formula."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from exactmdl import arrays
from exactmdl.exact import ExactMDLError, Real
from exactmdl.exact.float_mode import two_to
from exactmdl.filters.balls import Ball, in_doubles
from exactmdl.verify.errors.envelope import HUGE
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.quantities.quantity import Quantity, Reading, scale_of
from exactmdl.verify.subjects.answers import Answer

Triple: TypeAlias = tuple[float, float, float]  # |x − (high + low)| ≤ radius

BULK_ROWS = 48  # Fewer rows of one shape are quicker one by one.
UNENCLOSED: Triple = (math.nan, 0.0, 0.0)
ROUNDED = two_to(-50)  # More than the few roundings in an error or a bound, as a share of it.


def enclosed(x: float | Real) -> Triple:
    """The number to a small part of an ulp. `high` is NaN if doubles cannot hold it.

    >>> enclosed(Real("1/3"))[:2]
    (0.3333333333333333, 1.850371707708594e-17)
    """
    if not isinstance(x, Real):
        return x, 0.0, 0.0
    if x.is_infinite:
        return UNENCLOSED
    for precision in 128, 256, 1024:
        high, low, radius = in_doubles(x, precision)
        if not abs(high) < HUGE:
            break
        if radius < abs(high) * two_to(-70):
            return (high, low, radius) if abs(high) > 1 / HUGE else UNENCLOSED
        if precision > 128 and x.short_fraction(1) == 0:
            return 0.0, 0.0, 0.0
    return UNENCLOSED


def as_ball(triples: Sequence[Triple]) -> Ball:
    return Ball(*np.array(triples, float).reshape(-1, 3).T)


def single_numbers(answers: Sequence[Answer]) -> Ball:
    """The number of each answer that is just one."""
    values = [answer.values[0] if len(answer.values) == 1 else math.nan for answer in answers]
    if set(map(type, values)) == {float}:
        return Ball(np.array(values), np.zeros(len(values)), np.zeros(len(values)))
    return as_ball(list(map(enclosed, values)))


def in_bulk(quantity: Quantity, columns: Sequence[Any], reading: Reading) -> Ball | None:
    """The exact values of many inputs at once, if `arrays` can give them."""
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


def batches(inputs: Sequence[Arguments]) -> Iterator[tuple[list[int], list[Any]]]:
    """The places of many inputs of one shape and one α, with an int64 array for each argument."""
    groups = defaultdict(list)
    for i, arguments in enumerate(inputs if len(inputs) >= BULK_ROWS else ()):
        first, last = arguments[0], arguments[-1]
        shape = []
        while type(first) is tuple and first:
            shape.append(len(first))
            first = first[0]
        groups[len(arguments), type(last) is float and last, *shape].append(i)
    for rows in groups.values():
        if len(rows) >= BULK_ROWS:
            columns = [_column([inputs[i][k] for i in rows]) for k in range(len(inputs[rows[0]]))]
            if not any(column is None for column in columns):
                yield rows, columns


def _column(values: list[Any]) -> Any:
    if type(values[0]) is float:
        return values[0] if math.isfinite(values[0]) and len(set(values)) == 1 else None
    try:
        column = np.array(values)
    except ValueError:  # Ragged rows.
        return None
    return column if column.dtype == np.int64 else None
