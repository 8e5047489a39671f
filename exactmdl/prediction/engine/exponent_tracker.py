"""The fast tracker for classes of finite models.

Each mass is a product of the same few probabilities. So the masses' quotients are fixed by the
exponents of those probabilities' prime factors, which pack into one short integer: the key. A
step adds a constant to it. The masses themselves travel as balls, and are formed exactly from the
key only where balls cannot decide.

It computes `definitions.predict`; test_exponents_and_scaled_integers_agree_on_markov_chains holds
it to the plain tracker.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import repeat
from operator import lt, mul
from sys import getsizeof

from flint import arb, fmpq, fmpz

from exactmdl.exact.caching import cached_property
from exactmdl.models import FiniteModel
from exactmdl.models.powers import factored, in_proportion, times
from exactmdl.prediction.classes.posterior import Edge, Living, Posterior, advance
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.trackers import Children, ClassTracker, Known, Node
from exactmdl.prediction.losses import BALLS, Scalars
from exactmdl.prediction.rules import from_joints

# The low bits of a key number its state of the product automaton.
_STATE_BITS = 32


class Packing:
    """Packs the exponents of each member's mass, over the first member's, as signed digits."""

    def __init__(self, largest: int):
        self._width = largest.bit_length() // 8 + 1  # in bytes
        self._half = 1 << 8 * self._width - 1  # added to each digit, to make it positive
        self._slots: dict[tuple[int, int], int] = {}

    def pack(self, indices: Iterable[int], masses: Sequence[Mapping[int, int]]) -> int:
        exponents = Counter[int]()
        for index, mass in zip(indices, masses, strict=True):
            for base in mass.keys() | masses[0].keys():
                if exponent := mass.get(base, 0) - masses[0].get(base, 0):
                    exponents[self._slots.setdefault((index, base), len(self._slots))] = exponent
        digits = (exponents[slot] + self._half for slot in range(len(self._slots)))
        text = b"".join([digit.to_bytes(self._width, "little") for digit in digits])
        return int.from_bytes(text, "little") - self._halves() << _STATE_BITS

    def unpack(self, indices: Iterable[int], key: int) -> list[dict[int, int]]:
        masses: dict[int, dict[int, int]] = defaultdict(dict)
        width = self._width
        text = ((key >> _STATE_BITS) + self._halves()).to_bytes(width * len(self._slots), "little")
        for (index, base), slot in self._slots.items():
            digit = int.from_bytes(text[slot * width : (slot + 1) * width], "little")
            masses[index][base] = digit - self._half
        return [masses[index] for index in indices]

    def _halves(self) -> int:
        half = self._half.to_bytes(self._width, "little")
        return int.from_bytes(half * len(self._slots), "little")

    def integers(self, indices: Iterable[int], key: int) -> list[fmpz]:
        """These members' masses, exactly, up to a common factor."""
        return in_proportion(self.unpack(indices, key))[0]


class Transition:
    """An edge of the product automaton, in exponents and balls."""

    def __init__(self, source: "ProductState", edge: Edge, probabilities: Iterable[Fraction]):
        self.edge, self.target = edge, source.tracker.product_state(edge.target)
        self.powers = [factored(times({}, p)) for p in probabilities if p]
        self.fatal = edge.survives is not None
        self.increment = source.tracker.packing.pack(edge.survivors, self.powers)
        self.increment += self.target.number - source.number
        first = edge.column[0] if edge.column else 0
        self.quotients = [arb(entry) / first for entry in edge.column]
        self.factor = arb(first) / edge.denominator


class ProductState:
    """The living members and their states, numbered."""

    def __init__(self, tracker: "ExponentTracker", living: Living, number: int):
        self.tracker, self.living, self.number = tracker, living, number

    @cached_property
    def transitions(self) -> list[Transition]:
        members = self.tracker.members
        rows, edges = members.rows(self.living), members.edges(self.living)
        return [Transition(self, edge, [row[a] for row in rows]) for a, edge in enumerate(edges)]


