"""The truth and a class's members as one finite automaton, whose edges are counted.

A finite model's mass is a product of powers of the probabilities on the edges. A Dirichlet rule's
depends only on how often each symbol occurred, so its state stays out of the automaton. A few
counters therefore determine every mass exactly: one for each distinct column of the finite
members' probabilities, and one for each symbol if there is a Dirichlet rule.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from exactmdl.models import Dirichlet, FiniteModel, Model, Row, State, Symbol
from exactmdl.models.powers import powers_of
from exactmdl.models.protocol import Path
from exactmdl.prediction.classes.posterior import Living, Members, posterior_of
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.problem import Problem, true_row
from exactmdl.prediction.losses import FormulaLoss, Loss, StepLoss
from exactmdl.prediction.rules import RULES, Rule

IMPOSSIBLE = -1  # the target of an edge that the truth never takes

# Up to so many edges times members, an automaton is built in about a second.
_MOST_ENTRIES = 200_000
# Every node of a walk holds each counter, so with more of them a layer would take too much memory.
_MOST_COLUMNS = 1024


class Joint(NamedTuple):
    """The truth's state, and those of the members that are alive."""

    truth: State
    living: Living


class Automaton:
    """The edge of the a-th symbol from state s has the number s · size + a.

    For each edge, `chances` holds the truth's probability and `entries` that of each member.
    A Dirichlet rule has its α there, and a dead member 0.
    """

    def __init__(self, truth: Model, members: Members, rule: Rule) -> None:
        self.truth, self.members, self.rule = truth, members, rule
        self.size = len(truth.alphabet)
        living, _ = members.start()
        self.states = [Joint(truth.start, living)]
        self._numbers = {self.states[0]: 0}
        self.targets: list[int] = []
        self.chances: list[Fraction] = []
        self.entries: list[Row] = []
        self.columns: dict[Row, int] = {}  # the counter of each
        self.counters: list[int] = []  # for each edge, that of its column
        self.is_adaptive = [isinstance(model, Dirichlet) for model in members.models]
        counts_symbols = isinstance(truth, Dirichlet) or any(self.is_adaptive)
        self.symbol_counters = self.size if counts_symbols else 0  # They come first.
        # A static rule on finite models predicts one of the rows in their tables.
        self.has_few_rows = rule.joint is None and not counts_symbols

    def explore(self) -> bool:
        """Find all states and edges, and tell whether they are few enough."""
        for truth_state, living in self.states:  # The list grows as states are found.
            rows = [(Fraction(0),) * self.size] * len(self.members.models)
            for i, state in zip(*living, strict=True):
                rows[i] = _entries(self.members.models[i], state)
            chances = _entries(self.truth, truth_state)
            for symbol, chance, *entries in zip(self.truth.alphabet, chances, *rows, strict=True):
                self._add_edge(Joint(truth_state, living), symbol, chance, tuple(entries))
            entries_so_far = len(self.states) * self.size * len(rows)
            if entries_so_far > _MOST_ENTRIES or len(self.columns) > _MOST_COLUMNS:
                return False
        return True

    def _add_edge(self, source: Joint, symbol: Symbol, chance: Fraction, entries: Row) -> None:
        pairs = zip(entries, self.is_adaptive, strict=True)
        column = tuple(Fraction(1) if is_adaptive else entry for entry, is_adaptive in pairs)
        counter = self.columns.setdefault(column, self.symbol_counters + len(self.columns))
        self.counters.append(counter)
        self.chances.append(chance)
        self.entries.append(entries)
        self.targets.append(self._target(source, symbol, entries) if chance else IMPOSSIBLE)

    def _target(self, source: Joint, symbol: Symbol, entries: Row) -> int:
        """Return the number of the state after a symbol, and add that state if it is new."""
        models = self.members.models
        living = zip(*source.living, strict=True)
        after = {i: _step(models[i], state, symbol) for i, state in living if entries[i]}
        survivors = Living(tuple(after), tuple(after.values()))
        target = Joint(_step(self.truth, source.truth, symbol), survivors)
        if target not in self._numbers:
            self._numbers[target] = len(self.states)
            self.states.append(target)
        return self._numbers[target]

    def true_row(self, state: int, counts: Sequence[int]) -> list[fmpq]:
        """The truth's exact row at a node."""
        if isinstance(self.truth, Dirichlet):
            return true_row(self.truth, tuple(counts[: self.size]))
        return true_row(self.truth, self.states[state].truth)

    def predicted_row(self, state: int, counts: Sequence[int], length: int) -> Sequence[fmpq]:
        """The rule's exact row at a node."""
        living = zip(*self.states[state].living, strict=True)
        paths = {i: self._path(i, own_state, counts) for i, own_state in living}
        is_mdl = self.rule != RULES["bayes"]
        posterior, _ = posterior_of(self.members, length, paths, leaders=is_mdl, ahead=is_mdl)
        return posterior.row(self.rule)

    def selected(self, among: Sequence[int], counts: Sequence[int], length: int) -> int:
        """The selected model, given living members among which are all that lead."""
        paths = {i: self._path(i, None, counts) for i in among}
        posterior, _ = posterior_of(self.members, length, paths, leaders=True)
        return posterior.selected()

    def _path(self, i: int, state: State, counts: Sequence[int]) -> Path:
        model = self.members.models[i]
        if isinstance(model, Dirichlet):
            return model.path_to(tuple(counts[: self.size]))
        factors = [(column[i], counts[counter]) for column, counter in self.columns.items()]
        powers = powers_of([(model.mass, 1), *factors])
        assert powers is not None
        return Path(state, powers)


def automaton_of(problem: Problem) -> Automaton | None:
    """The automaton of a problem whose layers can be held in arrays, unless it is too large."""
    truth, predictor = problem.truth, problem.predictor
    if isinstance(predictor, ClassPredictor):
        members, rule = predictor.members, predictor.formula
    elif isinstance(predictor, Model):  # It is static MDL in a class of its own.
        members, rule = Members((predictor,), (Fraction(1),), "index"), RULES["static"]
    else:
        return None
    if not (isinstance(truth, FiniteModel | Dirichlet) and truth.never_leaks()):
        return None
    if not all(isinstance(model, FiniteModel | Dirichlet) for model in members.models):
        return None
    automaton = Automaton(truth, members, rule)
    if not _suits_arrays(automaton, problem.loss):
        return None
    is_small = automaton.explore()
    return automaton if is_small else None


def _suits_arrays(automaton: Automaton, loss: StepLoss) -> bool:
    """Tell whether the loss can be computed for many nodes of this automaton at once."""
    if loss.user_methods:  # A user's function takes exact rows, one pair at a time.
        return isinstance(loss, Loss) and automaton.has_few_rows
    return isinstance(loss, FormulaLoss) or isinstance(automaton.truth, FiniteModel)


def _entries(model: Model, state: State) -> Row:
    return model.alpha if isinstance(model, Dirichlet) else model.checked_row(state)


def _step(model: Model, state: State, symbol: Symbol) -> State:
    return state if isinstance(model, Dirichlet) else model.step(state, symbol)
