"""Making a failing input small."""

from collections.abc import Callable, Iterator
from typing import Any

from exactmdl.verify.inputs.arguments import Arguments, leaves, mapped, put

# Shrinking only makes a counterexample easier to read, so it may stop early. Higher limits would
# give smaller examples of long inputs, and slower checks.
MOST_TRIES = 500  # calls of the function
MOST_WORK = 2_000_000  # entries in all candidates, whether they are tried or not
MOST_CUTS = 16  # of each width, so that a long list leaves tries for the narrow cuts
# An integer moves towards 0 by a half, a quarter, … of itself. Long steps come first, and the short
# ones close in on a threshold.
STEP_SHIFTS = (1, 2, 3, 4, 6, 8)


def weight(arguments: Arguments) -> tuple[int, int]:
    """Return how complex an input is: its entries, and then Σ (|p| + q) over its numbers p/q."""
    entries = 0
    height = 0
    for leaf in leaves(arguments):
        if isinstance(leaf, str):
            entries += len(leaf)
        else:
            p, q = leaf.as_integer_ratio()
            entries += 1
            height += abs(p) + q
    return entries, height


def _stretches(length: int) -> Iterator[tuple[int, int]]:
    """Yield the parts to cut out: halves, quarters, and so on down to single entries."""
    width = max(length // 2, 1)
    while width:
        for start in range(0, length, width)[:MOST_CUTS]:
            yield start, start + width
        width //= 2


def _is_list(value: object) -> bool:
    return isinstance(value, tuple | str)


def _shorter(values: Arguments) -> Iterator[Arguments]:
    """Cut the same part from all lists of one length: a table's column, a data set's row."""
    for length in sorted({len(value) for value in values if _is_list(value)}, reverse=True):
        for start, stop in _stretches(length):
            yield tuple(
                value[:start] + value[stop:] if _is_list(value) and len(value) == length else value
                for value in values
            )


def _with_equal_entries(value: object) -> Iterator[object]:
    """Yield the list with one value in all places but the last, which is short to write."""
    if isinstance(value, tuple) and len(value) > 2:
        zeros = mapped(lambda x: 0 if type(x) is int else x, value[0])
        for entry in zeros, min(value), value[0]:
            yield (entry,) * (len(value) - 1) + value[-1:]


def _smaller_integers(value: int) -> Iterator[int]:
    """Yield 0, 1 and 2, then half the value, three-quarters of it, …, and last its neighbour."""
    yield from (0, 1, 2)
    steps = [abs(value) >> shift for shift in STEP_SHIFTS]
    for step in *filter(None, steps), 1:
        yield value - step if value > 0 else value + step


def _simpler(value: Any) -> Iterator[Any]:
    """Yield values that may be simpler than this tuple or number."""
    if isinstance(value, tuple):
        yield from _shorter(value)
        yield mapped(lambda x: x // 2 if type(x) is int else x, value)
        for i, part in enumerate(value):
            yield from (put(value, i, simpler) for simpler in _simpler(part))
    elif type(value) is int:
        yield from _smaller_integers(value)
    elif not isinstance(value, str):
        one = type(value)(1)  # It is a float or a Fraction.
        yield from (one, one / 2)


def _candidates(arguments: Arguments) -> Iterator[Arguments]:
    """Yield the inputs to try in place of this one, the boldest changes first."""
    for i, part in enumerate(arguments):
        yield from (put(arguments, i, equal) for equal in _with_equal_entries(part))
    yield from _shorter(arguments)
    for i, part in enumerate(arguments):
        if _is_list(part):
            yield from (put(arguments, i, cut) for (cut,) in _shorter((part,)))
    yield from _simpler(arguments)


def shrink(arguments: Arguments, fails: Callable[[Arguments], bool]) -> Arguments:
    """Take simpler inputs for as long as one still fails, and return the last.

    >>> shrink(((40, 7, 900),), lambda arguments: max(arguments[0], default=0) > 10)
    ((11,),)
    """
    tried = {arguments}
    work = 0
    while True:
        entries, height = weight(arguments)
        for candidate in _candidates(arguments):
            work += entries
            if len(tried) > MOST_TRIES or work > MOST_WORK:
                return arguments
            if candidate not in tried and weight(candidate) < (entries, height):
                tried.add(candidate)
                if fails(candidate):
                    arguments = candidate
                    break
        else:
            return arguments
