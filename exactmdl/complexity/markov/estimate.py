"""The final estimate of a Markov chain: Laplace's probabilities at the end of the sequence."""

from bisect import bisect_left, bisect_right
from fractions import Fraction

import numpy as np

from exactmdl.complexity.family import enough_memory
from exactmdl.complexity.markov.gram_counts import gram_counts
from exactmdl.exact import brief
from exactmdl.exact.caching import cached_property
from exactmdl.inputs import places
from exactmdl.models import IID, Alphabet, Markov, Model, Row, State, Symbol
from exactmdl.models.grams import IntegerArray

# An estimate with more entries than this computes its rows on demand. A table would read and check
# every entry as a Fraction at once.
_TABLE_ENTRIES = 1 << 14


def fitted_chain(x: IntegerArray, alphabet: Alphabet, order: int | None) -> Model:
    """The chain of this order, or the uniform model for None."""
    m = len(alphabet)
    if order is None:
        return IID((Fraction(1, m),) * m, alphabet=alphabet)
    if order == 0:
        return IID(_laplace_row(gram_counts(x, m, 1)), alphabet=alphabet)
    if m ** (order + 1) > _TABLE_ENTRIES:
        return FittedMarkov(x, alphabet, order)
    table = gram_counts(x, m, order + 1).reshape(-1, m)
    return Markov([_laplace_row(counts) for counts in table], alphabet=alphabet)


class FittedMarkov(Model):
    """A fitted chain with too many contexts to list. It looks each row up in the sequence."""

    start = ()

    def __init__(self, x: IntegerArray, alphabet: Alphabet, order: int) -> None:
        self.alphabet, self.order = alphabet, order
        self._x = x
        self._places = places(alphabet)

    def row(self, state: State) -> Row:
        def context_at(start: int) -> list[int]:
            found: list[int] = self._x[start : start + self.order].tolist()
            return found

        context = [self._places[symbol] for symbol in state]
        first = bisect_left(self._starts, context, key=context_at)
        stop = bisect_right(self._starts, context, key=context_at)
        followers = self._x[self._starts[first:stop] + self.order]
        return _laplace_row(np.bincount(followers, minlength=len(self.alphabet)))

    def step(self, state: State, symbol: Symbol) -> State:
        return (*state, symbol)[-self.order :]

    @cached_property
    def _starts(self) -> IntegerArray:
        """The positions of the contexts that have a follower, in the contexts' order."""
        count = max(len(self._x) - self.order, 0)
        with enough_memory("sorting the contexts"):
            return np.lexsort([self._x[i : i + count] for i in reversed(range(self.order))])

    def __repr__(self) -> str:
        return f"FittedMarkov(order={self.order}, alphabet={brief(self.alphabet)})"


def _laplace_row(counts: IntegerArray) -> Row:
    """Return (nₐ + 1)/(n + m) for each symbol. Equal counts share one Fraction."""
    whole = int(counts.sum()) + len(counts)
    listed = counts.tolist()
    shares = {count: Fraction(count + 1, whole) for count in set(listed)}
    return tuple(map(shares.__getitem__, listed))
