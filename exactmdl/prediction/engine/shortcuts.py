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
    truth, predictor = problem.truth, problem.predictor
    named = problem.loss in LOSSES.values()
    if isinstance(truth, IID) and isinstance(predictor, Dirichlet) and named:
        return DirichletSeries(problem, horizon)
    if isinstance(truth, IID) and isinstance(predictor, NML) and problem.loss == LOSSES["kl"]:
        return NMLSeries(problem, horizon)
    if problem.recorder.recordings or not problem.counts_suffice():
        return LossSeries(problem, horizon)
    assert isinstance(predictor, ClassPredictor)
    p, rows = true_row(truth, truth.start), [row for _, row in iid_members(problem)]
    if not any(_covers(row, p) for row in rows):
        return LossSeries(problem, horizon)  # Every member may die.
    if telescopes(problem):
        return TelescopingSeries(problem, horizon)
    coins = len(p) == 2 and all(p) and problem.ceiling is not None
    if not coins or horizon**2 * len(rows) < _WORTH_ARRAYS:
        return LossSeries(problem, horizon)
    # Boundaries need coins that do not leak. There is one for each, which few steps do not repay.
    boundaries = horizon > len(rows) and all(a + b == 1 for a, b in rows)
    if predictor.rule == "hybrid":  # A coin's rank must fix its ν(x).
        fits = boundaries and all(model.mass == 1 for model in predictor.members.models)
    else:
        fits = boundaries or predictor.formula.joint is not None
    if fits and not predictor.formula.joint:
        from exactmdl.prediction.engine.static_coins import StaticCoinSeries

        return StaticCoinSeries(problem, horizon)
    if fits and named:
        from exactmdl.prediction.engine.coin_grid import GridSeries

        return GridSeries(problem, horizon)
    return LossSeries(problem, horizon)


def _covers(row: Sequence[fmpq], truth: Sequence[fmpq]) -> bool:
    return all(q or not p for p, q in zip(truth, row, strict=True))
