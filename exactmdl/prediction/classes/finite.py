"""A finite weighted class of models, and the predictors that it defines."""

from collections.abc import Iterable
from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

from flint import fmpq, fmpz

from exactmdl.exact import (
    InvalidInput,
    Number,
    brief,
    read_list,
    read_probability,
    to_fraction,
)
from exactmdl.models import Alphabet, Model, Predictor, Row, State, Symbol, read_history
from exactmdl.models.immutable import Immutable
from exactmdl.models.powers import in_proportion, times, value
from exactmdl.models.protocol import Path, check_machine
from exactmdl.prediction.classes.contenders import Contest
from exactmdl.prediction.classes.posterior import Edge, Living, Members, Posterior, advance_reduced
from exactmdl.prediction.rules import TieRule, read_rule, read_tie_rule


class ModelClass(Immutable):
    """Models ν with weights w > 0 that sum to at most 1. By default they are equal, and sum to 1.

    Among the models that maximise w ν(x), `tie` takes the largest weight and then the lowest
    index ("weight"), the lowest index ("index"), or the lowest at even and the highest at odd
    lengths of x ("alternate"). It may also be a function of the tied indices and the length.

    >>> from exactmdl.models import Bernoulli
    >>> coins = ModelClass([Bernoulli("1/3"), Bernoulli("3/4")], ["1/3", "2/3"])
    >>> coins.select("001")
    Bernoulli(1/3)
    >>> coins.predict("0", "dynamic")
    {0: Fraction(2, 3), 1: Fraction(9, 16)}
    """

    def __init__(
        self,
        models: Iterable[Model],
        weights: Iterable[Number] | None = None,
        *,
        tie: TieRule = "weight",
    ):
        listed = tuple(read_list(models, "models"))
        if weights is None:
            weights = [Fraction(1, len(listed)) for _ in listed]
        shares = tuple(read_probability(w, "weight") for w in read_list(weights, "weights"))
        if not 0 < len(listed) == len(shares):
            raise InvalidInput(
                "A class needs at least one model and a weight for each, "
                f"but it has {len(listed)} models and {len(shares)} weights."
            )
        if 0 in shares:
            raise InvalidInput(f"weights[{shares.index(0)}] is 0. Leave that model out instead.")
        if sum(shares) > 1:
            raise InvalidInput(
                f"weights must sum to at most 1, not {brief(sum(shares))}. "
                "Divide them by their sum, which changes no prediction."
            )
        for i, model in enumerate(listed):
            check_machine(model, Model, f"models[{i}]")
            if model.alphabet != listed[0].alphabet:
                raise InvalidInput(
                    f"The models must share one alphabet, but models[0] has "
                    f"{brief(listed[0].alphabet)} and models[{i}] has {brief(model.alphabet)}."
                )
            if model.checked_mass():
                model.checked_row(model.start)
        self._members = Members(listed, shares, read_tie_rule(tie))

    @property
    def models(self) -> tuple[Model, ...]:
        """The models, in the order given."""
        return self._members.models

    @property
    def weights(self) -> tuple[Fraction, ...]:
        """Their weights."""
        return self._members.weights

    @property
    def tie(self) -> TieRule:
        """The tie rule."""
        return self._members.tie

    @property
    def alphabet(self) -> Alphabet:
        """The symbols of every model."""
        return self._members.alphabet

    def mixture(self, history: Iterable[Symbol]) -> Fraction:
        """ξ(x) = Σ w ν(x)."""
        posterior, scale = self._weigh(history, everyone=True)
        return value(scale, posterior.mixture())

    def two_part(self, history: Iterable[Symbol]) -> Fraction:
        """ρ(x) = max w ν(x), whose code length is that of the best two-part code."""
        posterior, scale = self._weigh(history)
        return value(scale, posterior.two_part())

    def posterior(self, history: Iterable[Symbol]) -> tuple[Fraction, ...]:
        """w ν(x)/ξ(x) for each model, and zeros if ξ(x) = 0."""
        posterior, _ = self._weigh(history, everyone=True)
        shares, mixture = [Fraction(0)] * len(self.models), posterior.mixture()
        for i, mass in zip(posterior.living.indices, posterior.masses, strict=True):
            shares[i] = to_fraction(fmpq(mass, mixture))
        return tuple(shares)

    def ties(self, history: Iterable[Symbol]) -> tuple[int, ...]:
        """The index of every model that maximises w ν(x)."""
        return self._weigh(history)[0].ties()

    def selected_index(self, history: Iterable[Symbol]) -> int:
        """The one among `ties` that the tie rule takes."""
        return self._weigh(history)[0].selected()

    def select(self, history: Iterable[Symbol]) -> Model:
        """νˣ, the model that MDL selects after the history."""
        return self.models[self.selected_index(history)]

    def predict(self, history: Iterable[Symbol], rule: str) -> dict[Symbol, Fraction]:
        """The prediction q(a|x) for each symbol a. A quotient with denominator 0 is 0.

        bayes               ξ(xa)/ξ(x)
        dynamic             ρ(xa)/ρ(x)
        dynamic-normalized  ρ(xa)/Σ ρ(xb)
        static              νˣ(xa)/νˣ(x)
        static-normalized   νˣ(xa)/Σ νˣ(xb)
        hybrid              νˣᵃ(xa)/νˣ(x)
        """
        formula = read_rule(rule)
        posterior, _ = self._weigh(history, everyone=rule == "bayes", ahead=bool(formula.joint))
        return dict(zip(self.alphabet, map(to_fraction, posterior.row(formula)), strict=True))

    def predictor(self, rule: str) -> "ClassPredictor":
        """The rule as a `Predictor`, which is what `expected_loss` takes."""
        return ClassPredictor(self._members, rule, self)

    def _weigh(
        self, history: Iterable[Symbol], *, everyone: bool = False, ahead: bool = False
    ) -> tuple[Posterior[fmpz], dict[int, int]]:
        """The evidence of everyone, or of all who may lead now or, with `ahead`, one step on."""
        symbols = read_history(history, self.alphabet)
        paths = {
            i: Path(path.state, times(path.powers, self.weights[i]))
            for i, model in enumerate(self.models)
            if (path := model.follow(symbols))
        }
        if not everyone and len(paths) > 1:
            contest = Contest()
            for i, (state, mass) in paths.items():
                contest.enter(i, mass, self.models[i].checked_row(state) if ahead else ())
            paths = {i: paths[i] for i in contest.remaining()}
        masses, scale = in_proportion([path.powers for path in paths.values()])
        living = Living(tuple(paths), tuple(path.state for path in paths.values()))
        return Posterior(self._members, len(symbols), living, masses), scale

    def __repr__(self) -> str:
        if len(self.models) > 4:
            return f"ModelClass({len(self.models)} models)"
        tie = "" if self.tie == "weight" else f", tie={self.tie!r}"
        return f"ModelClass({list(self.models)}, [{', '.join(map(brief, self.weights))}]{tie})"


