"""How far a predictor's rows are from summing to 1: Theorems 9 and 12, and Corollary 11."""

from collections.abc import Iterable
from fractions import Fraction

from exactmdl.exact import INFINITY, Real, limits, read_choice
from exactmdl.models import Model, Predictor, Symbol
from exactmdl.models.powers import powers_of, value
from exactmdl.models.protocol import check_machine, may_change
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.reading import check_parts
from exactmdl.prediction.expectation import Horizon, expected_loss, read_horizon
from exactmdl.prediction.losses import (
    Field,
    FormulaLoss,
    Scalar,
    Scalars,
    log_ceiling,
    log_slope,
    power_ceiling,
)


def _absolute(field: Field, p: Scalars, q: Scalars) -> Scalar:
    return abs(1 - sum(q))


def _log(field: Field, p: Scalars, q: Scalars) -> Scalar:
    whole = sum(q)
    if whole == 0:
        return INFINITY
    return 0 if whole == 1 else abs(field.log(whole))


def _leak(field: Field, p: Scalars, q: Scalars) -> Scalar:
    return 1 - sum(q)


# |1 − Σq| ≤ Σ|p − q|, and |ln u| ≤ |1 − u|/min(1, u).
_KINDS = {
    "absolute": FormulaLoss(_absolute, power_ceiling, 1),
    "log": FormulaLoss(_log, log_ceiling, log_slope),
    "leak": FormulaLoss(_leak, power_ceiling, 1, negative_past_one=True),
}


def normalizer_sum(
    truth: Predictor, predictor: Predictor, horizon: Horizon, *, kind: str = "absolute"
) -> Real:
    """Return Σₜ E |1 − uₜ|, where uₜ = Σₐ q(a|x<ₜ) is the sum of the predicted row.

    The kind "log" sums |ln uₜ| instead, and "leak" sums 1 − uₜ with its sign.

    >>> from exactmdl.prediction import example_8
    >>> models, truth = example_8(4)
    >>> normalizer_sum(truth, models.predictor("dynamic"), 10, kind="leak").as_fraction()
    Fraction(-3, 1)
    """
    loss = _KINDS[read_choice(kind, _KINDS, "kind")]
    horizon = read_horizon(horizon)
    check_parts(truth, predictor)
    if _rows_sum_to_one(truth, predictor):
        return Real(0)
    return expected_loss(truth, predictor, horizon, loss=loss)


def _rows_sum_to_one(truth: Predictor, predictor: Predictor) -> bool:
    """Tell whether every predicted row that the truth can reach is proved to sum to 1.

    It is worth proving, as balls cannot show that a sum is 0, and an exact pass is slow.
    """
    if may_change(truth) or may_change(predictor):
        return False  # A subclass inherits promises that its own rows may break.
    if not (isinstance(truth, Model) and truth.never_leaks()):
        return False  # A pass must check its rows.
    if isinstance(predictor, Model):
        return _always_lives(predictor, truth) and predictor.never_leaks()
    if not isinstance(predictor, ClassPredictor):
        return False
    models = predictor.members.models
    if not any(_always_lives(model, truth) for model in models):
        return False
    if predictor.rule in ("dynamic", "hybrid") and len(models) > 1:
        return False
    return predictor.rule == "dynamic-normalized" or all(model.never_leaks() for model in models)


def _always_lives(model: Model, truth: Model) -> bool:
    """Tell whether the model is known to find possible all that the truth does."""
    if model == truth:
        return True
    if not model.checked_mass():
        return False
    least, _ = model.entry_range(limits.HORIZON.most)
    return least > 0


def normalizer(predictor: Predictor, history: Iterable[Symbol]) -> Fraction:
    """Return N(x) = ∏ₜ Σₐ q(a|x<ₜ) over t = 1, ..., len(x) + 1, the normaliser of equation (13).

    >>> from exactmdl.prediction import example_8
    >>> normalizer(example_8(4).models.predictor("dynamic"), "11111")
    Fraction(8, 1)
    """
    check_machine(predictor, Predictor, "predictor")
    powers = powers_of((sum(row, Fraction(0)), 1) for row in predictor.rows_along(history))
    return Fraction(0) if powers is None else value(powers)
