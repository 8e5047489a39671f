"""A predictor as the engine sees it: nodes that are equal if they predict equally from now on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache, partial
from math import gcd
from sys import getsizeof
from typing import Generic, Protocol, TypeVar

from flint import fmpq

from exactmdl.exact import to_fmpq
from exactmdl.models import FiniteModel, Model, Predictor, Row, State
from exactmdl.models.protocol import hashable
from exactmdl.prediction.classes.posterior import (
    Living,
    MassUpdate,
    Posterior,
    advance,
    advance_reduced,
)
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.losses import Field, Scalars
from exactmdl.prediction.rules import predicted_row

# Each tracker has its own kind of node, as each model has its own kind of state.
Node = TypeVar("Node")
Node_co = TypeVar("Node_co", covariant=True)

# The entries of all cached rows together. More would hold on to many large states.
_CACHED_ENTRIES = 2048

# The other constants estimate time and memory, and no value rests on them.
BYTES_A_VISIT = 300  # To step a state of this size takes about as long as a visit.
# A visit is so many times as fast if its edges are cached, as finite models' are.
_CACHED_SPEED = 3
_VISITS_A_SYMBOL = 3  # at a node of a class, besides half a visit for each living member
_BYTES_A_POSTERIOR = 300  # about what one takes besides its states and its masses
_SHARED_INTEGERS = 256  # CPython keeps one object for each integer below this.
_MEASURED_DEPTH = 3  # Containers within a state are opened this deep, so measuring stays quick.


def cache_size(row_length: int) -> int:
    """How many rows to keep. Each entry of a row may hold a state as large as the row."""
    return max(_CACHED_ENTRIES // row_length, 1)


class SharedRow:
    """An exact row that many nodes may share, so that its loss is computed once."""

    __slots__ = ("row",)

    def __init__(self, row: Sequence[fmpq]):
        self.row = row


class Children(Protocol[Node_co]):
    """The node after each symbol, by the symbol's place in the alphabet."""

    def __getitem__(self, a: int, /) -> Node_co: ...


class OnDemand(dict[int, Node]):
    """Children that are built only when they are asked for."""

    __slots__ = ("_build",)

    def __init__(self, build: Callable[[int], Node]):
        self._build = build

    def __missing__(self, a: int) -> Node:
        child = self[a] = self._build(a)
        return child


class Tracker(ABC, Generic[Node]):
    """Steps one predictor through the histories of one length after another."""

    start: Node

    def __init__(self) -> None:
        # The nodes of the next length, where a tracker shares them. The engine empties it.
        self.seen: dict[Hashable, Posterior[int]] = {}

    @abstractmethod
    def expand(self, node: Node) -> tuple[SharedRow | Scalars, Children[Node]]:
        """The predicted row, and the node after each symbol."""

    def exact_row(self, node: Node) -> Sequence[fmpq]:
        """The row again, where `expand` gave balls that could not decide the loss."""
        raise NotImplementedError

    def after_counts(self, counts: Sequence[int]) -> Node:
        """A new node, after a history with these counts, in a class of i.i.d. models."""
        raise NotImplementedError

    def size(self, node: Node) -> int:
        """About how many bytes the node takes."""
        return bytes_of(node)

    @abstractmethod
    def cost(self, node: Node) -> int:
        """About how long a visit to the node takes, in the unit of `WorkEstimate`."""


def bytes_of(state: object, depth: int = _MEASURED_DEPTH) -> int:
    """About how many bytes a state takes. Small integers are shared and cost nothing."""
    if type(state) is int and 0 <= state < _SHARED_INTEGERS:
        return 0
    size = getsizeof(state)
    if depth and isinstance(state, tuple | list | frozenset):
        size += sum(bytes_of(part, depth - 1) for part in state)
    return size


_IMPOSSIBLE = object()  # the node after a history to which a model gives probability 0


class PlainTracker(Tracker[State]):
    """Any predictor, by its own states. A model predicts zeros after what it calls impossible."""

    def __init__(self, predictor: Predictor):
        super().__init__()
        self._predictor = predictor
        self._is_model = isinstance(predictor, Model)
        dead = isinstance(predictor, Model) and not predictor.checked_mass()
        self.start = _IMPOSSIBLE if dead else predictor.start
        self._cached = lru_cache(cache_size(len(predictor.alphabet)))(self._expand)

    def expand(self, node: State) -> tuple[SharedRow, Children[State]]:
        return self._cached(node)

    def _expand(self, state: State) -> tuple[SharedRow, Children[State]]:
        if state is _IMPOSSIBLE:
            size = len(self._predictor.alphabet)
            return SharedRow([fmpq(0)] * size), [state] * size
        row = self._predictor.checked_row(state)
        return SharedRow(list(map(to_fmpq, row))), OnDemand(partial(self._child, state, row))

    def _child(self, state: State, row: Row, a: int) -> State:
        if self._is_model and not row[a]:
            return _IMPOSSIBLE
        return hashable(self._predictor.step(state, self._predictor.alphabet[a]))

    def cost(self, node: State) -> int:
        return 1 + len(self._predictor.alphabet) + self.size(node) // BYTES_A_VISIT


