"""Integers that are equal only where members' masses are in the same proportions.

The quotient of two finite models' masses is fixed by the exponents of a few primes, and those are
linear in the counters of an `Automaton`. Exponents that depend on others are left out. The rest
are packed, as signed digits, into as few machine words as hold them. So a key is a matrix times
the counters, and each edge adds a constant to it.
"""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from flint import fmpz_mat
from numpy.typing import NDArray

from exactmdl.exact.matrices import pivots
from exactmdl.filters.balls import Indices
from exactmdl.models import Row
from exactmdl.models.powers import factored, powers_of
from exactmdl.prediction.engine.layers.automaton import Automaton

Words: TypeAlias = NDArray[np.int64]  # a row for each word, and a column for each node or counter

WORD = 2**62  # so many values fit a word, with room for their signs


def packing(automaton: Automaton, horizon: int, capacity: int, members: Sequence[int]) -> Words:
    """Return the matrix that turns counters into keys, for histories that `members` all survive.

    The histories have one length, up to the horizon. A key's last word is below `capacity` in size.
    """
    by_symbol: list[dict[Hashable, int]] = [{a: 1} for a in range(automaton.symbol_counters)]
    exponents = [*by_symbol, *(_exponents(automaton, members, c) for c in automaton.columns)]
    words = [np.zeros(len(exponents), np.int64)]
    unit = 1  # the place value of the next digit in the last word
    for digit in _independent(exponents):
        values = horizon * (max(*digit, 0) - min(*digit, 0)) + 1
        if unit * values > capacity:
            words.append(np.zeros_like(words[0]))
            unit = 1
        words[-1] += unit * np.array(digit)
        unit *= values
    if unit > capacity:  # One digit fills this word, and the last must leave room for a state.
        words.append(np.zeros_like(words[0]))
    return np.array(words)


def _exponents(automaton: Automaton, members: Sequence[int], column: Row) -> dict[Hashable, int]:
    """What one edge adds to each member's exponent of each prime, less the first member's.

    A Dirichlet rule's mass has no such exponents, so beside one no factor may be taken out.
    """
    if not members or not all(column[i] for i in members):
        return {}
    is_absolute = any(automaton.is_adaptive[i] for i in members)
    common = Fraction(1) if is_absolute else column[members[0]]
    exponents: dict[Hashable, int] = {}
    for i in members:
        quotient = powers_of([(column[i], 1), (common, -1)])
        assert quotient is not None  # No entry is 0.
        for prime, exponent in factored(quotient).items():
            if exponent:
                exponents[i, prime] = exponent
    return exponents


def _independent(exponents: Sequence[dict[Hashable, int]]) -> list[list[int]]:
    """Linear functions of the counters that determine all these exponents."""
    names = dict.fromkeys(name for added in exponents for name in added)
    if not names:
        return []
    matrix = fmpz_mat([[added.get(name, 0) for name in names] for added in exponents])
    reduced, _, rank = matrix.rref()
    return [[int(matrix[i, j]) for i in range(len(exponents))] for j in pivots(reduced, rank)]


def runs(keys: NDArray[np.integer]) -> tuple[Indices, Indices]:
    """An order that brings equal keys together, and the places in it at which a new key starts."""
    order = np.lexsort(keys)
    in_order = keys.take(order, axis=1)
    is_new = np.ones(len(order), bool)
    is_new[1:] = (in_order[:, 1:] != in_order[:, :-1]).any(axis=0)
    return order, np.flatnonzero(is_new)


def groups(keys: NDArray[np.integer]) -> list[Indices]:
    """For each distinct key, the rising places that have it."""
    order, starts = runs(keys)
    return np.split(order, starts[1:]) if len(order) else []
