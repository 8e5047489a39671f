"""Acting on predictions under any bounded loss (Section 8.1 of Poland and Hutter).

It computes `definitions.decision_loss`, and `test_decision_loss` compares the two.
"""

from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import partial
from math import inf

from flint import fmpq, fmpq_mat

from exactmdl.exact import (
    INFINITY,
    InvalidInput,
    Real,
    read_choice,
    sqrt,
    to_fmpq,
)
from exactmdl.models import Model, Predictor, Row, State, Symbol
from exactmdl.models.immutable import is_unchanged
from exactmdl.models.protocol import check_machine
from exactmdl.prediction.bounds import CONSTANTS, Prior, kl_caps, loss_caps, read_prior
from exactmdl.prediction.classes.countable import AnyClass
from exactmdl.prediction.expectation import Horizon, expected_loss, read_horizon
from exactmdl.prediction.inequality import Bound, Cap
from exactmdl.prediction.loss_table import LossTable, LossTableLike, risks
from exactmdl.prediction.losses import (
    Extent,
    Field,
    LossOfPrediction,
    Scalar,
    Scalars,
    Slope,
    StepLoss,
)
from exactmdl.prediction.rules import RULES


def _read_loss_table(table: LossTable | LossTableLike) -> LossTable:
    return table if isinstance(table, LossTable) else LossTable(table)


def _varies(table: LossTable) -> bool:
    """Tell whether the losses may depend on the history, as those of a user's subclass may."""
    return table.varies or not is_unchanged(table)


class _ActionLoss(StepLoss):
    """The true expected loss of the predictor's action. With `regret`, less the best action's."""

    def __init__(self, table: LossTable | LossTableLike, truth: Predictor, regret: bool):
        check_machine(truth, Predictor, "truth")
        self.table = _read_loss_table(table)
        self.start = self.table.start
        self._alphabet = truth.alphabet
        self._regret = regret
        self._fixed_columns: tuple[Row, ...] | None = None
        if _varies(self.table):
            # The engine keeps the answers of a user's function, so that it cannot change later.
            self.user_methods = ("step", "columns")
        else:
            self._fixed_columns = self.table.columns(self.start, self._alphabet)

    def columns(self, state: State) -> tuple[Row, ...]:
        if self._fixed_columns is not None:
            return self._fixed_columns
        return self.table.columns(state, self._alphabet)

    def step(self, state: State, symbol: Symbol) -> State:
        return self.table.step(state, symbol)

    def for_true_row(self, p: Sequence[fmpq], state: State, field: Field) -> LossOfPrediction:
        columns = [list(map(to_fmpq, column)) for column in self.columns(state)]
        costs = risks(columns, p)
        best = min(costs) if self._regret else 0
        numbers = [list(map(field.number, column)) for column in columns]
        return partial(_cost, field, numbers, [cost - best for cost in costs])

    def ceiling(self, extent: Extent | None) -> Fraction:
        low, high = self.table.low, self.table.high
        return high - low if self._regret else max(-low, high)

    def slope(self, extent: Extent) -> Slope:
        # The action for q is best for q, so its regret is at most (p − q) · (u − v).
        return self.table.high - self.table.low if self._regret else None

    def may_be_negative(self, rows_may_exceed_one: bool) -> bool:
        return not self._regret and self.table.low < 0


def _cost(
    field: Field, columns: Sequence[Scalars], costs: Sequence[fmpq], q: Scalars
) -> Scalar | None:
    """Return the true cost of the action that is best under the predicted row q."""
    return field.choose(risks(columns, q), costs)


def decision_loss(
    truth: Predictor, predictor: Predictor, horizon: int, table: LossTable | LossTableLike
) -> Real:
    """Return L = Σₜ E table[xₜ][yₜ], where yₜ is the best action for the predicted row.

    It is rational, and `as_fraction()` gives it exactly.

    >>> from exactmdl.models import Bernoulli, Laplace
    >>> decision_loss(Bernoulli("3/4"), Laplace(2), 2, [[0, 1], [1, 0]]).as_fraction()
    Fraction(9, 8)
    """
    return expected_loss(truth, predictor, horizon, loss=_ActionLoss(table, truth, regret=False))


def regret(
    truth: Predictor, predictor: Predictor, horizon: Horizon, table: LossTable | LossTableLike
) -> Real:
    """Return the predictor's `decision_loss` less that of acting on the truth itself.

    >>> from exactmdl.models import Bernoulli, Laplace
    >>> regret(Bernoulli("3/4"), Laplace(2), 2, [[0, 1], [1, 0]]).as_fraction()
    Fraction(5, 8)
    """
    return expected_loss(truth, predictor, horizon, loss=_ActionLoss(table, truth, regret=True))


