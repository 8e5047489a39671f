"""Making a failing input small."""

from collections.abc import Callable, Iterator
from typing import Any

from exactmdl.verify.inputs.arguments import Arguments, leaves

MOST_TRIES = 500


def weight(arguments: Arguments) -> tuple[int, int]:
    """How far an input is from simple: its entries, and then the sum of their heights."""
    entries = [x for leaf in leaves(arguments) for x in (leaf if isinstance(leaf, str) else [leaf])]
    ratios = (x.as_integer_ratio() for x in entries if not isinstance(x, str))
    return len(entries), sum(abs(p) + q for p, q in ratios)


def _stretches(length: int) -> Iterator[tuple[int, int]]:
    """Parts to cut out: halves, quarters, and so on down to single entries."""
    width = length
    while width := width // 2 or int(width == length == 1):
        yield from ((start, start + width) for start in range(0, length, width))
        if width == 1:
            return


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
    if isinstance(value, tuple):
        return tuple(map(_halved, value))
    return value // 2 if type(value) is int else value


def _simpler(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple):
        yield from _shorter(value)
        yield _halved(value)
        for i, part in enumerate(value):
            yield from ((*value[:i], simpler, *value[i + 1 :]) for simpler in _simpler(part))
    elif type(value) is int:
        yield from (0, 1, 2)
        # Three-quarters, seven-eighths, …, and last the neighbour.
        steps = (abs(value) >> shift for shift in (1, 2, 3, 4, 6, 8) if abs(value) >> shift)
        yield from (value - step if value > 0 else value + step for step in (*steps, 1))
    elif not isinstance(value, str):
        yield from (type(value)(1), type(value)(1) / 2)


def _candidates(arguments: Arguments) -> Iterator[Arguments]:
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
    tried = {arguments}
    while True:
        limit = weight(arguments)
        for candidate in _candidates(arguments):
            if len(tried) > MOST_TRIES:
                return arguments
            if candidate not in tried and weight(candidate) < limit:
                tried.add(candidate)
                if fails(candidate):
                    arguments = candidate
                    break
        else:
            return arguments
