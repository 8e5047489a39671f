"""A finite weighted class of models."""

from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction

from flint import fmpq, fmpz

from exactmdl.exact import InvalidInput, brief, to_fraction
from exactmdl.models import Alphabet, Model, Symbol
from exactmdl.models.histories import encode
from exactmdl.models.immutable import Immutable, is_unchanged
from exactmdl.models.powers import Powers, value
from exactmdl.models.protocol import check_machine
from exactmdl.prediction.classes.members import MemberName, WeightsLike, read_members
from exactmdl.prediction.classes.posterior import Members, Posterior, posterior_after, prediction
from exactmdl.prediction.classes.predictors import BayesMixture
from exactmdl.prediction.classes.predictors import ClassPredictor as ClassPredictor
from exactmdl.prediction.rules import TieRule, read_tie_rule

_MOST_LISTED = 4  # The repr of a larger class would run far past a line, so it gives only the size.


class ModelClass(Immutable):
    """Models ν with weights w > 0 that sum to at most 1. By default they are equal, and sum to 1.

    A mapping or a Series gives the models names, and weights with labels are matched to those.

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
        models: Iterable[Model] | Mapping[MemberName, Model],
        weights: WeightsLike = None,
        *,
        tie: TieRule = "weight",
    ):
        self._names, listed, shares = read_members(models, weights)
        for i, model in enumerate(listed):
            check_machine(model, Model, f"models[{i}]")
            if model.alphabet != listed[0].alphabet:
                raise InvalidInput(
                    f"The models must share one alphabet, but models[0] has "
                    f"{brief(listed[0].alphabet)} and models[{i}] has {brief(model.alphabet)}. "
                    "Give each the same `alphabet`."
                )
            if model.checked_mass():
                model.checked_row(model.start)
        self._members = Members(listed, shares, read_tie_rule(tie))
        if not is_unchanged(self):  # All rules work on the members, and would ignore the change.
            raise InvalidInput(
                f"{type(self).__name__} replaces a part of ModelClass. Pass the weights and the "
                "tie rule as arguments, or write a rule of your own as a Predictor."
            )

    @property
    def models(self) -> tuple[Model, ...]:
        """The models, in the order given."""
        return self._members.models

    @property
    def names(self) -> tuple[Hashable, ...]:
        """The models' labels if they came with any, and else 0, 1, ..."""
        return self._names

    @property
    def weights(self) -> tuple[Fraction, ...]:
        """The models' weights."""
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
        posterior, scale = self._posterior_after(history, everyone=True)
        return value(scale, posterior.mixture())

    def two_part(self, history: Iterable[Symbol]) -> Fraction:
        """ρ(x) = max w ν(x), whose code length is that of the best two-part code."""
        posterior, scale = self._posterior_after(history)
        return value(scale, posterior.two_part())

    def posterior(self, history: Iterable[Symbol]) -> tuple[Fraction, ...]:
        """w ν(x)/ξ(x) for each model, and zeros if ξ(x) = 0."""
        posterior, _ = self._posterior_after(history, everyone=True)
        mixture = posterior.mixture()
        shares = [Fraction(0)] * len(self.models)
        for i, mass in zip(posterior.living.indices, posterior.masses, strict=True):
            shares[i] = to_fraction(fmpq(mass, mixture))
        return tuple(shares)

    def ties(self, history: Iterable[Symbol]) -> tuple[int, ...]:
        """The index of every model that maximises w ν(x)."""
        posterior, _ = self._posterior_after(history)
        return posterior.ties()

    def selected_index(self, history: Iterable[Symbol]) -> int:
        """The one among `ties` that the tie rule takes."""
        posterior, _ = self._posterior_after(history)
        return posterior.selected()

    def select(self, history: Iterable[Symbol]) -> Model:
        """νˣ, the model that MDL selects after the history."""
        return self.models[self.selected_index(history)]

    def selections(self, history: Iterable[Symbol]) -> tuple[int, ...]:
        """`selected_index` after 0, 1, ..., len(history) symbols."""
        from exactmdl.prediction.classes.selection import selected_along  # It loads numpy.

        return selected_along(self._members, encode(history, self.alphabet))

    def predict(self, history: Iterable[Symbol], rule: str) -> dict[Symbol, Fraction]:
        """The prediction q(a|x) for each symbol a. A quotient with denominator 0 is 0.

        bayes               ξ(xa)/ξ(x)
        dynamic             ρ(xa)/ρ(x)
        dynamic-normalized  ρ(xa)/Σ ρ(xb)
        static              νˣ(xa)/νˣ(x)
        static-normalized   νˣ(xa)/Σ νˣ(xb)
        hybrid              νˣᵃ(xa)/νˣ(x)
        """
        return prediction(self._members, encode(history, self.alphabet), rule)

    def predictor(self, rule: str) -> ClassPredictor:
        """The rule as a `Predictor`, which is what `expected_loss` takes."""
        return ClassPredictor(self._members, rule, self)

    def bayes_model(self) -> BayesMixture:
        """ξ as a `Model`, which has a code length and can be arithmetic-coded."""
        return BayesMixture(self._members, self)

    def _posterior_after(
        self, history: Iterable[Symbol], *, everyone: bool = False
    ) -> tuple[Posterior[fmpz], Powers]:
        """Return the posterior and its scale. It holds only possible leaders, unless `everyone`."""
        return posterior_after(self._members, encode(history, self.alphabet), leaders=not everyone)

    def __repr__(self) -> str:
        if len(self.models) > _MOST_LISTED:
            return f"ModelClass({len(self.models)} models)"
        tie = "" if self.tie == "weight" else f", tie={self.tie!r}"
        return f"ModelClass({list(self.models)}, [{', '.join(map(brief, self.weights))}]{tie})"


def check_class(models: object) -> None:
    """Raise InvalidInput unless `models` is a ModelClass."""
    if not isinstance(models, ModelClass):
        raise InvalidInput(f"models is {brief(models)}, but it must be a ModelClass.")
