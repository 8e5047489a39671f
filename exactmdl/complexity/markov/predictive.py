"""Rissanen's predictive code (2.5) for Markov chains, as a state machine.

It computes `definitions.predictive_choices` on `definitions.markov_steps`;
tests/complexity/markov/test_predictive.py holds it to them.
"""

from bisect import bisect_left
from collections.abc import Iterable
from fractions import Fraction
from math import comb
from typing import NamedTuple, TypeAlias

from exactmdl.complexity.markov.orders import markov_complexity, read_chains
from exactmdl.exact import CodeLength
from exactmdl.filters.fixed_point import ARRAY_PLACES, fixed_log
from exactmdl.inputs import places
from exactmdl.models import AlphabetLike, Row, Symbol
from exactmdl.models.finite import describe, is_numbered
from exactmdl.models.histories import encode
from exactmdl.models.protocol import ParametricModel, shortcut

_LONG = 100  # From this many symbols on, `markov_complexity` is faster than single steps.
_STEP_ERROR = 2  # A step's cost is the difference of two `fixed_log`s, each off by less than 1.

Followers: TypeAlias = tuple[int, ...]
# Each context that has had a follower, with the counts of its followers. Contexts are sorted.
Contexts: TypeAlias = tuple[tuple[int, Followers], ...]


class _Past(NamedTuple):
    """What the code knows of a history. `recent` and `tables` fix the rest, so histories merge.

    A context is a number in base m, whose last digit is the place of the newest symbol. The
    *rivals* are the uniform code, whose table stays empty, and then the orders 0, 1, ….
    """

    time: int
    recent: int  # the context of the highest order
    tables: tuple[Contexts, ...]  # for each rival
    costs: tuple[int, ...]  # each rival's code length in fixed point, as a sum of its steps


class PredictiveMarkov(ParametricModel):
    """The row of the order whose past is shortest. `predictive_model` makes it."""

    def __init__(self, alphabet: AlphabetLike, max_order: int) -> None:
        self.alphabet, self.max_order = read_chains(alphabet, max_order, "max_order")
        self._m, self._place = len(self.alphabet), places(self.alphabet)
        self._orders = (None, *range(self.max_order + 1))
        self._unseen = (0,) * self._m  # Laplace's rule is uniform on these counts.
        rivals = len(self._orders)
        self.start = _Past(time=0, recent=0, tables=((),) * rivals, costs=(0,) * rivals)

    def row(self, state: _Past) -> Row:
        leader = self._leader(state)
        counts = self._followers(state.tables[leader], self._context(state, leader))
        whole = sum(counts) + self._m
        return tuple([Fraction(count + 1, whole) for count in counts])

    def step(self, state: _Past, symbol: Symbol) -> _Past:
        place = self._place[symbol]
        tables, costs = list(state.tables), list(state.costs)
        for rival, table in enumerate(state.tables):
            context = self._context(state, rival)
            counts = self._followers(table, context)
            costs[rival] += fixed_log(sum(counts) + self._m, ARRAY_PLACES)
            costs[rival] -= fixed_log(counts[place] + 1, ARRAY_PLACES)
            if context is not None:
                raised = *counts[:place], counts[place] + 1, *counts[place + 1 :]
                tables[rival] = _with_counts(table, context, raised)
        recent = (state.recent * self._m + place) % self._m**self.max_order
        return _Past(state.time + 1, recent, tuple(tables), tuple(costs))

    def _context(self, state: _Past, rival: int) -> int | None:
        """None for the uniform code, and for an order that has no full context yet."""
        order = self._orders[rival]
        if order is None or state.time < order:
            return None
        contexts: int = self._m**order
        return state.recent % contexts

    def _followers(self, table: Contexts, context: int | None) -> Followers:
        if context is None:
            return self._unseen
        start, stop = _span(table, context)
        return table[start][1] if start < stop else self._unseen

    def _leader(self, state: _Past) -> int:
        """The first rival whose past is shortest. Integers decide what the costs leave in doubt."""
        error = _STEP_ERROR * state.time
        reach = min(state.costs) + error  # The shortest true length is at most this.
        close = [rival for rival, cost in enumerate(state.costs) if cost - error <= reach]
        if len(close) == 1:
            return close[0]
        return min(close, key=lambda rival: self._inverse_probability(state, rival))

    def _inverse_probability(self, state: _Past, rival: int) -> int:
        """Return 1/P of a rival's past, which is an integer.

        Each context gives the factor (n + m − 1)!/((m − 1)! Π nₐ!), and each uniform step gives m.
        """
        inverse = 1
        uniform_steps = state.time
        for _, counts in state.tables[rival]:
            top = self._m - 1
            for count in counts:
                top += count
                inverse *= comb(top, count)
            uniform_steps -= sum(counts)
        of_uniform_steps: int = self._m**uniform_steps
        return inverse * of_uniform_steps

    @shortcut
    def probability(self, history: Iterable[Symbol]) -> Fraction:
        return self.code_length(history).probability

    @shortcut
    def code_length(self, history: Iterable[Symbol]) -> CodeLength:
        symbols = encode(history, self.alphabet)
        if len(symbols) < _LONG:
            return super().code_length(symbols)
        return markov_complexity(symbols, self.alphabet, self.max_order).predictive

    @shortcut
    def entry_range(self, horizon: int) -> tuple[Fraction, Fraction]:
        # Every entry is (nₐ + 1)/(n + m), for some 0 ≤ nₐ ≤ n ≤ horizon.
        return Fraction(1, horizon + self._m), Fraction(1)

    @shortcut
    def never_leaks(self) -> bool:
        return True

    @shortcut
    def is_factorizable(self) -> bool:
        return False  # After a run of one symbol, that symbol is the most likely.

    def _parameters(self) -> tuple[object, ...]:
        return PredictiveMarkov, self.alphabet, self.max_order

    def __repr__(self) -> str:
        shown = [f"max_order={self.max_order}"]
        if is_numbered(self.alphabet):
            shown.append(f"alphabet={self._m}")
        return describe(self, *shown)


def _span(table: Contexts, context: int) -> tuple[int, int]:
    """Where a context's entry starts and stops. The span is empty if it has none."""
    return bisect_left(table, (context,)), bisect_left(table, (context + 1,))


def _with_counts(table: Contexts, context: int, counts: Followers) -> Contexts:
    start, stop = _span(table, context)
    return *table[:start], (context, counts), *table[stop:]


def predictive_model(alphabet: AlphabetLike, max_order: int) -> PredictiveMarkov:
    """Return the predictive code (2.5) of `markov_complexity` as a `Model`.

    ν(a|x) = (n_ca + 1)/(n_c + m), in the context c of the order that has coded x most briefly.
    The uniform code competes too, and a tie goes to the fewest parameters.

    >>> model = predictive_model("01", max_order=3)
    >>> model.probability("0110110110110100")
    Fraction(1, 24000)
    >>> model.predict("011011011")
    {'0': Fraction(3, 4), '1': Fraction(1, 4)}
    """
    return PredictiveMarkov(alphabet, max_order)
