"""The state of a finite class: its living members' states, and their masses up to a factor."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import compress
from math import gcd, lcm
from operator import mul
from typing import NamedTuple, TypeAlias

from flint import fmpq

from exactmdl.exact import to_fmpq
from exactmdl.models import FiniteModel, Model, Row, State
from exactmdl.models.protocol import hashable
from exactmdl.prediction.rules import Rule, Scalar, TieRule, break_tie, predicted_row

# The indices of the members with ν(x) > 0, and the state of each.
Place: TypeAlias = tuple[tuple[int, ...], tuple[State, ...]]

_CACHED_ENTRIES = 20_000


class Edge(NamedTuple):
    """What one symbol does: the survivors' masses are multiplied by column/denominator."""

    place: Place
    survives: list[bool] | None  # None if all do
    column: list[int]
    denominator: int


class Fork(NamedTuple):
    """The living members' rows at one place, and an edge for each symbol."""

    rows: list[Row]
    edges: list[Edge]


class Members:
    """The checked models, weights and tie rule of a class."""

    def __init__(self, models: tuple[Model, ...], weights: tuple[Fraction, ...], tie: TieRule):
        self.models, self.weights, self.tie = models, weights, tie
        self.alphabet = models[0].alphabet
        self.divisors = [to_fmpq(weight) for weight in weights]
        self._forks: dict[Place, Fork] = {}
        # Other models seldom return to a state, and what is kept in vain slows the collector.
        finite = all(isinstance(model, FiniteModel) for model in models)
        self._room = _CACHED_ENTRIES // (len(models) * len(self.alphabet)) if finite else 16

    def fork(self, place: Place) -> Fork:
        fork = self._forks.get(hashable(place))
        if fork is None:
            if len(self._forks) > self._room:
                self._forks.clear()
            rows = [self.models[i].checked_row(state) for i, state in zip(*place, strict=True)]
            edges = [self._edge(place, rows, a) for a in range(len(self.alphabet))]
            fork = self._forks[place] = Fork(rows, edges)
        return fork

    def _edge(self, place: Place, rows: list[Row], a: int) -> Edge:
        indices, states = place
        ratios = [row[a].as_integer_ratio() for row in rows]
        survives: list[bool] | None = None
        if (0, 1) in ratios:
            survives = [ratio != (0, 1) for ratio in ratios]
            indices, states = (tuple(compress(part, survives)) for part in place)
            ratios = list(compress(ratios, survives))
        symbol, models = self.alphabet[a], self.models
        states = tuple([models[i].step(s, symbol) for i, s in zip(indices, states, strict=True)])
        denominator = lcm(*[q for _, q in ratios])
        column = [p * (denominator // q) for p, q in ratios]
        return Edge((indices, hashable(states)), survives, column, denominator)


def advance(masses: Sequence[Scalar], edge: Edge) -> list[Scalar]:
    """The survivors' masses after an edge, times its denominator."""
    living = masses if edge.survives is None else compress(masses, edge.survives)
    return list(map(mul, living, edge.column))


def advance_reduced(masses: Sequence[int], edge: Edge) -> tuple[int, tuple[int, ...]]:
    """The same for coprime masses, as their greatest common divisor and the coprime rest."""
    after = advance(masses, edge)
    # If no member dies the divisor divides the column's lcm, and a small gcd takes linear time.
    divisor = gcd(lcm(*edge.column) if edge.survives is None else 0, *after)
    return divisor, tuple(after if divisor == 1 else [mass // divisor for mass in after])


class Weighing:
    """The `Evidence` of a finite class. `masses` are the living members' w ν(x), up to a factor."""

    __slots__ = ("_leader", "length", "masses", "members", "place")

    def __init__(self, members: Members, length: int, place: Place, masses: Sequence[Scalar]):
        self.members = members
        self.length = length
        self.place = place
        self.masses = masses
        self._leader: int | None = None

    def mixture(self) -> Scalar:
        return sum(self.masses)

    def two_part(self) -> Scalar:
        return self.masses[self.leader()] if self.masses else 0

    def likelihood(self) -> Scalar:
        return self.two_part() / self.members.divisors[self.selected()]

    def selected_row(self) -> Sequence[Scalar]:
        if not self.masses:
            return [fmpq(0)] * len(self.members.alphabet)
        return [to_fmpq(p) for p in self.members.fork(self.place).rows[self.leader()]]

    def leaders(self) -> list[int]:
        """The positions, among the living, of the largest masses."""
        top = max(self.masses)
        return [position for position, mass in enumerate(self.masses) if not mass < top]

    def leader(self) -> int:
        """The position of the selected model among the living, of whom there must be one."""
        if self._leader is None:
            leaders = self.leaders()
            if len(leaders) == 1:
                self._leader = leaders[0]
            else:
                indices = self.place[0]
                self._leader = indices.index(self._break(tuple([indices[i] for i in leaders])))
        return self._leader

    def ties(self) -> tuple[int, ...]:
        """The indices of all models that maximise w ν(x): every one if ρ(x) = 0."""
        if not self.masses:
            return tuple(range(len(self.members.models)))
        return tuple(self.place[0][position] for position in self.leaders())

    def selected(self) -> int:
        """The index of the selected model."""
        return self.place[0][self.leader()] if self.masses else self._break(self.ties())

    def _break(self, ties: tuple[int, ...]) -> int:
        return break_tie(self.members.tie, ties, self.members.weights, self.length)

    def row(self, rule: Rule) -> Sequence[fmpq]:
        """The exact prediction. The masses must be integers."""
        members, length = self.members, self.length + 1
        after = (
            (fmpq(1, e.denominator), Weighing(members, length, e.place, advance(self.masses, e)))
            for e in members.fork(self.place).edges
        )
        return predicted_row(rule, self, after)
