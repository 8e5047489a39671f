"""Markov chains of every order on one sequence, each with Laplace's rule in every context.

This computes the product of `definitions.markov_steps`, and `definitions.markov_likelihood`;
tests/complexity/markov/test_family.py holds it to them.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction

from exactmdl.codes import evaluation
from exactmdl.codes.terms import Formula, add, log, log_rising, x_log_x
from exactmdl.codes.vectors import by_multiplicity
from exactmdl.complexity.costs import LeadersCode
from exactmdl.complexity.family import Engine, enough_memory
from exactmdl.complexity.markov.estimate import fitted_chain
from exactmdl.complexity.markov.gram_counts import GramCounts, counts_of_counts
from exactmdl.complexity.markov.repeats import repeats
from exactmdl.complexity.markov.step_costs import LaplaceCosts
from exactmdl.exact import CodeLength, limits, to_fmpq
from exactmdl.exact.caching import cached_property
from exactmdl.models import Alphabet, Model, Symbol
from exactmdl.models.histories import encode

# A sum with a term for each of some counts. The second argument is the number of cells that each
# count covers: m for a context, and 1 for a context with its next symbol.
_Term = Callable[[list[int], int], Formula]


class MarkovFamily(Engine[int | None, Model]):
    """The key is the order, or None for the uniform code."""

    def __init__(self, sequence: Iterable[Symbol], alphabet: Alphabet, max_order: int) -> None:
        self._x = encode(sequence, alphabet, "sequence").to_array()
        self._alphabet, self._m = alphabet, len(alphabet)
        sizes: dict[int | None, int] = {None: 0}
        sizes.update((order, self._m**order * (self._m - 1)) for order in range(max_order + 1))
        super().__init__(sizes, len(self._x))
        self._longest = min(max_order + 1, len(self._x))  # of the grams that are counted
        limits.CONTEXT_SYMBOLS.check(len(self._x) * self._longest, "Lower max_order.")

    def steps(self, key: int | None) -> Iterator[CodeLength]:
        costs = self._costs([key])
        return (costs.step(0, time) for time in range(self.observations))

    def length(self, key: int | None, alpha: Fraction = Fraction(1)) -> CodeLength:
        """`formulas.dirichlet` in each context."""
        a = to_fmpq(alpha)
        return self._over_contexts(key, lambda n, cells: log_rising([a * cells] * len(n), n))

    def maximum_likelihood(self, key: int | None) -> CodeLength:
        """`formulas.maximum_likelihood` in each context."""
        return self._over_contexts(key, lambda n, cells: x_log_x(*n))

    def estimate(self, key: int | None) -> Model:
        return fitted_chain(self._x, self._alphabet, key)

    def predictive_code(self, keys: Sequence[int | None]) -> LeadersCode:
        return LeadersCode(self._costs(keys), len(keys), self.observations)

    def _costs(self, keys: Sequence[int | None]) -> LaplaceCosts:
        longest = max(0 if order is None else order + 1 for order in keys)
        with enough_memory("counting the contexts at every step"):
            counts = repeats(self._x, self._m, min(longest, self._longest))
        return LaplaceCosts(counts, self.observations, self._m, keys)

    def _over_contexts(self, order: int | None, term: _Term) -> CodeLength:
        """Σ_c [term(n_c, m) − Σ_a term(n_ca, 1)], and log m for each symbol with no context.

        Contexts can be millions, so equal counts share one term.
        """
        if order is None or order >= self.observations:
            return evaluation.length(log(self._m) * self.observations)
        shorter, longer = self._counts_of_counts[order : order + 2]
        contexts = Counter(shorter.grams_by_count)
        # The gram that ends the sequence is the context of no symbol.
        contexts.update({shorter.last_count: -1, shorter.last_count - 1: 1})
        totals = _sum_over(contexts, term, self._m)
        cells = _sum_over(longer.grams_by_count, term, 1)
        uniform = log_rising([self._m], [1]) * order  # ln m, in the terms that round fastest
        return evaluation.length(uniform + totals - cells)

    @cached_property
    def _counts_of_counts(self) -> list[GramCounts]:
        with enough_memory("counting the contexts"):
            return counts_of_counts(self._x, self._m, self._longest)


def _sum_over(grams_by_count: Counter[int], term: _Term, cells: int) -> Formula:
    """Add up the term of each count, as often as there are grams with that count."""
    return add(term(counts, cells) * times for times, counts in by_multiplicity(grams_by_count))