class ClassTracker(Tracker[Posterior[int]]):
    """A class's rule. Its nodes are posteriors, with masses that are coprime integers."""

    def __init__(self, predictor: ClassPredictor, field: Field):
        super().__init__()
        self.members, self.rule = predictor.members, predictor.formula
        self.start = Posterior(self.members, *predictor.start)
        self._number = field.number
        self._room = cache_size(len(predictor.alphabet))
        self._edges = lru_cache(self._room // len(self.members.models) + 1)(self.members.edges)
        are_finite = all(isinstance(model, FiniteModel) for model in self.members.models)
        self._speed = _CACHED_SPEED if are_finite else 1
        self._selected_rows: dict[Hashable, SharedRow] = {}

    def expand(self, node: Posterior[int]) -> tuple[SharedRow | Scalars, Children[Posterior[int]]]:
        children = OnDemand(partial(self._reduced_child, node))
        if not self.rule.joint:
            return self.selected_row(node), children
        one = self._number(1)
        edges = self._edges(node.living)
        after = [(one / edge.denominator, self._unreduced_child(node, edge)) for edge in edges]
        return predicted_row(self.rule, node, after), children

    def _unreduced_child(self, node: Posterior[int], edge: MassUpdate) -> Posterior[int]:
        """Return the masses after an edge, on the scale of `node` times the edge's denominator."""
        survivors = Living(edge.survivors, ())  # No rule asks for their states.
        return Posterior(self.members, node.length + 1, survivors, advance(node.masses, edge))

    def _reduced_child(self, node: Posterior[int], a: int) -> Posterior[int]:
        """Return the node after the a-th symbol. Equal ones are one object, so that they merge."""
        edge = self._edges(node.living)[a]
        key = edge.target, advance_reduced(node.masses, edge)
        return self.seen.setdefault(key, Posterior(self.members, node.length + 1, *key))

    def after_counts(self, counts: Sequence[int]) -> Posterior[int]:
        node = self.start
        for a, count in enumerate(counts):
            if count:
                node = self._after_run(node, a, count)
        self.seen.clear()
        return node

    def _after_run(self, node: Posterior[int], a: int, length: int) -> Posterior[int]:
        """Return the node after `length` repeats of the a-th symbol."""
        edge = self._edges(node.living)[a]
        once = advance(node.masses, edge)
        masses = [mass * p ** (length - 1) for mass, p in zip(once, edge.column, strict=True)]
        divisor = gcd(*masses)
        reduced = tuple(mass // divisor for mass in masses)
        return Posterior(self.members, node.length + length, edge.target, reduced)

    def selected_row(self, node: Posterior[int]) -> SharedRow:
        """A static rule's prediction, which depends on the selected model's state alone."""
        selected = None
        if node.masses:
            leader = node.leader()
            indices, states = node.living
            selected = indices[leader], states[leader]
        shared = self._selected_rows.get(selected)
        if shared is None:
            if len(self._selected_rows) >= self._room:
                self._selected_rows.clear()
            shared = SharedRow(predicted_row(self.rule, node, ()))
            self._selected_rows[selected] = shared
        return shared

    def exact_row(self, node: Posterior[int]) -> Sequence[fmpq]:
        return node.row(self.rule)

    def size(self, node: Posterior[int]) -> int:
        return _BYTES_A_POSTERIOR + bytes_of(node.living.states) + bytes_of(node.masses)

    def cost(self, node: Posterior[int]) -> int:
        each_symbol = _VISITS_A_SYMBOL + len(node.masses) // 2
        arithmetic = len(self.members.alphabet) * each_symbol // self._speed
        return arithmetic + self.size(node) // BYTES_A_VISIT


class FirstSwitch(Tracker[Posterior[int] | None]):
    """Follows a class until its selected model first changes, at a length past `first`.

    Its row is no prediction: it has a 1 for each symbol that brings that switch, and else a 0.
    The node after the switch is None.
    """

    def __init__(self, inner: ClassTracker, first: int, size: int):
        self._inner, self._first, self._size = inner, first, size
        self.start, self.seen = inner.start, inner.seen
        self._no_switch = SharedRow([fmpq(0)] * size)

    def expand(
        self, node: Posterior[int] | None
    ) -> tuple[SharedRow, Children[Posterior[int] | None]]:
        if node is None:
            return self._no_switch, [None] * self._size
        _, after = self._inner.expand(node)
        children = [after[a] for a in range(self._size)]
        if node.length < self._first:
            return self._no_switch, children
        selected = node.selected()
        kept = [child if child.selected() == selected else None for child in children]
        if None not in kept:
            return self._no_switch, kept
        return SharedRow([fmpq(1 if child is None else 0) for child in kept]), kept

    def after_counts(self, counts: Sequence[int]) -> Posterior[int]:
        return self._inner.after_counts(counts)

    def size(self, node: Posterior[int] | None) -> int:
        return 0 if node is None else self._inner.size(node)

    def cost(self, node: Posterior[int] | None) -> int:
        return self._inner.cost(self._inner.start if node is None else node)
