"""A predictor as the engine sees it: nodes that are equal if they predict equally from now on."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from sys import getsizeof
from typing import Any, TypeAlias

from flint import fmpq

from exactmdl.exact import to_fmpq
from exactmdl.models import Model, Predictor, State
from exactmdl.models.protocol import hashable
from exactmdl.prediction.classes.finite import ClassPredictor
from exactmdl.prediction.classes.weighing import Weighing, advance_reduced
from exactmdl.prediction.losses import Field, Scalars
from exactmdl.prediction.rules import predicted_row

Node: TypeAlias = Any

CACHED = 1024
BYTES_A_VISIT = 300  # To step a state of this size takes about as long as the fastest visit.


class Known:
    """An exact row that many nodes may share, so that its loss is computed once."""

    __slots__ = ("row",)

    def __init__(self, row: Sequence[fmpq]):
        self.row = row


class Tracker(ABC):
    """Steps one predictor through the histories of one length after another."""

    start: Node

    def __init__(self) -> None:
        # The nodes of the next length, where a tracker shares them. The engine empties it.
        self.seen: dict[Any, Node] = {}

    @abstractmethod
    def expand(self, node: Node) -> tuple[Known | Scalars, Sequence[Node]]:
        """The predicted row, and the node after each symbol."""

    def exact_row(self, node: Node) -> Sequence[fmpq]:
        """The row again, where `expand` gave balls that could not decide the loss."""
        raise NotImplementedError

    def size(self, node: Node) -> int:
        """About how many bytes the node takes."""
        return bytes_of(node)

    def cost(self, node: Node) -> int:
        """About how long a visit to the node takes, in those of the fastest tracker."""
        return 3 + self.size(node) // BYTES_A_VISIT


def bytes_of(state: State, depth: int = 3) -> int:
    """About how many bytes a state takes. Small integers are shared and cost nothing."""
    if type(state) is int and 0 <= state < 256:
        return 0
    nested = depth and isinstance(state, tuple | list | frozenset)
    return getsizeof(state) + (sum(bytes_of(part, depth - 1) for part in state) if nested else 0)


_IMPOSSIBLE = object()


class PlainTracker(Tracker):
    """Any predictor, by its own states. A model predicts zeros after what it calls impossible."""

    def __init__(self, predictor: Predictor):
        super().__init__()
        self._predictor, self._is_model = predictor, isinstance(predictor, Model)
        dead = isinstance(predictor, Model) and not predictor.checked_mass()
        self.start = _IMPOSSIBLE if dead else predictor.start
        self._cached = lru_cache(CACHED)(self._expand)

    def expand(self, node: Node) -> tuple[Known, Sequence[Node]]:
        return self._cached(node)

    def _expand(self, state: State) -> tuple[Known, Sequence[Node]]:
        predictor, alphabet = self._predictor, self._predictor.alphabet
        if state is _IMPOSSIBLE:
            return Known([fmpq(0)] * len(alphabet)), [state] * len(alphabet)
        row = predictor.checked_row(state)
        children = [
            hashable(predictor.step(state, symbol)) if q or not self._is_model else _IMPOSSIBLE
            for symbol, q in zip(alphabet, row, strict=True)
        ]
        return Known(list(map(to_fmpq, row))), children


class ClassTracker(Tracker):
    """A class's rule, keyed by the members' states and their masses as coprime integers."""

    def __init__(self, predictor: ClassPredictor, field: Field):
        super().__init__()
        self.members, self.rule = predictor.members, predictor.formula
        self.start = predictor.weighing(predictor.start)
        self._number = field.number
        self._selected_rows: dict[Any, Known] = {}

    def expand(self, node: Node) -> tuple[Known | Scalars, Sequence[Node]]:
        members, seen = self.members, self.seen
        ratios, children = [], []
        for edge in members.fork(node.place).edges:
            divisor, masses = advance_reduced(node.masses, edge)
            child = Weighing(members, node.length + 1, edge.place, masses)
            children.append(seen.setdefault((edge.place, masses), child))
            ratios.append((divisor, edge.denominator))
        if not self.rule.joint:
            return self.selected_row(node), children
        factors = [self._number(above) / below for above, below in ratios]
        return predicted_row(self.rule, node, zip(factors, children, strict=True)), children

    def selected_row(self, node: Weighing) -> Known:
        """A static rule's prediction, which depends on the selected model's state alone."""
        selected = None
        if node.masses:
            leader, (indices, states) = node.leader(), node.place
            selected = indices[leader], states[leader]
        known = self._selected_rows.get(selected)
        if known is None:
            if len(self._selected_rows) >= CACHED:
                self._selected_rows.clear()
            known = self._selected_rows[selected] = Known(predicted_row(self.rule, node, ()))
        return known

    def exact_row(self, node: Node) -> Sequence[fmpq]:
        row: Sequence[fmpq] = node.row(self.rule)
        return row

    def size(self, node: Node) -> int:
        return 300 + bytes_of(node.place[1]) + bytes_of(node.masses)

    def cost(self, node: Node) -> int:
        return super().cost(node) + 2 + len(node.masses)
