"""Markov chains of every order on one sequence, each with Laplace's rule in every context."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from exactmdl.complexity.family import Engine, enough_memory
from exactmdl.complexity.markov.encoding import encode
from exactmdl.complexity.markov.grams import Census, Integers, censuses, gram_numbers, repeats
from exactmdl.complexity.markov.step_costs import LaplaceCosts
from exactmdl.complexity.race import LeadersCode
from exactmdl.exact import CodeLength, Real, brief, limits, log, log_gamma_sum, log_sum
from exactmdl.models import IID, Alphabet, Markov, Model, Row, State, Symbol
from exactmdl.models.symbols import places

_TABLE_ENTRIES = 1 << 14  # An estimate with more entries than this computes its rows on demand.


class MarkovFamily(Engine[int | None, Model]):
    """The key is the order, or None for the uniform code."""

    def __init__(self, sequence: Iterable[Symbol], alphabet: Alphabet, max_order: int) -> None:
        self._x, self._alphabet, self._m = encode(sequence, alphabet), alphabet, len(alphabet)
        sizes: dict[int | None, int] = {None: 0}
        sizes.update((order, self._m**order * (self._m - 1)) for order in range(max_order + 1))
        super().__init__(sizes, len(self._x))
        self._longest = min(max_order + 1, len(self._x))
        limits.CONTEXT_SYMBOLS.check(len(self._x) * self._longest, "Lower max_order.")

    def steps(self, key: int | None) -> Iterator[CodeLength]:
        costs = self._costs([key])
        return (costs.step(0, time) for time in range(self.observations))

    def length(self, key: int | None, alpha: Fraction = Fraction(1)) -> CodeLength:
        """A context seen n_c times has the probability (m − 1)! Π n_ca!/(n_c + m − 1)!."""
        opening, contexts, pairs = self._counts(key)
        p, q = alpha.as_integer_ratio()
        terms = [(count * q + self._m * p, times) for count, times in contexts.items()]
        terms += [(count * q + p, -times) for count, times in pairs.items()]
        terms += [(self._m * p, -contexts.total()), (p, pairs.total())]
        return CodeLength(nats=opening + log_gamma_sum(terms, q))

    def maximum_likelihood(self, key: int | None) -> CodeLength:
        """Σ n_c ln n_c − Σ n_ca ln n_ca."""
        opening, contexts, pairs = self._counts(key)
        contexts.subtract(pairs)
        return CodeLength(nats=opening + log_sum({n: n * times for n, times in contexts.items()}))

    def estimate(self, key: int | None) -> Model:
        x, m = self._x, self._m
        if not key:
            counts = np.bincount(x[:0] if key is None else x, minlength=m)
            return IID(_laplace_row(counts), alphabet=self._alphabet)
        if m ** (key + 1) > _TABLE_ENTRIES:
            return FittedMarkov(x, self._alphabet, key)
        *_, names = gram_numbers(x, m, key + 1)
        table = np.bincount(names, minlength=m ** (key + 1)).reshape(-1, m)
        return Markov([_laplace_row(counts) for counts in table], alphabet=self._alphabet)

    def predictive_code(self, keys: Sequence[int | None]) -> LeadersCode:
        return LeadersCode(self._costs(keys), len(keys), self.observations)

    def _costs(self, keys: Sequence[int | None]) -> LaplaceCosts:
        longest = max(0 if order is None else order + 1 for order in keys)
        return LaplaceCosts(repeats(self._x, self._m, min(longest, self._longest)), self._m, keys)

    def _counts(self, order: int | None) -> tuple[Real, Counter[int], Counter[int]]:
        """The cost of the uniform symbols, and how many of the n_c and n_ca take each value."""
        if order is None or order >= self.observations:
            return self.observations * log(self._m), Counter(), Counter()
        shorter, longer = self._censuses[order : order + 2]
        contexts = Counter(shorter.grams_by_count)
        # The gram that ends the sequence is the context of no symbol.
        contexts.update({shorter.last_count: -1, shorter.last_count - 1: 1})
        return order * log(self._m), contexts, Counter(longer.grams_by_count)

    @cached_property
    def _censuses(self) -> list[Census]:
        with enough_memory("counting the contexts"):
            return censuses(self._x, self._m, self._longest)


class FittedMarkov(Model):
    """A fitted chain with too many contexts to list. It looks each row up in the sequence."""

    start = ()

    def __init__(self, x: Integers, alphabet: Alphabet, order: int) -> None:
        self.alphabet, self.order = alphabet, order
        self._x = x
        self._places = places(alphabet)

    def row(self, state: State) -> Row:
        context = [self._places[symbol] for symbol in state]
        first, last = (
            search(self._starts, context, key=lambda i: self._x[i : i + self.order].tolist())
            for search in (bisect_left, bisect_right)
        )
        followers = self._x[self._starts[first:last] + self.order]
        return _laplace_row(np.bincount(followers, minlength=len(self.alphabet)))

    def step(self, state: State, symbol: Symbol) -> State:
        return (*state, symbol)[-self.order :]

    @cached_property
    def _starts(self) -> Integers:
        """The positions of the contexts that have a follower, in the contexts' order."""
        count = max(len(self._x) - self.order, 0)
        return np.lexsort([self._x[i : i + count] for i in reversed(range(self.order))])

    def __repr__(self) -> str:
        return f"FittedMarkov(order={self.order}, alphabet={brief(self.alphabet)})"


def _laplace_row(counts: Integers) -> Row:
    whole, listed = int(counts.sum()) + len(counts), counts.tolist()
    shares = {count: Fraction(count + 1, whole) for count in set(listed)}
    return tuple(map(shares.__getitem__, listed))