class BallPosterior(Posterior[arb]):
    """A posterior whose masses are balls, scaled so that the first is 1."""

    __slots__ = ("guess", "joint", "key", "state")

    def __init__(
        self, length: int, state: ProductState, key: int, masses: list[arb], guess: int = 0
    ):
        tracker = state.tracker
        self.members = tracker.members
        self.length = length
        self.living = state.living
        self.masses = masses
        self._leader = None
        self.state = state
        self.key = key
        self.guess = guess  # the position that led one step earlier, and most likely still does
        self.joint = tracker.joint and tracker.joint(self)

    def leaders(self) -> list[int]:
        masses = self.masses
        if [*map(lt, masses, repeat(masses[self.guess]))].count(False) == 1:
            return [self.guess]
        close = Posterior.leaders(self)
        if len(close) == 1:
            return close
        indices = [self.living.indices[position] for position in close]
        exact = self.state.tracker.packing.integers(indices, self.key)
        top = max(exact)
        return [position for position, mass in zip(close, exact, strict=True) if mass == top]


class ExponentTracker(ClassTracker):
    """A class's rule in balls, keyed by exponents."""

    def __init__(self, predictor: ClassPredictor, models: Sequence[FiniteModel], horizon: int):
        super().__init__(predictor, BALLS)
        self.joint = self.rule.joint
        _, living, masses = predictor.start
        # No exponent in an integer exceeds its length in bits, and a key holds differences of two.
        widest = max(p.denominator.bit_length() for model in models for p in model.entries())
        self.packing = Packing(2 * (horizon * widest + max(masses, default=0).bit_length()))
        self._states: dict[Living, ProductState] = {}
        state = self.product_state(living)
        key = self.packing.pack(living.indices, [factored({m: 1}) for m in masses]) + state.number
        self.start = BallPosterior(0, state, key, [arb(m) / masses[0] for m in masses])

    def product_state(self, living: Living) -> ProductState:
        return self._states.setdefault(living, ProductState(self, living, len(self._states)))

    def _child(self, node: Node, transition: Transition, key: int) -> Node:
        masses = [*map(mul, node.masses, transition.quotients)]
        return BallPosterior(node.length + 1, transition.target, key, masses, node._leader or 0)

    def expand(self, node: Node) -> tuple[Known | Scalars, Children]:
        seen, joint = self.seen, self.joint
        known = None if joint else self.selected_row(node)
        joints, children = [], []
        for transition in node.state.transitions:
            factor = transition.factor
            if transition.fatal:
                factor, child = self._after_deaths(node, transition)
            elif (child := seen.get(key := node.key + transition.increment)) is None:
                child = seen[key] = self._child(node, transition, key)
            if joint:
                joints.append(factor * child.joint)
            children.append(child)
        return known or from_joints(self.rule, node.joint, joints), children

    def _after_deaths(self, node: Node, transition: Transition) -> tuple[arb, Node]:
        edge, target = transition.edge, transition.target
        exponents = [Counter(mass) for mass in self.packing.unpack(edge.survivors, node.key)]
        for mass, powers in zip(exponents, transition.powers, strict=True):
            mass.update(powers)
        key = self.packing.pack(edge.survivors, exponents) + target.number
        masses = advance(node.masses, edge)
        first = masses[0] if masses else arb(0)
        child = BallPosterior(node.length + 1, target, key, [mass / first for mass in masses])
        return first / edge.denominator, self.seen.setdefault(key, child)

    def _after_run(self, node: Node, a: int, length: int) -> Node:
        if node.state.transitions[a].fatal:
            node, length = self._after_deaths(node, node.state.transitions[a])[1], length - 1
        loop = node.state.transitions[a]
        masses = [mass * q**length for mass, q in zip(node.masses, loop.quotients, strict=True)]
        key = node.key + length * loop.increment
        return BallPosterior(node.length + length, node.state, key, masses)

    def exact_row(self, node: Node) -> Sequence[fmpq]:
        living = node.state.living
        masses = self.packing.integers(living.indices, node.key)
        return Posterior(self.members, node.length, living, masses).row(self.rule)

    def size(self, node: Node) -> int:
        masses = node.masses
        ball = 100 + masses[-1].bits() // 8 if masses else 0
        return 200 + getsizeof(node.key) + ball * len(masses)

    def cost(self, node: Node) -> int:
        return 1 + len(self.members.models) * len(self.members.alphabet) // 64
