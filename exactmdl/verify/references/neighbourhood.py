"""The terms of a reference at an input and next to it.

Equal terms cancel in an exact value, as ln n! − ln n! does at k = 0, but float code still rounds
them. They show again at a neighbour. So does any steep change with an argument, which magnifies
the rounding of a ratio such as k/n.
"""

import math
from collections.abc import Iterator

from exactmdl.verify.inputs.arguments import Arguments, leaves, put, refilled
from exactmdl.verify.references.reference import doubles
from exactmdl.verify.references.terms import ALL_LOST, TermSizes, largest
from exactmdl.verify.references.values import ReferenceValues

FLOAT_STEP = 2.0**-24  # As a share of the float: small, but far above the rounding of the results.


def _extremes(arguments: Arguments) -> Iterator[tuple[int, int]]:
    """The place of each argument, with that of its least and of its greatest entry."""
    for i, entries in enumerate(map(leaves, arguments)):
        places = {entries.index(end(entries)) for end in (min, max) if entries}
        yield from ((i, j) for j in sorted(places))


def _moved(arguments: Arguments, i: int, j: int, step: float) -> Arguments:
    entries = leaves(arguments[i])
    entries[j] += step
    is_list = isinstance(arguments[i], tuple)
    return put(arguments, i, refilled(arguments[i], entries) if is_list else entries[0])


def _change(x: float, y: float) -> float:
    """|x − y|. A value that grows by a large factor has a far smaller slope than that suggests."""
    if not (math.isfinite(x) and math.isfinite(y)):
        return 0.0
    is_factor = (x > 0 and y > 0) or (x < 0 and y < 0)
    by_ratio = abs(x * (math.log(abs(y)) - math.log(abs(x)))) if is_factor else math.inf
    return min(abs(x - y), by_ratio)


def terms_around(values: ReferenceValues, arguments: Arguments) -> TermSizes:
    """The largest terms of the input and of its neighbours."""
    reference = values.reference
    if (result := values.or_none(arguments)) is None:
        return TermSizes()
    value = doubles(result)
    found = [reference.terms(arguments, result), reference.terms_of_fractions(arguments, result)]
    for i, j in _extremes(arguments):
        entry = leaves(arguments[i])[j]
        step = abs(entry) * FLOAT_STEP if type(entry) is float else abs(entry) // ALL_LOST + 1
        is_rounded = type(entry) is int and step > 1  # Doubles blur it with these neighbours.
        for moved in (_moved(arguments, i, j, sign * step) for sign in (1, -1) if step):
            other = values.if_wanted(moved)
            near = [] if other is None else doubles(other)
            if len(near) == len(value) and all(map(math.isfinite, near)):
                slope = max(map(_change, value, near), default=0) / step
                found += reference.terms(moved, other), TermSizes(absolute=slope * abs(entry))
                if not is_rounded:
                    break
            elif is_rounded:
                found.append(TermSizes(absolute=math.inf))
    return largest(found)