def regret_bounds(
    models: AnyClass, truth: Model, horizon: Horizon, table: LossTable | LossTableLike, *, rule: str
) -> tuple[Bound, ...]:
    """Return every bound on a rule's regret. L is the truth's own loss, for losses in [0, 1].

    Through a bound h on Hellinger loss:  2h + 2√(2hL). Theorem 27 has h = 2/w, 8/w, 21/w or 32/w,
                                          and for static MDL ours is the B(2) of `loss_bounds`.
    Through a bound D on KL loss:         2D + 2√(DL), and our sharper D + √(D² + 4DL).

    Other losses are first mapped onto [0, 1], and the bounds are scaled back. Hybrid has none.
    The horizon may be `math.inf` for a fixed table. Then L, and so the bound, is often infinite.

    >>> from exactmdl.prediction import example_8
    >>> regret_bounds(*example_8(4), 10, [[0, 1], [1, 0]], rule="static")[0]
    Bound(Theorem 27: regret of static = 3 ≤ 168 = 2h + 2√(2hL) for h = 21/w)
    """
    prior = read_prior(models, truth)
    table = _read_loss_table(table)
    horizon = read_horizon(horizon)
    span = table.high - table.low
    if read_choice(rule, RULES, "rule") == "hybrid":
        return ()
    if horizon == inf and _varies(table):
        raise InvalidInput("Regret has bounds at an infinite horizon only for a fixed loss table.")
    left = regret(truth, models.predictor(rule), horizon, table)
    if horizon == inf:
        own = _own_loss_for_ever(truth, table)
    else:
        own = decision_loss(truth, truth, int(horizon), table) - table.low * horizon
    caps = [cap._replace(value=span * cap.value) for cap in _regret_caps(prior, rule, own / span)]
    return Bound.of(f"regret of {rule}", left, caps)


def _own_loss_for_ever(truth: Model, table: LossTable) -> Real:
    """Return the truth's own loss over all time, counting each step's loss from `table.low`.

    As a vector by state it solves L = cost + P L, or it is ∞. The truth has few states, or else
    its regret over all time was refused.
    """
    columns = table.columns(table.start, truth.alphabet)
    states, transitions = _markov_chain(truth)
    cost = {s: min(risks(columns, truth.checked_row(s))) - table.low for s in states}
    can_lose = _ancestors({s for s in states if cost[s]}, transitions)
    unknowns = [s for s in states if s in can_lose]  # If there are any, the start is the first.
    if not unknowns:
        return Real(0)
    system = -fmpq_mat(
        [[to_fmpq(transitions.get((s, t), Fraction(0))) for t in unknowns] for s in unknowns]
    )
    for i in range(len(unknowns)):  # That makes I − P.
        system[i, i] += 1
    if not system.det():  # The truth can stay among those states for ever.
        return INFINITY
    return Real(system.solve(fmpq_mat([[to_fmpq(cost[s])] for s in unknowns]))[0, 0])


def _markov_chain(truth: Model) -> tuple[list[State], dict[tuple[State, State], Fraction]]:
    """Return the states that the truth can reach, and the probability of each transition."""
    states = [truth.start]
    transitions: dict[tuple[State, State], Fraction] = {}
    for state in states:  # The list grows as states are found.
        for symbol, p in zip(truth.alphabet, truth.checked_row(state), strict=True):
            if p:
                after = truth.step(state, symbol)
                transitions[state, after] = transitions.get((state, after), 0) + p
                if after not in states:
                    states.append(after)
    return states, transitions


def _ancestors(targets: set[State], transitions: Collection[tuple[State, State]]) -> set[State]:
    """Return the targets, and every state from which one can be reached."""
    found = set(targets)
    while more := {state for state, after in transitions if after in found} - found:
        found |= more
    return found


# Scaling a row does not change its action, so each of these acts as a rule with better bounds.
_ACTS_AS = {"dynamic": "dynamic-normalized", "static-normalized": "static"}


def _regret_caps(prior: Prior, rule: str, own: Real) -> list[Cap]:
    """Return the upper bounds on regret for losses in [0, 1], where the truth's own is `own`."""

    def times_own(bound: Real) -> Real:
        return own * bound if bound else bound  # A bound of 0 leaves no regret, even if L is ∞.

    def through_hellinger(cap: Cap, ours: bool) -> Cap:
        value = 2 * cap.value + 2 * sqrt(2 * times_own(cap.value))
        return Cap("Theorem 27", f"2h + 2√(2hL) for h = {cap.formula}", value, ours)

    acts_as = _ACTS_AS.get(rule, rule)
    is_replaced = acts_as != rule
    caps = []
    if rule in CONSTANTS:
        caps.append(through_hellinger(loss_caps(prior, rule, "hellinger")[0], ours=False))
    if is_replaced:
        caps.append(through_hellinger(loss_caps(prior, acts_as, "hellinger")[0], ours=True))
    if acts_as == "static":  # For the other rules, our bound on KL gives more.
        caps.append(through_hellinger(loss_caps(prior, acts_as, "hellinger")[-1], ours=True))
    # docs/bounds.md derives these two.
    for _, formula, d, ours in kl_caps(prior, acts_as):
        if ours:
            form, value = "D + √(D² + 4DL)", d + sqrt(d * d + 4 * times_own(d))
        else:
            form, value = "2D + 2√(DL)", 2 * d + 2 * sqrt(times_own(d))
        caps.append(Cap("Lemma 24", f"{form} for D = {formula}", value, ours or is_replaced))
    return caps
