"""The state of a finite class: its living members' states, and their masses up to a factor.

A member is *living* while ν(x) > 0, and a *leader* if it maximises w ν(x). The members run side by
side as one product automaton, which drops each at its first 0. This computes `definitions.predict`,
and tests/prediction/classes/test_finite.py compares the two.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import compress
from math import gcd, lcm
from operator import mul
from typing import Generic, NamedTuple, TypeVar

from flint import fmpq, fmpz

from exactmdl.exact import to_fmpq, to_fraction
from exactmdl.exact.caching import cached_property
from exactmdl.models import IID, Alphabet, Model, Row, State, Symbol
from exactmdl.models.histories import Encoded
from exactmdl.models.immutable import is_built_in
from exactmdl.models.powers import Powers, in_proportion, times
from exactmdl.models.protocol import Path, hashable
from exactmdl.prediction.classes.pruning import CostTable, candidates
from exactmdl.prediction.rules import (
    Ordered,
    Rule,
    SupportsArithmetic,
    TieRule,
    break_tie,
    predicted_row,
    read_rule,
)

Mass = TypeVar("Mass", bound=Ordered)

# A table of costs takes a logarithm for each model and symbol. It is built only for a class with
# more than this many models for each symbol, as a smaller one is quick to follow model by model.
_MODELS_A_SYMBOL = 4


class Living(NamedTuple):
    """The indices of the members with ν(x) > 0, and the state of each."""

    indices: tuple[int, ...]
    states: tuple[State, ...]


@dataclass(frozen=True)
class Members:
    """The checked models, weights and tie rule of a class."""

    models: tuple[Model, ...]
    weights: tuple[Fraction, ...]
    tie: TieRule

    @property
    def alphabet(self) -> Alphabet:
        return self.models[0].alphabet

    @cached_property
    def cost_table(self) -> CostTable | None:
        """A table for pruning, if there are many models and all are i.i.d. with a short row."""
        iid = [model for model in self.models if isinstance(model, IID) and is_built_in(model)]
        are_many = len(iid) > _MODELS_A_SYMBOL * len(self.alphabet)
        if are_many and len(iid) == len(self.models):
            return CostTable(iid, self.weights)
        return None

    def start(self) -> tuple[Living, tuple[int, ...]]:
        """Return the members living at the empty history, and their masses as coprime integers."""
        masses = {}
        for i, model in enumerate(self.models):
            mass = self.weights[i] * model.checked_mass()
            if mass:
                masses[i] = mass
        unit = lcm(*[mass.denominator for mass in masses.values()])
        living = Living(tuple(masses), tuple([self.models[i].start for i in masses]))
        return living, coprime([m.numerator * (unit // m.denominator) for m in masses.values()])

    def rows(self, living: Living) -> list[Row]:
        """ν(·|x) of each living member."""
        return [self.models[i].checked_row(state) for i, state in zip(*living, strict=True)]

    def edge(self, living: Living, a: int) -> "MassUpdate":
        """Return the update that the a-th symbol makes."""
        return MassUpdate(self, living, self.rows(living), a)

    def edges(self, living: Living) -> list["MassUpdate"]:
        """Return each symbol's update. They are not cached, as a user's model may change."""
        rows = self.rows(living)
        return [MassUpdate(self, living, rows, a) for a in range(len(self.alphabet))]


class MassUpdate:
    """The effect of the a-th symbol: the survivors' masses are multiplied by column/denominator."""

    __slots__ = ("_source", "_target", "column", "denominator", "survives", "survivors")

    def __init__(self, members: Members, living: Living, rows: list[Row], a: int):
        ratios = [row[a].as_integer_ratio() for row in rows]
        self.survives: list[bool] | None = None  # None if all do
        self.survivors, states = living
        if (0, 1) in ratios:  # Some member gives the symbol probability 0.
            self.survives = [ratio != (0, 1) for ratio in ratios]
            self.survivors = tuple(compress(living.indices, self.survives))
            states = tuple(compress(states, self.survives))
            ratios = list(compress(ratios, self.survives))
        self.denominator = lcm(*[q for _, q in ratios])
        self.column = [p * (self.denominator // q) for p, q in ratios]
        self._source = members.models, states, members.alphabet[a]
        self._target: Living | None = None

    @property
    def target(self) -> Living:
        """The survivors after the symbol. Their states are built only when this is asked for."""
        if self._target is None:
            models, states, symbol = self._source
            after = [models[i].step(s, symbol) for i, s in zip(self.survivors, states, strict=True)]
            self._target = Living(self.survivors, hashable(tuple(after)))
        return self._target


def coprime(masses: Sequence[int | fmpz]) -> tuple[int, ...]:
    """Divide the masses by their greatest common divisor."""
    divisor = reduce(fmpz.gcd, masses, fmpz(0))
    return tuple([int(mass // divisor) for mass in masses])


def advance(masses: Sequence[Mass], edge: MassUpdate) -> list[Mass]:
    """Return the survivors' masses after an edge, times its denominator."""
    living = masses if edge.survives is None else compress(masses, edge.survives)
    return list(map(mul, living, edge.column))


def advance_reduced(masses: Sequence[int], edge: MassUpdate) -> tuple[int, ...]:
    """Return the survivors' masses after an edge as coprime integers, from coprime `masses`."""
    after = advance(masses, edge)
    # If no member dies the divisor divides the column's lcm, and a small gcd takes linear time.
    multiple = lcm(*edge.column) if edge.survives is None else 0
    divisor = gcd(multiple, *after)
    if divisor == 1:
        return tuple(after)
    return tuple([mass // divisor for mass in after])


class Posterior(Generic[Mass]):
    """The `JointMasses` of a finite class: its posterior, not normalised.

    `masses` are the living members' w ν(x), up to a common factor.
    """

    __slots__ = ("_leader", "length", "living", "masses", "members")

    def __init__(self, members: Members, length: int, living: Living, masses: Sequence[Mass]):
        self.members = members
        self.length = length
        self.living = living
        self.masses = masses
        self._leader: int | None = None

    def mixture(self) -> Mass | int:
        return sum(self.masses)

    def two_part(self) -> Mass | int:
        return self.masses[self.leader()] if self.masses else 0

    def likelihood(self) -> SupportsArithmetic:
        return self.two_part() / to_fmpq(self.members.weights[self.selected()])

    def selected_row(self) -> Sequence[fmpq]:
        if not self.masses:
            return [fmpq(0)] * len(self.members.alphabet)
        state = self.living.states[self.leader()]
        return [to_fmpq(p) for p in self.members.models[self.selected()].checked_row(state)]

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
                indices = self.living.indices
                ties = tuple([indices[i] for i in leaders])
                self._leader = indices.index(self._break(ties))
        return self._leader

    def ties(self) -> tuple[int, ...]:
        """The indices of all models that maximise w ν(x): every one if ρ(x) = 0."""
        if not self.masses:
            return tuple(range(len(self.members.models)))
        return tuple(self.living.indices[position] for position in self.leaders())

    def selected(self) -> int:
        """The index of the selected model."""
        return self.living.indices[self.leader()] if self.masses else self._break(self.ties())

    def _break(self, ties: tuple[int, ...]) -> int:
        return break_tie(self.members.tie, ties, self.members.weights, self.length)

    def row(self, rule: Rule) -> Sequence[fmpq]:
        """Return the rule's exact prediction. The masses must be integers."""
        return predicted_row(rule, self, self._after())

    def _after(self) -> Iterator[tuple[fmpq, "Posterior[Mass]"]]:
        """Yield the posterior after each symbol, with the factor that brings it to this scale."""
        for edge in self.members.edges(self.living):
            survivors = Living(edge.survivors, ())  # No rule asks for a row after xa.
            masses = advance(self.masses, edge)
            yield (
                fmpq(1, edge.denominator),
                Posterior(self.members, self.length + 1, survivors, masses),
            )


def posterior_after(
    members: Members,
    history: Encoded,
    *,
    leaders: bool = False,
    ahead: bool = False,
) -> tuple[Posterior[fmpz], Powers]:
    """Return the posterior after a history, and the factor that turns its masses into w ν(x).

    With `leaders` it holds only the members that may be selected there or, with `ahead`, one step
    on.
    """
    among: Iterable[int] = range(len(members.models))
    if leaders and not ahead and members.cost_table:
        among = members.cost_table.candidates(history.counts())
    paths = {i: path for i in among if (path := members.models[i].follow(history))}
    return posterior_of(members, len(history), paths, leaders=leaders, ahead=ahead)


def posterior_of(
    members: Members,
    length: int,
    paths: Mapping[int, Path],
    *,
    leaders: bool = False,
    ahead: bool = False,
) -> tuple[Posterior[fmpz], Powers]:
    """Return what `posterior_after` does, given the living members' paths along the history."""
    masses = {i: times(path.powers, members.weights[i]) for i, path in paths.items()}
    states = {i: path.state for i, path in paths.items()}
    kept = list(masses)
    if leaders and len(kept) > 1:
        rows = {i: members.models[i].checked_row(states[i]) for i in kept} if ahead else {}
        kept = candidates(masses, rows)
    integers, scale = in_proportion([masses[i] for i in kept])
    living = Living(tuple(kept), tuple([states[i] for i in kept]))
    return Posterior(members, length, living, integers), scale


def prediction(members: Members, history: Encoded, rule: str) -> dict[Symbol, Fraction]:
    """Return what a rule predicts for each symbol after a history."""
    formula = read_rule(rule)
    posterior, _ = posterior_after(
        members, history, leaders=rule != "bayes", ahead=formula.joint is not None
    )
    return dict(zip(members.alphabet, map(to_fraction, posterior.row(formula)), strict=True))
