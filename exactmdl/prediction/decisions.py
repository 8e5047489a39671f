"""Acting on predictions under any bounded loss (Section 8.1 of Poland and Hutter)."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial, reduce
from operator import mul
from typing import TypeAlias

from flint import fmpq

from exactmdl.exact import (
    InvalidInput,
    Number,
    Real,
    brief,
    read_choice,
    read_integer,
    read_list,
    read_parameter,
    sqrt,
    to_fmpq,
)
from exactmdl.models import Model, Predictor, Row, State, Symbol, read_history
from exactmdl.models.function import check_callable, extend
from exactmdl.models.protocol import check_machine, hashable
from exactmdl.prediction.bounds import CONSTANTS, Prior, kl_caps, loss_caps, read_prior
from exactmdl.prediction.classes.finite import ModelClass
from exactmdl.prediction.expectation import expected_loss
from exactmdl.prediction.inequality import Bound, Cap
from exactmdl.prediction.losses import EXACT, Extent, Field, Scalars, StepLoss
from exactmdl.prediction.rules import RULES, Scalar

Table: TypeAlias = Iterable[Iterable[Number]]


class LossTable:
    """The loss table[a][y] of the action y = 0, 1, ... when the a-th symbol occurs.

    `table` may be a function of the history, a tuple of symbols. If a summary of the history is
    enough, give its `start` and its `step(summary, symbol)`, and histories can still merge.
    All losses lie `within` two numbers: by default 0 and 1, widened to hold a fixed table.

    >>> from exactmdl.models import Bernoulli
    >>> umbrella = LossTable([[0, "1/4"], [1, "1/4"]])
    >>> [umbrella.action(Bernoulli(rain), "") for rain in ("1/5", "1/3")]
    [0, 1]
    """

    def __init__(
        self,
        table: Table | Callable[[State], Table],
        *,
        within: tuple[Number, Number] | None = None,
        start: State = (),
        step: Callable[[State, Symbol], State] = extend,
    ):
        check_callable(step, "step")
        self._table: tuple[Row, ...] | Callable[[State], Table]
        self._table = table if callable(table) else _read_table(table)
        self.start, self._step = hashable(start), step
        if within is None:
            entries = [] if callable(self._table) else [x for row in self._table for x in row]
            within = min([Fraction(0), *entries]), max([Fraction(1), *entries])
        ends = [read_parameter(end, "within") for end in read_list(within, "within")]
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise InvalidInput(
                f"within is {brief(within)}, but it must be (low, high), low < high."
            )
        self.low, self.high = ends
        self._checked(start)

    def step(self, state: State, symbol: Symbol) -> State:
        """The summary after one more symbol. A fixed table needs none."""
        return self._step(state, symbol) if callable(self._table) else state

    def columns(self, state: State, size: int) -> list[Row]:
        """Each action's losses, over an alphabet of this size."""
        table = self._checked(state)
        if len(table) != size:
            raise InvalidInput(
                f"The loss table has {len(table)} rows, but there are {size} symbols."
            )
        return list(zip(*table, strict=True))

    def _checked(self, state: State) -> tuple[Row, ...]:
        table = _read_table(self._table(state)) if callable(self._table) else self._table
        for loss in min(map(min, table)), max(map(max, table)):
            if not self.low <= loss <= self.high:
                raise InvalidInput(
                    f"The loss table holds {brief(loss)}, outside {brief(self.low)} to "
                    f"{brief(self.high)}. Give the range of the losses as within=(low, high)."
                )
        return table

    def action(self, predictor: Predictor, history: Iterable[Symbol]) -> int:
        """The first action y that minimises Σₐ q(a|x) table[a][y], over the whole predicted row."""
        check_machine(predictor, Predictor, "predictor")
        symbols = read_history(history, predictor.alphabet)
        columns = self.columns(reduce(self.step, symbols, self.start), len(predictor.alphabet))
        risks = _risks(columns, list(predictor.predict(symbols).values()))
        return risks.index(min(risks))

    def __repr__(self) -> str:
        return f"LossTable({brief(self._table)})"


def _read_table(table: Table) -> tuple[Row, ...]:
    rows = tuple(
        tuple(read_parameter(loss, "A loss") for loss in read_list(row, "A row of the loss table"))
        for row in read_list(table, "The loss table")
    )
    if len(set(map(len, rows))) != 1 or not rows[0]:
        raise InvalidInput(
            f"The loss table is {brief(rows)}, but it needs a row for each symbol, "
            "and in every row a loss for each action."
        )
    return rows


def _risks(columns: Sequence[Scalars], row: Scalars) -> list[Scalar]:
    return [sum(map(mul, row, column)) for column in columns]


class _Acting(StepLoss):
    """The true expected loss of the predictor's action, or what it exceeds the best action's by."""

    def __init__(self, table: LossTable | Table, regret: bool):
        self.table = table if isinstance(table, LossTable) else LossTable(table)
        self.start, self._regret = self.table.start, regret

    def step(self, state: State, symbol: Symbol) -> State:
        return self.table.step(state, symbol)

    def judge(self, p: Sequence[fmpq], state: State, field: Field) -> Callable[[Scalars], Scalar]:
        # Of actions with the same losses only the first is ever taken, and balls cannot part them.
        distinct = dict.fromkeys(self.table.columns(state, len(p)))
        columns = [list(map(to_fmpq, column)) for column in distinct]
        costs = _risks(columns, p)
        best = min(costs) if self._regret else 0
        numbers = [list(map(field.number, column)) for column in columns]
        return partial(_cost, field, numbers, [field.number(cost - best) for cost in costs])

    def ceiling(self, extent: Extent | None) -> Fraction:
        low, high = self.table.low, self.table.high
        return high - low if self._regret else max(-low, high)


def _cost(field: Field, columns: Sequence[Scalars], costs: Scalars, q: Scalars) -> Scalar:
    risks = _risks(columns, q)
    least = min(risks)
    close = [y for y, risk in enumerate(risks) if not risk > least]
    return costs[close[0]] if len(close) == 1 or field is EXACT else None


def decision_loss(
    truth: Predictor, predictor: Predictor, horizon: int, table: LossTable | Table
) -> Real:
    """Return L = Σₜ E table[xₜ][yₜ], where yₜ is the best action for the predicted row.

    It is rational, and `as_fraction()` gives it exactly.

    >>> from exactmdl.models import Bernoulli, Laplace
    >>> decision_loss(Bernoulli("3/4"), Laplace(2), 2, [[0, 1], [1, 0]]).as_fraction()
    Fraction(9, 8)
    """
    return expected_loss(truth, predictor, horizon, loss=_Acting(table, regret=False))


def regret(truth: Predictor, predictor: Predictor, horizon: int, table: LossTable | Table) -> Real:
    """Return the predictor's `decision_loss` less that of acting on the truth itself.

    >>> from exactmdl.models import Bernoulli, Laplace
    >>> regret(Bernoulli("3/4"), Laplace(2), 2, [[0, 1], [1, 0]]).as_fraction()
    Fraction(5, 8)
    """
    return expected_loss(truth, predictor, horizon, loss=_Acting(table, regret=True))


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
    table = table if isinstance(table, LossTable) else LossTable(table)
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
