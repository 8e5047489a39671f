"""Which method sums a problem's series. All give the same values, so this decides only speed."""

from collections.abc import Sequence

from flint import fmpq

from exactmdl.models import IID, NML, Dirichlet
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.dirichlet import DirichletSeries
from exactmdl.prediction.engine.nml import NMLSeries
from exactmdl.prediction.engine.problem import Problem, iid_members, true_row
from exactmdl.prediction.engine.series import Horizon, LossSeries
from exactmdl.prediction.engine.tail import telescopes
from exactmdl.prediction.engine.telescoping import TelescopingSeries
from exactmdl.prediction.losses import LOSSES

# While horizon² × members is below this, the general method ends before numpy has loaded.
_WORTH_ARRAYS = 50_000


def series_for(problem: Problem, horizon: Horizon) -> LossSeries:
    """Return the fastest series that suits the problem."""
    truth, predictor = problem.truth, problem.predictor
    is_named = problem.loss in LOSSES.values()
    if isinstance(truth, IID) and isinstance(predictor, Dirichlet) and is_named:
        return DirichletSeries(problem, horizon)
    if isinstance(truth, IID) and isinstance(predictor, NML) and problem.loss == LOSSES["kl"]:
        return NMLSeries(problem, horizon)
    if problem.recorder.recordings or not problem.counts_suffice():
        return LossSeries(problem, horizon)
    p = true_row(truth, truth.start)
    rows = [row for _, row in iid_members(problem)]
    if not any(_covers(row, p) for row in rows):
        return LossSeries(problem, horizon)  # Every member may die.
    if telescopes(problem):
        return TelescopingSeries(problem, horizon)
    is_random_coin = len(p) == 2 and all(p)
    if is_random_coin and problem.ceiling is not None and horizon**2 * len(rows) >= _WORTH_ARRAYS:
        return _series_for_coins(problem, horizon, rows)
    return LossSeries(problem, horizon)


def _series_for_coins(problem: Problem, horizon: Horizon, rows: list[list[fmpq]]) -> LossSeries:
    """Return the series for a bounded loss on a class whose living members are these coins."""
    predictor = problem.predictor
    assert isinstance(predictor, ClassPredictor)
    is_static = predictor.formula.joint is None
    # Boundaries need coins that do not leak. There is one for each, which few steps do not repay.
    has_boundaries = horizon > len(rows) and all(a + b == 1 for a, b in rows)
    if predictor.rule == "hybrid":  # A coin's rank must fix its ν(x).
        suits_grid = has_boundaries and all(model.mass == 1 for model in predictor.members.models)
    else:
        suits_grid = not is_static
    # These load numpy.
    if is_static and has_boundaries:
        from exactmdl.prediction.engine.static_coins import StaticCoinSeries

        return StaticCoinSeries(problem, horizon)
    if suits_grid and problem.loss in LOSSES.values():
        from exactmdl.prediction.engine.coin_grid import GridSeries

        return GridSeries(problem, horizon)
    return LossSeries(problem, horizon)


def _covers(row: Sequence[fmpq], truth: Sequence[fmpq]) -> bool:
    """Tell whether the row gives a chance to every symbol that the truth does."""
    return all(q or not p for p, q in zip(truth, row, strict=True))
