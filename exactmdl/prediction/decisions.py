"""Acting on predictions under any bounded loss (Section 8.1 of Poland and Hutter)."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from flint import fmpq

from exactmdl.exact import (
    Real,
    read_choice,
    read_integer,
    sqrt,
    to_fmpq,
)
from exactmdl.models import Model, Predictor, Row, State, Symbol
from exactmdl.models.protocol import check_machine
from exactmdl.prediction.bounds import CONSTANTS, Prior, kl_caps, loss_caps, read_prior
from exactmdl.prediction.classes.finite import ModelClass
from exactmdl.prediction.expectation import expected_loss
from exactmdl.prediction.inequality import Bound, Cap
from exactmdl.prediction.loss_table import LossTable, Table, risks
from exactmdl.prediction.losses import EXACT, Extent, Field, Scalars, StepLoss
from exactmdl.prediction.rules import RULES, Scalar


def _read_loss_table(table: LossTable | Table) -> LossTable:
    return table if isinstance(table, LossTable) else LossTable(table)


class _Acting(StepLoss):
    """The true expected loss of the predictor's action, or what it exceeds the best action's by."""

    def __init__(self, table: LossTable | Table, truth: Predictor, regret: bool):
        check_machine(truth, Predictor, "truth")
        self.table, self._alphabet = _read_loss_table(table), truth.alphabet
        self.start, self._regret = self.table.start, regret
        # The engine keeps the answers of a user's function, so that it cannot change later.
        self.asks = ("step", "columns") if self.table.varies else ()
        self._fixed = () if self.table.varies else self.table.columns(self.start, self._alphabet)

    def columns(self, state: State) -> tuple[Row, ...]:
        return self._fixed or self.table.columns(state, self._alphabet)

    def step(self, state: State, symbol: Symbol) -> State:
        return self.table.step(state, symbol)

    def judge(self, p: Sequence[fmpq], state: State, field: Field) -> Callable[[Scalars], Scalar]:
        # Of actions with the same losses only the first is ever taken, and balls cannot part them.
        distinct = dict.fromkeys(self.columns(state))
        columns = [list(map(to_fmpq, column)) for column in distinct]
        costs = risks(columns, p)
        best = min(costs) if self._regret else 0
        numbers = [list(map(field.number, column)) for column in columns]
        return partial(_cost, field, numbers, [field.number(cost - best) for cost in costs])

    def ceiling(self, extent: Extent | None) -> Fraction:
        low, high = self.table.low, self.table.high
        return high - low if self._regret else max(-low, high)


def _cost(field: Field, columns: Sequence[Scalars], costs: Scalars, q: Scalars) -> Scalar:
    expected = risks(columns, q)
    least = min(expected)
    close = [y for y, risk in enumerate(expected) if not risk > least]
    return costs[close[0]] if len(close) == 1 or field is EXACT else None


def decision_loss(
    truth: Predictor, predictor: Predictor, horizon: int, table: LossTable | Table
) -> Real:
    """Return L = Σₜ E table[xₜ][yₜ], where yₜ is the best action for the predicted row.

    It is rational, and `as_fraction()` gives it exactly.

    >>> from exactmdl.models import Row, Bernoulli, Laplace
    >>> decision_loss(Bernoulli("3/4"), Laplace(2), 2, [[0, 1], [1, 0]]).as_fraction()
    Fraction(9, 8)
    """
    return expected_loss(truth, predictor, horizon, loss=_Acting(table, truth, regret=False))


def regret(truth: Predictor, predictor: Predictor, horizon: int, table: LossTable | Table) -> Real:
    """Return the predictor's `decision_loss` less that of acting on the truth itself.

    >>> from exactmdl.models import Row, Bernoulli, Laplace
    >>> regret(Bernoulli("3/4"), Laplace(2), 2, [[0, 1], [1, 0]]).as_fraction()
    Fraction(5, 8)
    """
    return expected_loss(truth, predictor, horizon, loss=_Acting(table, truth, regret=True))


def regret_bounds(
    models: ModelClass, truth: Model, horizon: int, table: LossTable | Table, *, rule: str
) -> tuple[Bound, ...]:
    """Return every bound on a rule's regret. L is the truth's own loss, for losses in [0, 1].

    Through a bound h on Hellinger loss:  2h + 2√(2hL). Theorem 27 has h = 2/w, 8/w, 21/w or 32/w,
                                          and for static MDL ours is the B(2) of `loss_bounds`.
    Through a bound D on KL loss:         2D + 2√(DL), and our sharper D + √(D² + 4DL).

    Other losses are first mapped onto [0, 1], and the bounds are scaled back. Hybrid has none.

    >>> from exactmdl.prediction import example_8
    >>> regret_bounds(*example_8(4), 10, [[0, 1], [1, 0]], rule="static")[0]
    Bound(Theorem 27: regret of static = 3 ≤ 168 = 2h + 2√(2hL) for h = 21/w)
    """
    prior = read_prior(models, truth)
    table = _read_loss_table(table)
    span, floor = table.high - table.low, table.low * read_integer(horizon, "horizon")
    if read_choice(rule, RULES, "rule") == "hybrid":
        return ()
    own = (decision_loss(truth, truth, horizon, table) - floor) / span
    caps = [cap._replace(value=span * cap.value) for cap in _regret_caps(prior, rule, own)]
    return Bound.of(
        f"regret of {rule}", regret(truth, models.predictor(rule), horizon, table), caps
    )


# Scaling a row does not change its action, so each of these acts as a rule with better bounds.
_ACTS_AS = {"dynamic": "dynamic-normalized", "static-normalized": "static"}


def _regret_caps(prior: Prior, rule: str, own: Real) -> list[Cap]:
    def through_hellinger(cap: Cap, ours: bool) -> Cap:
        value = 2 * cap.value + 2 * sqrt(2 * cap.value * own)
        return Cap("Theorem 27", f"2h + 2√(2hL) for h = {cap.formula}", value, ours)

    caps, twin = [], _ACTS_AS.get(rule, rule)
    for name in dict.fromkeys([rule, twin]) if rule in CONSTANTS else ():
        caps.append(through_hellinger(loss_caps(prior, name, "hellinger")[0], ours=name != rule))
    if twin == "static":  # For the other rules, our bound on KL gives more.
        caps.append(through_hellinger(loss_caps(prior, twin, "hellinger")[-1], ours=True))
    # docs/bounds.md derives these two.
    for _, formula, d, sharper in kl_caps(prior, twin):
        if sharper:
            form, value = "D + √(D² + 4DL)", d + sqrt(d * d + 4 * d * own)
        else:
            form, value = "2D + 2√(DL)", 2 * d + 2 * sqrt(d * own)
        caps.append(Cap("Lemma 24", f"{form} for D = {formula}", value, sharper or twin != rule))
    return caps
