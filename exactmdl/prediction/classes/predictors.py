"""A finite class's rules as state machines, and its Bayes mixture as a model."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from operator import add, attrgetter, mul
from typing import NamedTuple, TypeAlias

from flint import arb, fmpq

from exactmdl.exact import (
    CodeLength,
    Real,
    ball_of,
    code_length,
    deferred,
    fold,
    log,
    to_fmpq,
    to_fraction,
)
from exactmdl.exact.precision import unlocked
from exactmdl.models import Predictor, Row, State, Symbol
from exactmdl.models.ball_coding import BallMachine, Mixture
from exactmdl.models.histories import Encoded, encode
from exactmdl.models.immutable import Immutable, is_built_in, is_unchanged
from exactmdl.models.powers import times
from exactmdl.models.protocol import Path, may_change, shortcut
from exactmdl.prediction.classes.posterior import (
    Living,
    Members,
    Posterior,
    advance,
    advance_reduced,
    coprime,
    posterior_after,
    prediction,
)
from exactmdl.prediction.rules import read_rule

_InBalls: TypeAlias = tuple[Living, list[arb]]  # the living members, and w ν(x) of each


class ClassState(NamedTuple):
    """The history's length, the living members' states, and their masses as coprime integers."""

    length: int
    living: Living
    masses: tuple[int, ...]


class ClassPredictor(Immutable, Predictor):
    """One of the six rules of a class, as a state machine. `ModelClass.predictor` makes it.

    >>> from exactmdl import Bernoulli, ModelClass
    >>> bayes = ModelClass([Bernoulli("1/3"), Bernoulli("3/4")], ["1/3", "2/3"]).predictor("bayes")
    >>> bayes.row(bayes.step(bayes.start, 0))
    (Fraction(41, 84), Fraction(43, 84))
    """

    def __init__(self, members: Members, rule: str, model_class: object):
        self.members, self.rule, self.model_class = members, rule, model_class
        self.formula = read_rule(rule)
        self.alphabet = members.alphabet

    @property
    def start(self) -> ClassState:
        """The state at the empty history. It is not kept, as a user's model may change."""
        return ClassState(0, *self.members.start())

    def selected_index(self, state: State) -> int:
        """The index of the model that MDL selects in a state. All six rules share their states."""
        return Posterior(self.members, *state).selected()

    def row(self, state: State) -> Row:
        return tuple(map(to_fraction, Posterior(self.members, *state).row(self.formula)))

    def step(self, state: State, symbol: Symbol) -> State:
        edge = self.members.edge(state.living, self.alphabet.index(symbol))
        return ClassState(state.length + 1, edge.target, advance_reduced(state.masses, edge))

    @shortcut
    def predict(self, history: Iterable[Symbol]) -> dict[Symbol, Fraction]:
        return prediction(self.members, encode(history, self.alphabet), self.rule)

    def runs_user_code(self) -> bool:
        members = self.members
        return (
            not is_built_in(self) or callable(members.tie) or any(map(may_change, members.models))
        )

    @shortcut
    def entry_range(self, horizon: int) -> tuple[Fraction, Fraction]:
        models, weights = self.members.models, self.members.weights
        living = self.start.living.indices
        least = min((models[i].entry_range(horizon)[0] for i in living), default=Fraction(0))
        if self.rule == "hybrid":  # It is dynamic times a quotient of two weights.
            spread = max(weights) / min(weights)
            return least / spread, spread
        if self.formula.normalized:  # The row is divided by its sum, which is at most its length.
            least /= len(self.alphabet)
        return least, Fraction(1)

    def __repr__(self) -> str:
        return f"{self.model_class!r}.predictor({self.rule!r})"


class BayesMixture(ClassPredictor, Mixture):
    """ξ = Σ w ν as a `Model`, whose rows are the Bayes rule's. `ModelClass.bayes_model` makes it.

    It is a measure if every member is one and the weights sum to 1.

    >>> from exactmdl import Bernoulli, ModelClass
    >>> xi = ModelClass([Bernoulli("1/3"), Bernoulli("3/4")]).bayes_model()
    >>> xi.probability("01"), f"{xi.code_length('011' * 10**5):.3f}"
    (Fraction(59, 288), '283008.500 bits')
    """

    def __init__(self, members: Members, model_class: object):
        super().__init__(members, "bayes", model_class)

    @property
    def mass(self) -> Fraction:  # type: ignore[override]
        """ξ of the empty history."""
        weighted = zip(self.members.weights, self.members.models, strict=True)
        return sum([w * model.checked_mass() for w, model in weighted], Fraction(0))

    @shortcut
    def checked_row(self, state: State) -> Row:
        return self.row(state)

    @shortcut
    def follow(self, history: Encoded) -> Path | None:
        posterior, scale = posterior_after(self.members, history)
        if not posterior.masses:
            return None
        state = ClassState(len(history), posterior.living, coprime(posterior.masses))
        return Path(state, times(scale, to_fraction(posterior.mixture())))

    @shortcut
    def code_length(self, history: Iterable[Symbol]) -> CodeLength:
        symbols = encode(history, self.alphabet)
        weighted = zip(self.members.weights, self.members.models, strict=True)
        lengths = [code_length(w) + model.code_length(symbols) for w, model in weighted]
        finite = [length for length in lengths if not length.nats.is_infinite]
        if not finite:
            return code_length(0)
        if len(finite) == 1:
            return finite[0]
        return CodeLength(nats=deferred(partial(_ball, finite), partial(_exact, finite), "Bayes"))

    def _parts(self) -> int:
        return len(self.members.models)

    def _in_balls(self) -> BallMachine:
        def mass(state: _InBalls) -> arb:
            _, masses = state
            return sum(masses, arb(0))

        def before(state: _InBalls, place: int) -> arb:
            living, masses = state
            shares = [sum(map(to_fmpq, row[:place])) for row in unlocked(members.rows, living)]
            return sum(map(mul, masses, shares), arb(0))

        def step(state: _InBalls, place: int) -> _InBalls:
            living, masses = state
            edge = unlocked(members.edge, living, place)
            target = unlocked(attrgetter("target"), edge)
            return target, [mass / edge.denominator for mass in advance(masses, edge)]

        members = self.members  # They may be a user's, so they are asked without the lock.
        living, integers = unlocked(members.start)
        unit = arb(to_fmpq(unlocked(self.checked_mass))) / sum(integers)
        return BallMachine((living, [unit * n for n in integers]), mass, before, step)

    @shortcut
    def never_leaks(self) -> bool:
        return all(model.never_leaks() for model in self.members.models)

    @shortcut
    def __eq__(self, other: object) -> bool:
        if not (isinstance(other, BayesMixture) and is_unchanged(other)):
            return NotImplemented
        return (
            self.members.models == other.members.models
            and self.members.weights == other.members.weights
        )

    @shortcut
    def __hash__(self) -> int:
        return hash(self.members.weights)

    def __repr__(self) -> str:
        return f"{self.model_class!r}.bayes_model()"


def _ball(lengths: list[CodeLength], precision: int) -> arb:
    """Enclose −ln Σ e^−length."""
    return -sum([(-ball_of(length.nats)).exp() for length in lengths], arb(0)).log()


def _exact(lengths: list[CodeLength]) -> Real:
    """Return −ln Σ e^−length, through the exact probabilities."""
    whole: fmpq = fold(add, [to_fmpq(length.probability) for length in lengths])
    return -log(to_fraction(whole))
