"""Checking the parts of an expectation, and fixing them as a `Problem`."""

import os
from collections.abc import Hashable
from fractions import Fraction

from exactmdl.exact import InvalidInput, brief, limits
from exactmdl.models import Model, Predictor
from exactmdl.models.protocol import check_machine
from exactmdl.prediction.classes.countable import CountableClass
from exactmdl.prediction.classes.finite import ModelClass
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.problem import Problem, true_row
from exactmdl.prediction.engine.recording import Recorder
from exactmdl.prediction.engine.series import Horizon
from exactmdl.prediction.losses import Extent, StepLoss

_RANDOM_KEY_BYTES = 16  # as in a UUID, so that no two problems get one key, even across processes


def check_truth(truth: Predictor) -> None:
    """Raise InvalidInput if the truth is plainly no measure. Later rows are checked when met."""
    check_machine(truth, Predictor, "truth")
    if isinstance(truth, Model) and truth.checked_mass() != 1:
        raise InvalidInput(f"The truth must be a measure, but its mass is {brief(truth.mass)}.")
    true_row(truth, truth.start)


def check_parts(truth: Predictor, predictor: Predictor) -> None:
    """Check the truth and the predictor, each alone and against the other."""
    if isinstance(predictor, ModelClass | CountableClass):
        raise InvalidInput('predictor is a class. Choose its rule: models.predictor("static").')
    check_truth(truth)
    check_machine(predictor, Predictor, "predictor")
    if truth.alphabet != predictor.alphabet:
        raise InvalidInput(
            f"The truth has the alphabet {brief(truth.alphabet)}, "
            f"but the predictor has {brief(predictor.alphabet)}."
        )


def read_problem(
    truth: Predictor, predictor: Predictor, horizon: Horizon, loss: StepLoss
) -> Problem:
    """Check the parts of an expectation, and fix them as they are now."""
    check_parts(truth, predictor)
    least, most = predictor.entry_range(int(min(horizon, limits.HORIZON.most)))
    if isinstance(predictor, Model) and not predictor.checked_mass():
        least = Fraction(0)
    extent = None if most is None else Extent(len(truth.alphabet), least, most)
    ceiling = loss.ceiling(extent)
    slope = None if extent is None else loss.slope(extent)
    recorder = Recorder()
    truth, predictor = recorder.predictor(truth), recorder.predictor(predictor)
    loss = recorder.loss(loss)
    key: Hashable
    if recorder.recordings:  # The same code of a user's may answer otherwise at another call.
        key = os.urandom(_RANDOM_KEY_BYTES)
    else:
        key = _identity(truth), _identity(predictor), loss
    return Problem(truth, predictor, loss, ceiling, slope, recorder, key)


def _identity(predictor: Predictor) -> Hashable:
    """Return a value that is equal only for predictors that predict alike."""
    if isinstance(predictor, ClassPredictor):
        return predictor.members, predictor.rule
    return predictor
