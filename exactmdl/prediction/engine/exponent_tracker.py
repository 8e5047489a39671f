"""The fast tracker for classes of finite models.

Each mass is a product of the same few probabilities. So the masses' quotients are fixed by the
exponents of those probabilities' prime factors, which pack into one short integer: the key. A
step adds a constant to it. The masses themselves travel as balls, and are formed exactly from the
key only where balls cannot decide.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import repeat
from operator import lt, mul
from sys import getsizeof

from flint import arb, fmpq, fmpz

from exactmdl.models import FiniteModel
from exactmdl.models.powers import factored, in_proportion, times
from exactmdl.prediction.classes.finite import ClassPredictor
from exactmdl.prediction.classes.weighing import Edge, Place, Weighing, advance
from exactmdl.prediction.engine.trackers import ClassTracker, Known, Node
from exactmdl.prediction.losses import BALLS, Scalars
from exactmdl.prediction.rules import from_joints

# The low bits of a key number its place.
_PLACE_BITS = 32


class Packing:
    """Packs the exponents of each member's mass, over the first member's, as signed digits."""

    def __init__(self, largest: int):
        self._width = largest.bit_length() + 1
        self._slots: dict[tuple[int, int], int] = {}

    def pack(self, indices: Iterable[int], masses: Sequence[Mapping[int, int]]) -> int:
        packed = 0
        for index, mass in zip(indices, masses, strict=True):
            quotient = Counter(mass)
            quotient.subtract(masses[0])
            for base, exponent in quotient.items():
                if exponent:
                    slot = self._slots.setdefault((index, base), len(self._slots))
                    packed += exponent << slot * self._width
        return packed << _PLACE_BITS

    def unpack(self, indices: Iterable[int], key: int) -> list[dict[int, int]]:
        masses: dict[int, dict[int, int]] = defaultdict(dict)
        rest, half = key >> _PLACE_BITS, 1 << self._width - 1
        for index, base in self._slots:
            rest += half
            masses[index][base] = (rest & 2 * half - 1) - half
            rest >>= self._width
        return [masses[index] for index in indices]

    def integers(self, indices: Iterable[int], key: int) -> list[fmpz]:
        """These members' masses, exactly, up to a common factor."""
        return in_proportion(self.unpack(indices, key))[0]


class Move:
    """An edge in exponents and balls."""

    def __init__(self, source: "Junction", edge: Edge, probabilities: Iterable[Fraction]):
        self.edge, self.target = edge, source.tracker.junction(edge.place)
        self.powers = [factored(times({}, p)) for p in probabilities if p]
        self.fatal = edge.survives is not None
        self.increment = source.tracker.packing.pack(edge.place[0], self.powers)
        self.increment += self.target.number - source.number
        first = edge.column[0] if edge.column else 0
        self.quotients = [arb(entry) / first for entry in edge.column]
        self.factor = arb(first) / edge.denominator


class Junction:
    """A place of the class, numbered, with its moves once they are needed."""

    def __init__(self, tracker: "ExponentTracker", place: Place, number: int):
        self.tracker, self.place, self.number = tracker, place, number
        self.moves: list[Move] = []

    def open(self) -> list[Move]:
        rows, edges = self.tracker.members.fork(self.place)
        self.moves = [Move(self, edge, [row[a] for row in rows]) for a, edge in enumerate(edges)]
        return self.moves


class BallWeighing(Weighing):
    """A weighing whose masses are balls, scaled so that the first is 1."""

    __slots__ = ("guess", "joint", "junction", "key")

    def __init__(self, length: int, junction: Junction, key: int, masses: list[arb], guess: int):
        tracker = junction.tracker
        self.members = tracker.members
        self.length = length
        self.place = junction.place
        self.masses = masses
        self._leader = None
        self.junction = junction
        self.key = key
        self.guess = guess  # the position that led one step earlier, and most likely still does
        self.joint = tracker.joint and tracker.joint(self)

    def leaders(self) -> list[int]:
        masses = self.masses
        if [*map(lt, masses, repeat(masses[self.guess]))].count(False) == 1:
            return [self.guess]
        close = Weighing.leaders(self)
        if len(close) == 1:
            return close
        indices = [self.place[0][position] for position in close]
        exact = self.junction.tracker.packing.integers(indices, self.key)
        top = max(exact)
        return [position for position, mass in zip(close, exact, strict=True) if mass == top]


class ExponentTracker(ClassTracker):
    """A class's rule in balls, keyed by exponents."""

    def __init__(self, predictor: ClassPredictor, models: Sequence[FiniteModel], horizon: int):
        super().__init__(predictor, BALLS)
        self.joint = self.rule.joint
        _, place, masses = predictor.start
        # No exponent in an integer exceeds its length in bits, and a key holds differences of two.
        widest = max(p.denominator.bit_length() for model in models for p in model.entries())
        self.packing = Packing(2 * (horizon * widest + max(masses, default=0).bit_length()))
        self._junctions: dict[Place, Junction] = {}
        junction = self.junction(place)
        key = self.packing.pack(place[0], [factored({m: 1}) for m in masses]) + junction.number
        self.start = self._node(0, junction, key, [arb(m) / masses[0] for m in masses])

    def junction(self, place: Place) -> Junction:
        return self._junctions.setdefault(place, Junction(self, place, len(self._junctions)))

    def _node(self, length: int, junction: Junction, key: int, masses: list[arb]) -> Node:
        return BallWeighing(length, junction, key, masses, 0)

    def _child(self, node: Node, move: Move, key: int) -> Node:
        masses = [*map(mul, node.masses, move.quotients)]
        return BallWeighing(node.length + 1, move.target, key, masses, node._leader or 0)

    def expand(self, node: Node) -> tuple[Known | Scalars, Sequence[Node]]:
        seen, junction, joint = self.seen, node.junction, self.joint
        known = None if joint else self.selected_row(node)
        joints, children = [], []
        for move in junction.moves or junction.open():
            factor = move.factor
            if move.fatal:
                factor, child = self._after_deaths(node, move)
            elif (child := seen.get(key := node.key + move.increment)) is None:
                child = seen[key] = self._child(node, move, key)
            if joint:
                joints.append(factor * child.joint)
            children.append(child)
        return known or from_joints(self.rule, node.joint, joints), children

    def _after_deaths(self, node: Node, move: Move) -> tuple[arb, Node]:
        indices = move.target.place[0]
        exponents = [Counter(mass) for mass in self.packing.unpack(indices, node.key)]
        for mass, powers in zip(exponents, move.powers, strict=True):
            mass.update(powers)
        key = self.packing.pack(indices, exponents) + move.target.number
        masses = advance(node.masses, move.edge)
        first = masses[0] if masses else arb(0)
        child = self._node(node.length + 1, move.target, key, [mass / first for mass in masses])
        return first / move.edge.denominator, self.seen.setdefault(key, child)

    def exact_row(self, node: Node) -> Sequence[fmpq]:
        place = node.junction.place
        masses = self.packing.integers(place[0], node.key)
        return Weighing(self.members, node.length, place, masses).row(self.rule)

    def size(self, node: Node) -> int:
        masses = node.masses
        ball = 100 + masses[-1].bits() // 8 if masses else 0
        return 200 + getsizeof(node.key) + ball * len(masses)

    def cost(self, node: Node) -> int:
        return 1 + len(self.members.models) // 32
