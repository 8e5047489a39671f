"""Making a failing input small."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from exactmdl.verify.inputs.arguments import Arguments, leaves, mapped, put

MOST_TRIES, MOST_WORK = 500, 2_000_000  # The second counts the entries of all candidates.
MOST_CUTS = 16  # of each width, so that a long list leaves tries for the narrow cuts


def weight(arguments: Arguments) -> tuple[int, int]:
    """How far an input is from simple: its entries, and then the sum of their heights."""
    entries = [x for leaf in leaves(arguments) for x in (leaf if isinstance(leaf, str) else [leaf])]
    ratios = (x.as_integer_ratio() for x in entries if not isinstance(x, str))
    return len(entries), sum(abs(p) + q for p, q in ratios)


def _stretches(length: int) -> Iterator[tuple[int, int]]:
    """Parts to cut out: halves, quarters, and so on down to single entries."""
    width = max(length // 2, 1)
    while width:
        yield from islice(((start, start + width) for start in range(0, length, width)), MOST_CUTS)
        width //= 2


def _is_list(value: Any) -> bool:
    return isinstance(value, tuple | str)


def _shorter(values: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    """Cut the same part from all lists of one length: a table's column, a data set's row."""
    for length in sorted({len(value) for value in values if _is_list(value)}, reverse=True):
        for start, stop in _stretches(length):
            yield tuple(
                value[:start] + value[stop:] if _is_list(value) and len(value) == length else value
                for value in values
            )


def _halved(value: Any) -> Any:
    return mapped(lambda x: x // 2 if type(x) is int else x, value)


def _flattened(value: Any) -> Iterator[Any]:
    """A list with one value in all places but the last, which has a short way to be written."""
    if isinstance(value, tuple) and len(value) > 2:
        zeros = mapped(lambda x: 0 if type(x) is int else x, value[0])
        for entry in zeros, min(value), value[0]:
            yield (entry,) * (len(value) - 1) + value[-1:]


def _simpler(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple):
        yield from _shorter(value)
        yield _halved(value)
        for i, part in enumerate(value):
            yield from (put(value, i, simpler) for simpler in _simpler(part))
    elif type(value) is int:
        yield from (0, 1, 2)
        # Three-quarters, seven-eighths, …, and last the neighbour.
        steps = (abs(value) >> shift for shift in (1, 2, 3, 4, 6, 8) if abs(value) >> shift)
        yield from (value - step if value > 0 else value + step for step in (*steps, 1))
    elif not isinstance(value, str):
        yield from (type(value)(1), type(value)(1) / 2)


def _candidates(arguments: Arguments) -> Iterator[Arguments]:
    for i, part in enumerate(arguments):
        yield from (put(arguments, i, flat) for flat in _flattened(part))
    yield from _shorter(arguments)
    for i, part in enumerate(arguments):
        if _is_list(part):
            yield from ((*arguments[:i], *cut, *arguments[i + 1 :]) for cut in _shorter((part,)))
    yield from _simpler(arguments)


def shrink(arguments: Arguments, fails: Callable[[Arguments], bool]) -> Arguments:
    """Take simpler inputs for as long as one still fails.

    >>> shrink(((40, 7, 900),), lambda arguments: max(arguments[0], default=0) > 10)
    ((11,),)
    """
    tried, work = {arguments}, 0
    while True:
        limit = weight(arguments)
        for candidate in _candidates(arguments):
            work += limit[0]
            if len(tried) > MOST_TRIES or work > MOST_WORK:
                return arguments
            if candidate not in tried and weight(candidate) < limit:
                tried.add(candidate)
                if fails(candidate):
                    arguments = candidate
                    break
        else:
            return arguments
