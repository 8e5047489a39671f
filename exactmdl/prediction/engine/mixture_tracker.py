"""The fast tracker for the Bayes mixture, which needs the sum of the masses and no single one.

A node's masses are those of a recent ancestor times the quotients gathered since. Few such
offsets occur, and many nodes share each. So the sum is one dot product inside flint.

It computes `definitions.predict`, with the same check as the exponent tracker.
"""

from collections.abc import Sequence
from operator import mul

from flint import arb, arb_mat

from exactmdl.models import FiniteModel
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.exponent_tracker import ExponentTracker, ProductState, Transition
from exactmdl.prediction.engine.trackers import Node

_STEPS_BETWEEN_ANCESTORS = 32
_CACHED_BALLS = 100_000


class Offset:
    """The product of some transitions' quotients. Its key is like a node's."""

    __slots__ = ("balls", "column", "key")

    def __init__(self, key: int, balls: list[arb]):
        self.key, self.balls, self.column = key, balls, arb_mat(len(balls), 1, balls)


class Mixture:
    """A node. `joint` is the sum of its masses."""

    __slots__ = ("ancestor", "joint", "key", "length", "offset", "state")

    def __init__(
        self, length: int, state: ProductState, key: int, ancestor: arb_mat, offset: Offset
    ):
        self.length = length
        self.state = state
        self.key = key
        self.ancestor = ancestor
        self.offset = offset
        self.joint = (ancestor * offset.column)[0, 0]

    @property
    def masses(self) -> list[arb]:
        return [*map(mul, self.ancestor.entries(), self.offset.balls)]


class MixtureTracker(ExponentTracker):
    """The Bayes rule in balls, keyed by exponents."""

    def __init__(self, predictor: ClassPredictor, models: Sequence[FiniteModel], horizon: int):
        self._offsets: dict[int, Offset] = {}
        super().__init__(predictor, models, horizon)

    def _node(self, length: int, state: ProductState, key: int, masses: list[arb]) -> Node:
        size = len(masses)
        offset = self._offsets.get(state.number) or self._keep(state.number, [arb(1)] * size)
        return Mixture(length, state, key, arb_mat(1, size, masses), offset)

    def _child(self, node: Node, transition: Transition, key: int) -> Node:
        if not (length := node.length + 1) % _STEPS_BETWEEN_ANCESTORS:
            return self._node(
                length, transition.target, key, [*map(mul, node.masses, transition.quotients)]
            )
        offset = self._offsets.get(offset_key := node.offset.key + transition.increment)
        if offset is None:
            offset = self._keep(offset_key, [*map(mul, node.offset.balls, transition.quotients)])
        return Mixture(length, transition.target, key, node.ancestor, offset)

    def _keep(self, key: int, balls: list[arb]) -> Offset:
        if len(self._offsets) * len(balls) > _CACHED_BALLS:
            self._offsets.clear()
        offset = self._offsets[key] = Offset(key, balls)
        return offset

    def size(self, node: Node) -> int:
        return 2 * super().size(node)  # Where nothing merges, each node has an offset of its own.