def check_class(models: object) -> None:
    """Raise InvalidInput unless `models` is a ModelClass."""
    if not isinstance(models, ModelClass):
        raise InvalidInput(f"models is {brief(models)}, but it must be a ModelClass.")


class ClassState(NamedTuple):
    """The history's length, the living members' states, and their masses as coprime integers."""

    length: int
    living: Living
    masses: tuple[int, ...]


class ClassPredictor(Immutable, Predictor):
    """One of the six rules of a class, as a state machine. `ModelClass.predictor` makes it.

    >>> from exactmdl.models import Bernoulli
    >>> bayes = ModelClass([Bernoulli("1/3"), Bernoulli("3/4")], ["1/3", "2/3"]).predictor("bayes")
    >>> bayes.row(bayes.step(bayes.start, 0))
    (Fraction(41, 84), Fraction(43, 84))
    """

    def __init__(self, members: Members, rule: str, model_class: ModelClass):
        self.members, self.rule, self.model_class = members, rule, model_class
        self.formula = read_rule(rule)
        self.alphabet = members.alphabet
        weighted = zip(members.weights, members.models, strict=True)
        living = {i: m for i, (w, model) in enumerate(weighted) if (m := w * model.checked_mass())}
        unit = Fraction(
            gcd(*(m.numerator for m in living.values())),
            lcm(*(m.denominator for m in living.values())),
        )
        states = Living(tuple(living), tuple(members.models[i].start for i in living))
        self.start = ClassState(0, states, tuple(m // unit for m in living.values()))

    def selected_index(self, state: State) -> int:
        """The index of the model that MDL selects in a state. All six rules share their states."""
        return Posterior(self.members, *state).selected()

    def weighing(self, state: State) -> Posterior[int]:
        """The evidence that a state holds."""
        return Posterior(self.members, *state)

    def row(self, state: State) -> Row:
        return tuple(map(to_fraction, Posterior(self.members, *state).row(self.formula)))

    def step(self, state: State, symbol: Symbol) -> State:
        rows = self.members.rows(state.living)
        edge = Edge(self.members, state.living, rows, self.alphabet.index(symbol))
        return ClassState(state.length + 1, edge.target, advance_reduced(state.masses, edge)[1])

    def predict(self, history: Iterable[Symbol]) -> dict[Symbol, Fraction]:
        return self.model_class.predict(history, self.rule)

    def runs_user_code(self) -> bool:
        return callable(self.members.tie) or any(m.runs_user_code() for m in self.members.models)

    def entry_range(self, horizon: int) -> tuple[Fraction, Fraction]:
        models, weights = self.members.models, self.members.weights
        living = self.start.living.indices
        least = min((models[i].entry_range(horizon)[0] for i in living), default=Fraction(0))
        if self.rule == "hybrid":  # It is dynamic times a quotient of two weights.
            spread = max(weights) / min(weights)
            return least / spread, spread
        return least / (len(self.alphabet) if self.formula.normalized else 1), Fraction(1)

    def __repr__(self) -> str:
        return f"{self.model_class!r}.predictor({self.rule!r})"
