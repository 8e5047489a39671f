"""Classification and regression: models that are given an input before each outcome.

Once the inputs are fixed, each model is a product measure, so everything is left to `ModelClass`.
tests/prediction/test_supervised.py compares the result with `definitions.predict`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise, repeat
from typing import Any, Generic, TypeAlias, TypeVar

from exactmdl.exact import InvalidInput, Number, Real, brief, read_number
from exactmdl.inputs import check_same_rows, check_time_order, is_pandas, labelled_rows, read_list
from exactmdl.models import (
    AlphabetLike,
    Model,
    Product,
    Row,
    State,
    Symbol,
    read_alphabet,
    read_row,
)
from exactmdl.models.function import check_callable
from exactmdl.models.histories import Encoded, encode
from exactmdl.models.immutable import Immutable
from exactmdl.models.powers import powers_of
from exactmdl.models.protocol import Path
from exactmdl.models.rows import RowLike, leak_sign
from exactmdl.prediction.bounds import loss_bounds
from exactmdl.prediction.classes.finite import ModelClass
from exactmdl.prediction.classes.members import MemberName, WeightsLike, read_members
from exactmdl.prediction.densities import StepDensity, check_density, common_cells
from exactmdl.prediction.expectation import LossCurve, loss_curve
from exactmdl.prediction.inequality import Bound
from exactmdl.prediction.losses import LossLike
from exactmdl.prediction.rules import TieRule, read_tie_rule

Distribution = TypeVar("Distribution")  # the distribution of one outcome
# A model: a function from an input, of a type that the user chooses, to such a distribution.
Conditional: TypeAlias = Callable[[Any], Any]


class _Observed(Model):
    """A model on fixed data, as a model on the string 00...0 with one 0 for each observation.

    Each 0 has the likelihood of its observation. After them comes `last`, the row for a new input.
    """

    start = 0

    def __init__(self, likelihoods: Sequence[Fraction], last: Row):
        self.alphabet = tuple(range(len(last)))
        self._likelihoods, self._last = likelihoods, last
        self._zeros = (Fraction(0),) * (len(last) - 1)

    def row(self, state: State) -> Row:
        if state < len(self._likelihoods):
            return self._likelihoods[state], *self._zeros
        return self._last

    def checked_row(self, state: State) -> Row:
        return self.row(state)

    def step(self, state: State, symbol: Symbol) -> State:
        return state + 1

    def follow(self, history: Encoded) -> Path | None:
        powers = powers_of(zip(self._likelihoods, repeat(1)))
        return None if powers is None else Path(len(history), powers)


def _product_measure(rows: list[Row]) -> Product:
    """Return the measure with these rows at its steps. Short rows are padded with zeros."""
    if not rows:
        return Product([[1]])
    size = max(map(len, rows))
    zeros = (Fraction(0),) * size
    return Product([(row + zeros)[:size] for row in rows])


class SupervisedClass(Immutable, ABC, Generic[Distribution]):
    """What `ClassifierClass` and `DensityClass` share. A model is a function of the input.

    >>> issubclass(ClassifierClass, SupervisedClass), issubclass(DensityClass, SupervisedClass)
    (True, True)
    """

    def __init__(
        self,
        models: Iterable[Conditional] | Mapping[MemberName, Conditional],
        weights: WeightsLike = None,
        *,
        tie: TieRule = "weight",
    ):
        self.names, self.models, self.weights = read_members(models, weights)
        for i, model in enumerate(self.models):
            check_callable(model, f"models[{i}]")
        self.tie = read_tie_rule(tie)

    def select(self, inputs: Iterable[object], outcomes: Iterable[object]) -> Conditional:
        """The model that maximises w ∏ₜ ν(outcomeₜ | inputₜ)."""
        finite, history = self._after(inputs, outcomes)
        return self.models[finite.selected_index(history)]

    def ties(self, inputs: Iterable[object], outcomes: Iterable[object]) -> tuple[int, ...]:
        """The index of every model that maximises w ∏ₜ ν(outcomeₜ | inputₜ)."""
        finite, history = self._after(inputs, outcomes)
        return finite.ties(history)

    def posterior(
        self, inputs: Iterable[object], outcomes: Iterable[object]
    ) -> tuple[Fraction, ...]:
        """Each model's share of the mixture, and zeros if no model finds the data possible."""
        finite, history = self._after(inputs, outcomes)
        return finite.posterior(history)

    def loss_curve(
        self, truth: Conditional, inputs: Iterable[object], *, rule: str, loss: LossLike
    ) -> LossCurve:
        """The expected loss at each input, when `truth`, a member or not, draws the outcomes."""
        finite, true, horizon = self._given(truth, inputs, loss)
        return loss_curve(true, finite.predictor(rule), horizon, loss=loss)

    def expected_loss(
        self, truth: Conditional, inputs: Iterable[object], *, rule: str, loss: LossLike
    ) -> Real:
        """The total of `loss_curve`."""
        return self.loss_curve(truth, inputs, rule=rule, loss=loss).total

    def loss_bounds(
        self, truth: Conditional, inputs: Iterable[object], *, rule: str, loss: str
    ) -> tuple[Bound, ...]:
        """Corollaries 28 and 29: the bounds of `prediction.loss_bounds`, on these inputs.

        w is the largest weight of a model that agrees with the truth on every input.
        """
        finite, true, horizon = self._given(truth, inputs, loss)
        if true not in finite.models:
            raise InvalidInput(
                f"The bounds need a truth in the class, and no model agrees with {brief(truth)} "
                "on all the inputs. expected_loss takes any truth."
            )
        return loss_bounds(finite, true, horizon, rule=rule, loss=loss)

    @abstractmethod
    def _read_law(self, law: Any, name: str) -> tuple[Distribution, bool]:
        """Read what a model returned, and tell whether its total probability is 1."""

    @abstractmethod
    def _read_outcomes(self, outcomes: Iterable[Any]) -> Sequence[object]:
        """Read the outcomes into the form that `_likelihoods` takes."""

    @abstractmethod
    def _likelihoods(self, laws: list[Distribution], outcome: Any) -> list[Fraction]:
        """Return numbers in [0, 1], in proportion to what each law gives the outcome."""

    @abstractmethod
    def _rows(self, laws: list[Distribution]) -> list[Row]:
        """Return the laws as distributions on one finite set."""

    @abstractmethod
    def _check_loss(self, loss: LossLike) -> None:
        """Raise InvalidInput if the loss has no meaning for this kind of outcome."""

    def _laws(self, value: object, *truth: Conditional) -> list[Distribution]:
        """Return each model's distribution at one input, and last the truth's if it is given."""
        laws = []
        for i, model in enumerate(self.models + truth):
            name = f"The value of models[{i}]" if i < len(self.models) else "The value of truth"
            try:
                given = model(value)
                law, is_whole = self._read_law(given, name)
            except InvalidInput as error:
                raise InvalidInput(f"At the input {brief(value)}: {error}") from None
            if not is_whole:
                raise InvalidInput(
                    f"At the input {brief(value)}: {name} is {brief(given)}, "
                    "but its total probability must be 1."
                )
            laws.append(law)
        return laws

    def _after(
        self, inputs: Iterable[object], outcomes: Iterable[object], rows: list[Row] | None = None
    ) -> tuple[ModelClass, bytes]:
        """Return a finite class and a history on which its models have the data's likelihoods.

        After that history the models predict `rows`.
        """
        check_same_rows({"inputs": inputs, "outcomes": outcomes})
        values = labelled_rows(inputs, "inputs")
        seen = self._read_outcomes(outcomes)
        if len(values) != len(seen):
            raise InvalidInput(f"There are {len(values):,} inputs, but {len(seen):,} outcomes.")
        steps = [self._likelihoods(self._laws(u), y) for u, y in zip(values, seen, strict=True)]
        if not rows:  # Nothing will be predicted, so one symbol is enough.
            rows = [(Fraction(1),)] * len(self.models)
        models = [_Observed([step[i] for step in steps], row) for i, row in enumerate(rows)]
        zeros = bytes(len(steps))
        return ModelClass(models, self.weights, tie=self.tie), zeros

    def _predict(
        self, inputs: Iterable[object], outcomes: Iterable[object], rows: list[Row], rule: str
    ) -> list[Fraction]:
        finite, history = self._after(inputs, outcomes, rows)
        return list(finite.predict(history, rule).values())

    def _given(
        self, truth: Conditional, inputs: Iterable[object], loss: LossLike
    ) -> tuple[ModelClass, Model, int]:
        """Return the class and the truth as product measures on these inputs, and the horizon."""
        check_callable(truth, "truth")
        self._check_loss(loss)
        check_time_order(inputs, "inputs")
        steps = [self._rows(self._laws(u, truth)) for u in labelled_rows(inputs, "inputs")]
        *models, true = (
            _product_measure([rows[i] for rows in steps]) for i in range(len(self.models) + 1)
        )
        return ModelClass(models, self.weights, tie=self.tie), true, len(steps)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({len(self.models)} models)"


