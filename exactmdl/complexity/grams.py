"""Counting the g-grams of a long sequence, for every length g at once."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactmdl.complexity.race import BLOCK

Integers = NDArray[np.integer[Any]]


class Census(NamedTuple):
    """How many g-grams occur once, twice and so on, and how often the final one occurs."""

    grams_by_count: dict[int, int]
    last_count: int


def censuses(x: Integers, symbols: int, longest: int) -> list[Census]:
    """The census of each length from 0 to `longest`, which is at most len(x)."""
    found = [Census({len(x) + 1: 1}, len(x) + 1)]
    for names, span in _names(x, symbols, longest, 2**63 // symbols):
        if span <= len(x):
            counts = np.bincount(names)
            counts, last = counts[counts > 0], counts[names[-1]]
        else:
            counts = np.diff(np.flatnonzero(_run_starts(np.sort(names))), append=len(names))
            last = np.count_nonzero(names == names[-1])
        values, grams = np.unique(counts, return_counts=True)
        found.append(Census(dict(zip(values.tolist(), grams.tolist(), strict=True)), int(last)))
    return found


def repeats(x: Integers, symbols: int, longest: int) -> list[Integers]:
    """r[g][t]: how often the last g symbols of x[:t] had occurred before, or 0 if t < g."""
    n = len(x)
    found: list[Integers] = [np.arange(n + 1, dtype=np.min_scalar_type(n))]
    for names, span in _names(x, symbols, longest, 2**63 // max(symbols, 1 << n.bit_length())):
        earlier = np.zeros(n + 1, found[0].dtype)
        ranks = earlier[n + 1 - len(names) :]
        if span <= len(x):
            seen = np.zeros(span, earlier.dtype)
            for start in range(0, len(names), BLOCK):
                _rank(names[start : start + BLOCK], ranks[start : start + BLOCK], seen)
        else:
            _rank(names, ranks, None)
        found.append(earlier.astype(np.min_scalar_type(earlier.max()), copy=False))
    return found


def gram_names(x: Integers, symbols: int, length: int) -> Integers:
    """A number for the gram at each position, rising with the grams' lexicographic order.

    It is the gram read in base `symbols`, unless that could overflow.
    """
    *_, (names, _) = _names(x, symbols, length, 2**63 // symbols)
    return names


def _names(x: Integers, symbols: int, longest: int, most: int) -> Iterator[tuple[Integers, int]]:
    """For g = 1, 2, …: a number for the g-gram at each position, and a bound ≤ most on them.

    Equal grams get equal numbers and others do not. Each array is overwritten by the next.
    """
    names, span = np.zeros(len(x) + 1, np.int64), 1
    for g in range(longest):
        names = names[:-1]
        names *= symbols
        names += x[g:]
        span *= symbols
        if span > most:
            order = np.argsort(names)
            names[order] = _run_starts(names[order]).cumsum() - 1
            span = int(names[order[-1]]) + 1
        yield names, span


def _rank(names: Integers, ranks: Integers, seen: Integers | None) -> None:
    """Set ranks[t] to the number of earlier equal names, carrying on from and updating `seen`."""
    shift = len(names).bit_length()
    positions = np.arange(len(names), dtype=np.int32)
    # Sorting name and position as one integer is many times faster than a stable argsort.
    packed = names << shift
    packed |= positions
    packed.sort()
    places = packed & ((1 << shift) - 1)
    packed >>= shift
    starts = np.flatnonzero(_run_starts(packed))
    sizes = np.diff(starts, append=len(names))
    if seen is not None:
        distinct = packed[starts]
        starts -= seen[distinct]
        seen[distinct] += sizes.astype(seen.dtype)
    del packed
    positions -= np.repeat(starts.astype(np.int32), sizes)
    ranks[places] = positions


def _run_starts(ordered: Integers) -> NDArray[np.bool_]:
    starts = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts
