"""Counting the g-grams of a long sequence, for every length g at once.

A g-gram is a run of g consecutive symbols. Short grams are read as numbers that index a table.
Longer ones are found by splitting each group of equal grams by the symbol that follows, a few
groups at a time so as to stay in the cache.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from exactmdl.exact import limits
from exactmdl.filters.race import BLOCK
from exactmdl.models.grams import Groups, IntegerArray, cut_groups, gram_numbers, group

_TABLE = 1 << 20  # The most entries in a table of grams. A larger one would leave the cache.

# The memory of `long_groups`. The first sort holds, for each symbol, a gram's number (4 bytes), a
# sort key (8), a position (8) and two flags.
_SORTING_BYTES = 22
_POSITION_BYTES = 8  # After the sort, only the positions are kept for all symbols.
_SPLITTING_BYTES = 64  # an allowance of eight such arrays for the group that is being split


class GramCounts(NamedTuple):
    """The counts of counts of the grams of one length.

    It tells how many grams occur once, twice and so on, and how often the final one occurs.
    """

    grams_by_count: Counter[int]
    last_count: int


def counts_of_counts(x: IntegerArray, symbols: int, longest: int) -> list[GramCounts]:
    """Count the grams of each length from 0 to `longest`, which is at most len(x)."""
    n = len(x)
    short = table_length(n, symbols, longest)
    grams_by_count: list[Counter[int]] = [Counter() for _ in range(longest + 1)]
    last_counts = [1] * (longest + 1)

    # The table of each short length comes from that of the next longer one.
    counts = gram_counts(x, symbols, short)
    last_gram = gram_numbers(x[n - short :], symbols, short).item()
    for g in range(short, -1, -1):
        grams_by_count[g] = _repeated_by_count(counts)
        last_counts[g] = int(counts[last_gram])
        if g:  # Each shorter gram begins a longer one, except the last.
            counts = np.einsum("ij->i", counts.reshape(-1, symbols))
            last_gram %= len(counts)
            counts[last_gram] += 1

    if short < longest:
        check_memory(n, max(grams_by_count[short], default=1))
        for g, (positions, firsts, sizes) in long_groups(x, symbols, short, longest):
            grams_by_count[g].update(_repeated_by_count(sizes))
            holds_last_gram = positions[firsts + sizes - 1] == n - g
            last_counts[g] = int(sizes[holds_last_gram].max(initial=last_counts[g]))

    # Every other position holds a gram that occurs once.
    for g, tally in enumerate(grams_by_count):
        tally[1] = n - g + 1 - sum(count * grams for count, grams in tally.items())
    return list(map(GramCounts, grams_by_count, last_counts))


def gram_counts(x: IntegerArray, symbols: int, g: int) -> IntegerArray:
    """How often each g-gram occurs, by its number."""
    counts = np.zeros(symbols**g, np.int32)
    for start in range(0, len(x) - g + 1, BLOCK):
        numbers = gram_numbers(x[start : start + BLOCK + g - 1], symbols, g)
        np.add.at(counts, numbers, np.int32(1))
    return counts


def check_memory(n: int, largest_group: int, kept: int = 0) -> None:
    """Raise TooLarge unless `long_groups` on n symbols fits beside `kept` bytes for each."""
    sorting = _SORTING_BYTES * n
    splitting = _POSITION_BYTES * n + _SPLITTING_BYTES * largest_group
    limits.CONTEXT_BYTES.check(
        kept * n + max(sorting, splitting), "Lower the order, or use fewer symbols."
    )


def table_length(n: int, symbols: int, longest: int) -> int:
    """Return the greatest length, up to `longest`, whose table of grams is worth making."""
    most_entries = min(n, _TABLE)
    g = 0
    while g < longest and symbols ** (g + 1) <= most_entries:
        g += 1
    return g


def long_groups(
    x: IntegerArray, symbols: int, short: int, longest: int
) -> Iterator[tuple[int, Groups]]:
    """Yield lengths g > short with groups of equal g-grams, among them every gram that repeats.

    The groups of one length come in several parts.
    """
    whole = group(gram_numbers(x, symbols, short))
    # The groups that begin in one block of positions are taken together.
    cuts = np.flatnonzero(np.diff(whole.firsts // BLOCK, prepend=-1, append=-1))
    for a, b in pairwise(cuts.tolist()):
        sizes = whole.sizes[a:b]
        positions = whole.positions[whole.firsts[a] : whole.firsts[b - 1] + sizes[-1]]
        for g in range(short, longest):
            # Label each position with its group, or with −1 if its gram occurs only once.
            group_labels = np.where(sizes > 1, np.arange(len(sizes), dtype=np.int32), -1)
            labels = np.repeat(group_labels, sizes)
            kept = (labels >= 0) & (positions < len(x) - g)
            if not kept.any():
                break
            positions, labels = positions[kept], labels[kept]
            following = x[g:].take(positions)
            order = following.argsort(kind="stable")
            labels, following = labels.take(order), following.take(order)
            changes = (labels[1:] != labels[:-1]) | (following[1:] != following[:-1])
            groups = cut_groups(positions.take(order), changes)
            positions, sizes = groups.positions, groups.sizes
            yield g + 1, groups


def _repeated_by_count(counts: IntegerArray) -> Counter[int]:
    """How many of the counts take each value above 1."""
    values, times = np.unique(counts[counts > 1], return_counts=True)
    return Counter(dict(zip(values.tolist(), times.tolist(), strict=True)))