class ClassifierClass(SupervisedClass[Row]):
    """Models that map an input, of any type, to a row of probabilities over the labels.

    >>> above = lambda edge: lambda u: ["1/4", "3/4"] if u > edge else ["3/4", "1/4"]
    >>> thresholds = ClassifierClass([above(2), above(5)], ["1/2", "1/2"], alphabet=2)
    >>> thresholds.predict([1, 3, 4], [0, 1, 1], 5, "bayes")
    {0: Fraction(3, 10), 1: Fraction(7, 10)}
    >>> thresholds.loss_bounds(above(5), range(8), rule="static", loss="square")[0].bound
    Real(42)
    """

    def __init__(
        self,
        models: Iterable[Conditional] | Mapping[MemberName, Conditional],
        weights: WeightsLike = None,
        alphabet: AlphabetLike | None = None,
        *,
        tie: TieRule = "weight",
    ):
        super().__init__(models, weights, tie=tie)
        if alphabet is None:
            raise InvalidInput("A ClassifierClass needs the `alphabet` of its labels.")
        self.alphabet = read_alphabet(alphabet)

    def predict(
        self, inputs: Iterable[object], outcomes: Iterable[Symbol], new: object, rule: str
    ) -> dict[Symbol, Fraction]:
        """What a rule of `ModelClass.predict` gives each label at the input `new`."""
        row = self._predict(inputs, outcomes, self._laws(new), rule)
        return dict(zip(self.alphabet, row, strict=True))

    def _read_law(self, law: RowLike, name: str) -> tuple[Row, bool]:
        row = read_row(law, self.alphabet, name)
        return row, not leak_sign(row)

    def _read_outcomes(self, outcomes: Iterable[Symbol]) -> Sequence[int]:
        # The order of the examples changes no likelihood, so a Series may have its dates in any.
        listed = read_list(outcomes, "outcomes") if is_pandas(outcomes) else outcomes
        return encode(listed, self.alphabet, "outcomes").places

    def _likelihoods(self, laws: list[Row], outcome: int) -> list[Fraction]:
        return [row[outcome] for row in laws]

    def _rows(self, laws: list[Row]) -> list[Row]:
        return laws

    def _check_loss(self, loss: LossLike) -> None:
        """Every loss on rows has its usual meaning."""


