"""How far a predictor's rows are from summing to 1: Theorems 9 and 12, and Corollary 11."""

from collections.abc import Iterable
from fractions import Fraction

from exactmdl.exact import INFINITY, Real, read_choice
from exactmdl.models import Model, Predictor, Symbol
from exactmdl.models.powers import powers_of, value
from exactmdl.models.protocol import check_machine
from exactmdl.prediction.classes.finite import ClassPredictor
from exactmdl.prediction.expectation import LossCurve, pose
from exactmdl.prediction.losses import Field, Formula, Scalars, log_ceiling, power_ceiling
from exactmdl.prediction.rules import Scalar


def _absolute(field: Field, p: Scalars, q: Scalars) -> Scalar:
    return abs(1 - sum(q))


def _log(field: Field, p: Scalars, q: Scalars) -> Scalar:
    whole = sum(q)
    if whole == 0:
        return INFINITY
    return 0 if whole == 1 else abs(field.log(whole))


def _leak(field: Field, p: Scalars, q: Scalars) -> Scalar:
    return 1 - sum(q)


_KINDS = {
    "absolute": Formula(_absolute, power_ceiling),
    "log": Formula(_log, log_ceiling),
    "leak": Formula(_leak, power_ceiling),
}


def normalizer_sum(
    truth: Predictor, predictor: Predictor, horizon: int, *, kind: str = "absolute"
) -> Real:
    """Return Σₜ E |1 − uₜ|, where uₜ = Σₐ q(a|x<ₜ) is the sum of the predicted row.

    The kind "log" sums |ln uₜ| instead, and "leak" sums 1 − uₜ with its sign.

    >>> from exactmdl.prediction import example_8
    >>> models, truth = example_8(4)
    >>> normalizer_sum(truth, models.predictor("dynamic"), 10, kind="leak").as_fraction()
    Fraction(-3, 1)
    """
    problem = pose(truth, predictor, horizon, _KINDS[read_choice(kind, _KINDS, "kind")])
    if _rows_sum_to_one(truth, predictor, problem.horizon):
        return Real(0)
    return LossCurve(problem).total


def _rows_sum_to_one(truth: Predictor, predictor: Predictor, horizon: int) -> bool:
    """Whether that is proved. Balls cannot show that a sum is 0, and an exact pass is slow."""
    measure = isinstance(truth, Model) and truth.never_leaks()  # Else a pass must check its rows.
    if not measure or not isinstance(predictor, ClassPredictor):
        return False
    models = predictor.model_class.models
    if truth not in models and not predictor.entry_range(horizon)[0]:
        return False  # Every model may die.
    if predictor.rule in ("dynamic", "hybrid") and len(models) > 1:
        return False
    return predictor.rule == "dynamic-normalized" or all(model.never_leaks() for model in models)


def normalizer(predictor: Predictor, history: Iterable[Symbol]) -> Fraction:
    """Return N(x) = ∏ₜ Σₐ q(a|x<ₜ) over t = 1, ..., len(x) + 1, the normaliser of equation (13).

    >>> from exactmdl.prediction import example_8
    >>> normalizer(example_8(4).models.predictor("dynamic"), "11111")
    Fraction(8, 1)
    """
    check_machine(predictor, Predictor, "predictor")
    powers = powers_of((sum(row, Fraction(0)), 1) for row in predictor.rows_along(history))
    return Fraction(0) if powers is None else value(powers)
