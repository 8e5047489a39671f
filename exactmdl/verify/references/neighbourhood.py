"""The terms of a reference at an input and at its neighbours, which differ by a step in one entry.

Equal terms cancel in an exact value, as ln n! − ln n! does at k = 0, but float code still rounds
them. They show again at a neighbour. So does any steep change with an argument, which magnifies
the rounding of a ratio such as k/n.
"""

import math
from collections.abc import Iterator, Sequence

from exactmdl.verify.inputs.arguments import Arguments, leaves, put, refilled
from exactmdl.verify.references.reference import doubles
from exactmdl.verify.references.terms import ALL_LOST, TermSizes, largest
from exactmdl.verify.references.values import ReferenceValues

FLOAT_STEP = 2.0**-24  # As a share of the float: small, but far above the rounding of the results.


def _extreme_entries(arguments: Arguments) -> Iterator[tuple[int, int]]:
    """Yield each (i, j) for which entry j is the first least or greatest one of argument i."""
    for i, argument in enumerate(arguments):
        entries = leaves(argument)
        if entries:
            places = {entries.index(min(entries)), entries.index(max(entries))}
            for j in sorted(places):
                yield i, j


def _neighbour(arguments: Arguments, i: int, j: int, step: float) -> Arguments:
    """Return the input with a step added to entry j of argument i."""
    entries = leaves(arguments[i])
    entries[j] += step
    is_list = isinstance(arguments[i], tuple)
    return put(arguments, i, refilled(arguments[i], entries) if is_list else entries[0])


def _change(x: float, y: float) -> float:
    """Return |x − y|, or |x ln(y/x)| if that is less.

    A value that grows by a large factor has a far smaller slope than the difference suggests.
    """
    if not (math.isfinite(x) and math.isfinite(y)):
        return 0.0
    have_one_sign = (x > 0 and y > 0) or (x < 0 and y < 0)
    if not have_one_sign:
        return abs(x - y)
    return min(abs(x - y), abs(x * (math.log(abs(y)) - math.log(abs(x)))))


def _terms_along(
    values: ReferenceValues, arguments: Arguments, value: Sequence[float], i: int, j: int
) -> Iterator[TermSizes]:
    """Yield the terms at a neighbour in entry j of argument i, and the entry times the slope.

    One neighbour with a finite value is enough, except for an integer so large that doubles blur it
    with both. If either of those has no finite value, rounding can do anything.
    """
    entry = leaves(arguments[i])[j]
    step = abs(entry) * FLOAT_STEP if type(entry) is float else abs(entry) // ALL_LOST + 1
    if step == 0:
        return
    is_blurred = type(entry) is int and step > 1
    for signed_step in step, -step:
        neighbour = _neighbour(arguments, i, j, signed_step)
        result = values.if_wanted(neighbour)
        near = [] if result is None else doubles(result)
        if len(near) == len(value) and all(map(math.isfinite, near)):
            slope = max(map(_change, value, near), default=0) / step
            yield values.reference.terms(neighbour, result)
            yield TermSizes(absolute=slope * abs(entry))
            if not is_blurred:
                return
        elif is_blurred:
            yield TermSizes(absolute=math.inf)


def terms_around(values: ReferenceValues, arguments: Arguments) -> TermSizes:
    """Return the largest terms of the input and of its neighbours."""
    result = values.or_none(arguments)
    if result is None:
        return TermSizes()
    reference = values.reference
    value = doubles(result)
    found = [reference.terms(arguments, result), reference.terms_of_fractions(arguments, result)]
    for i, j in _extreme_entries(arguments):
        found.extend(_terms_along(values, arguments, value, i, j))
    return largest(found)