class DensityClass(SupervisedClass[StepDensity]):
    """Models that map an input to a `StepDensity`. Each may use its own grid at each input.

    Outcomes are real numbers, and the losses are the integrals "hellinger", "absolute" and "kl".

    >>> line = lambda slope: lambda u: StepDensity.uniform(slope * u - 1, slope * u + 1)
    >>> lines = DensityClass([line(1), line(2)], ["1/2", "1/4"])
    >>> lines.predict([0], ["0.5"], 1, "dynamic")
    StepDensity([0, 2, 3], [1/2, 1/4])
    """

    def predict(
        self, inputs: Iterable[object], outcomes: Iterable[Number], new: object, rule: str
    ) -> StepDensity:
        """What a rule of `ModelClass.predict` gives at the input `new`, as a density."""
        grid, rows = common_cells(self._laws(new))
        cells = zip(self._predict(inputs, outcomes, rows, rule), pairwise(grid), strict=True)
        return StepDensity(grid, [mass / (b - a) for mass, (a, b) in cells])

    def _read_law(self, law: object, name: str) -> tuple[StepDensity, bool]:
        density = check_density(law, name)
        return density, density.integral == 1

    def _read_outcomes(self, outcomes: Iterable[Number]) -> Sequence[Fraction]:
        listed = read_list(outcomes, "outcomes")
        return [read_number(y, f"outcomes[{t}]") for t, y in enumerate(listed)]

    def _likelihoods(self, laws: list[StepDensity], outcome: Fraction) -> list[Fraction]:
        heights = [density(outcome) for density in laws]
        top = max(heights)
        return heights if top <= 1 else [height / top for height in heights]

    def _rows(self, laws: list[StepDensity]) -> list[Row]:
        # A cell's width is a factor of every model's mass, so it changes no selection, and it
        # comes out of each of the three integrals as it does out of the sum over cells.
        return common_cells(laws)[1]

    def _check_loss(self, loss: LossLike) -> None:
        if loss not in ("hellinger", "absolute", "kl"):
            raise InvalidInput(
                f"loss is {brief(loss)}, but densities take hellinger, absolute or kl, "
                "which do not depend on the unit of the outcomes."
            )
