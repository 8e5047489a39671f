"""Counting the g-grams of a long sequence, for every length g at once.

Short grams are read as numbers that index a table. Longer ones are found by splitting each group
of equal grams by the symbol that follows, a few groups at a time so as to stay in the cache.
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


class GramCounts(NamedTuple):
    """How many g-grams occur once, twice and so on, and how often the final one occurs."""

    grams_by_count: Counter[int]
    last_count: int


def censuses(x: IntegerArray, symbols: int, longest: int) -> list[GramCounts]:
    """The census of each length from 0 to `longest`, which is at most len(x)."""
    n, short = len(x), table_length(len(x), symbols, longest)
    tallies: list[Counter[int]] = [Counter() for _ in range(longest + 1)]
    lasts = [1] * (longest + 1)
    counts = gram_counts(x, symbols, short)
    last = gram_numbers(x[n - short :], symbols, short).item()
    for g in range(short, -1, -1):
        tallies[g], lasts[g] = _tally(counts), int(counts[last])
        if g:  # Each shorter gram begins a longer one, except the last.
            counts = np.einsum("ij->i", counts.reshape(-1, symbols))
            last %= len(counts)
            counts[last] += 1
    if short < longest:
        check_memory(n, max(tallies[short], default=1))
        for g, (positions, firsts, sizes) in long_groups(x, symbols, short, longest):
            tallies[g].update(_tally(sizes))
            lasts[g] = int(sizes[positions[firsts + sizes - 1] == n - g].max(initial=lasts[g]))
    for g, tally in enumerate(tallies):
        tally[1] = n - g + 1 - sum(count * grams for count, grams in tally.items())
    return list(map(GramCounts, tallies, lasts))


def gram_counts(x: IntegerArray, symbols: int, g: int) -> IntegerArray:
    """How often each g-gram occurs, by its number."""
    counts = np.zeros(symbols**g, np.int32)
    for start in range(0, len(x) - g + 1, BLOCK):
        names = gram_numbers(x[start : start + BLOCK + g - 1], symbols, g)
        np.add.at(counts, names, np.int32(1))
    return counts


def check_memory(n: int, largest_group: int, kept: int = 0) -> None:
    """Allow `long_groups` on n symbols, beside `kept` bytes for each of them."""
    sorting, splitting = 22 * n, 8 * n + 64 * largest_group
    limits.CONTEXT_BYTES.check(
        kept * n + max(sorting, splitting), "Lower the order, or use fewer symbols."
    )


def table_length(n: int, symbols: int, longest: int) -> int:
    """The greatest length whose table is worth making."""
    return sum(symbols**g <= min(n, _TABLE) for g in range(1, min(longest, 20) + 1))


def long_groups(
    x: IntegerArray, symbols: int, short: int, longest: int
) -> Iterator[tuple[int, Groups]]:
    """Groups of each length g > short, among them every gram that occurs more than once."""
    whole = group(gram_numbers(x, symbols, short))
    cuts = np.flatnonzero(np.diff(whole.firsts // BLOCK, prepend=-1, append=-1))
    for a, b in pairwise(cuts.tolist()):
        sizes = whole.sizes[a:b]
        positions = whole.positions[whole.firsts[a] : whole.firsts[b - 1] + sizes[-1]]
        for g in range(short, longest):
            labels = np.repeat(
                np.where(sizes > 1, np.arange(len(sizes), dtype=np.int32), -1), sizes
            )
            kept = (labels >= 0) & (positions < len(x) - g)
            if not kept.any():
                break
            positions, labels = positions[kept], labels[kept]
            following = x[g:].take(positions)
            order = following.argsort(kind="stable")
            labels, following = labels.take(order), following.take(order)
            changes = (labels[1:] != labels[:-1]) | (following[1:] != following[:-1])
            positions, _, sizes = groups = cut_groups(positions.take(order), changes)
            yield g + 1, groups


def _tally(counts: IntegerArray) -> Counter[int]:
    """How many of the counts take each value above 1."""
    values, times = np.unique(counts[counts > 1], return_counts=True)
    return Counter(dict(zip(values.tolist(), times.tolist(), strict=True)))
