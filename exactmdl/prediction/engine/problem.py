"""Everything that defines the expected loss of each step."""

from collections.abc import Hashable
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from exactmdl.exact import InvalidInput, brief, to_fmpq, to_fraction
from exactmdl.models import IID, Model, Predictor, State
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.recording import Recorder
from exactmdl.prediction.losses import Slope, StepLoss


class Problem(NamedTuple):
    """A truth, a predictor and a loss that cannot change: a user's code goes through `recorder`."""

    truth: Predictor
    predictor: Predictor
    loss: StepLoss
    ceiling: Fraction | None  # a proved bound on |loss|
    slope: Slope
    recorder: Recorder
    key: Hashable  # Equal keys promise equal losses at every step.
    # If this is given, a step after it loses 1 if it brings the first change of the selected model.
    switches_from: int | None = None
    # If so, a pass in balls gives 0 for a step at which no state has a loss, and else INFINITY.
    seeks_zero: bool = False

    def may_be_negative(self) -> bool:
        """Whether some step's loss may be below 0."""
        predictor = self.predictor
        if isinstance(predictor, ClassPredictor):
            return self.loss.may_be_negative(predictor.rule in ("dynamic", "hybrid"))
        return self.loss.may_be_negative(not isinstance(predictor, Model))

    def counts_suffice(self) -> bool:
        """Whether the truth and a class are all i.i.d., and the loss keeps no state."""
        loss = self.loss
        return (
            isinstance(self.truth, IID)
            and isinstance(self.predictor, ClassPredictor)
            and all(isinstance(model, IID) for model in self.predictor.members.models)
            and all(loss.step(loss.start, a) == loss.start for a in self.truth.alphabet)
        )


def true_row(truth: Predictor, state: State) -> list[fmpq]:
    """The truth's row, which must sum to 1."""
    row = list(map(to_fmpq, truth.checked_row(state)))
    if (whole := sum(row, fmpq(0))) != 1:
        raise InvalidInput(
            f"The truth must be a measure, but a row of {brief(truth)} sums to "
            f"{brief(to_fraction(whole))}."
        )
    return row


def iid_members(problem: Problem) -> list[tuple[fmpq, list[fmpq]]]:
    """w ν(ε) and the row of each living member, in a problem whose counts suffice."""
    assert isinstance(problem.predictor, ClassPredictor)
    models, weights = problem.predictor.members.models, problem.predictor.members.weights
    return [
        (to_fmpq(weight * model.mass), list(map(to_fmpq, model.checked_row(model.start))))
        for model, weight in zip(models, weights, strict=True)
        if model.mass
    ]


def longest_number_bits(problem: Problem) -> int:
    """Return the bits of the longest integer in the truth's row and in `iid_members`."""
    numbers = [x for weight, row in iid_members(problem) for x in (weight, *row)]
    numbers += true_row(problem.truth, problem.truth.start)
    return max(x.height_bits() for x in numbers)
