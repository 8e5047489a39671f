"""The two passes that visit one node at a time: in balls, and in exact values."""

from functools import partial
from math import comb, sqrt
from operator import add, mul

from flint import arb, fmpq, fmpz

from exactmdl.exact import INFINITY, Real, check_fraction_bits, fold, limits, total
from exactmdl.prediction.engine.node_walk import (
    CHECK_INTERVAL,
    Environment,
    NodeWalk,
    States,
    bits_of,
)
from exactmdl.prediction.engine.problem import Problem, true_row
from exactmdl.prediction.engine.trackers import BYTES_A_VISIT, bytes_of
from exactmdl.prediction.engine.work_estimate import EXACT_ROW_VISITS, slowness
from exactmdl.prediction.losses import BALLS, EXACT, LossOfPrediction, Scalar, Scalars

ROUNDED = "Rounded values still work."  # the advice wherever an exact value is refused

# These estimate the work of an exact pass, and decide only when it is refused.
# To build an exact state from its counts takes as long as this many visits to it.
_FROM_COUNTS = 40
_MOST_COUNTED = 2**62  # More states than this are far past any limit, and might overflow a float.
_GCD_BITS = 8192  # Past this length of a mass, gcds take most of a visit's time.
# The zero test of a sum of Reals is quadratic in the number of its long integers. So a term from a
# row with more bits than this counts as many terms, as `limits.EXACT_TERMS` says.
_LONG_ROW_BITS = 120
_LONG_TERM_WEIGHT = 100
# Much of a late step's losses may cancel, so only 1/this of their bits count against the limit.
_CANCELLATION = 8


class BallWalk(NodeWalk):
    """Enclosures at flint's current precision, which is `precision`."""

    def __init__(self, problem: Problem, origin: int, end: int, precision: int, depth: int | None):
        super().__init__(problem, BALLS, origin, end, depth)
        self._precision = precision
        self._node_visits = 0  # the cost of one node, once it has been measured

    def _expectation(self, masses: Scalars, losses: Scalars, goal: int) -> Scalar:
        return sum(map(mul, masses, losses), self._lost())

    def _cost(self, masses: Scalars) -> float:
        is_due = len(self.steps) % CHECK_INTERVAL == 1  # A state can grow, so measure again.
        if self._layer and (is_due or not self._node_visits):
            states, group = next(iter(self._layer.items()))
            node = next(iter(group))
            self._node_visits = self._tracker.cost(node) + bytes_of(states) // BYTES_A_VISIT
        visits = len(masses) * self._node_visits * slowness(self._precision)
        return visits + self._exact_rows * EXACT_ROW_VISITS

    def _new_environment(self, states: States) -> Environment:
        environment = super()._new_environment(states)
        if self._problem.seeks_zero:
            environment.loss_of = partial(_clear_of_zero, environment.loss_of)
        return environment

    def _has_infinite(self, losses: Scalars) -> bool:
        if self._problem.seeks_zero:
            are_zero = (loss is not INFINITY and loss == 0 for loss in losses)
            return not all(are_zero)
        return super()._has_infinite(losses)


def _clear_of_zero(loss_of: LossOfPrediction, row: Scalars) -> Scalar | None:
    """Return the loss, or None if its ball does not tell whether it is 0."""
    loss = loss_of(row)
    if isinstance(loss, arb) and loss.contains(0) and not loss.is_zero():
        return None
    return loss


class ExactWalk(NodeWalk):
    """Exact values: fmpq where they are rational, else Real. No state is dropped."""

    def __init__(self, problem: Problem, origin: int, end: int):
        if origin:
            row = [p for p in true_row(problem.truth, problem.truth.start) if p]
            count_tuples = comb(origin + len(row) - 1, origin)
            each = _FROM_COUNTS * _visits(origin * max(p.height_bits() for p in row))
            self._limit.check(min(count_tuples, _MOST_COUNTED) * each, ROUNDED)
        super().__init__(problem, EXACT, origin, end, depth=None)
        self._irrational_terms = 0
        self._total_bits = 0  # a bound on the length of the total's denominator
        self._stored_bytes = 0
        self._denominator = fmpz(1)  # of the last step that was not 0

    @property
    def _limit(self) -> limits.Limit:
        return limits.EXACT_VISITS

    def _sum(self, first: int, last: int) -> Scalar:
        return _exact_sum(self.steps[first:last])

    def _expectation(self, masses: Scalars, losses: Scalars, goal: int) -> Scalar:
        terms = []
        # Each irrational loss with the masses that have it, so that it is multiplied only once.
        irrational: dict[int, tuple[Real, list[Scalar]]] = {}
        for mass, loss in zip(masses, losses, strict=True):
            if isinstance(loss, Real):
                _, its_masses = irrational.setdefault(id(loss), (loss, []))
                its_masses.append(mass)
            elif loss:
                terms.append(mass * loss)
        if self.origin:  # No earlier step has foretold its size.
            distinct = {id(loss): bits_of(loss) for loss in losses}
            check_fraction_bits(sum(distinct.values()) // _CANCELLATION, ROUNDED)
        step = _rational_sum(terms)
        self._check_denominator(step, goal)
        self._stored_bytes += (bits_of(step) + bits_of(masses[0]) * len(irrational)) // 8
        limits.STATE_BYTES.check(self._stored_bytes, ROUNDED)
        products = [loss * Real(_rational_sum(shares)) for loss, shares in irrational.values()]
        return _exact_sum([step, *products])

    def _check_denominator(self, step: fmpq, goal: int) -> None:
        """Refuse if the total would grow too long, should each step add as much as this one."""
        # The total's denominator grows by at most what this step's does not share with the last.
        denominator = step.denominator
        growth = (denominator // denominator.gcd(self._denominator)).bit_length() - 1
        self._total_bits += growth
        if step:
            self._denominator = denominator
        check_fraction_bits(self._total_bits + growth * (goal - len(self.steps) - 1), ROUNDED)

    def _new_environment(self, states: States) -> Environment:
        environment = super()._new_environment(states)
        environment.loss_of = partial(self._metered, environment.loss_of)
        return environment

    def _metered(self, loss_of: LossOfPrediction, row: Scalars) -> Scalar | None:
        """Return the loss, and count it against the limit if it is irrational."""
        loss = loss_of(row)
        if isinstance(loss, Real):
            is_long = max(map(bits_of, row)) > _LONG_ROW_BITS
            self._irrational_terms += _LONG_TERM_WEIGHT if is_long else 1
            limits.EXACT_TERMS.check(self._irrational_terms, ROUNDED)
        return loss

    def _cost(self, masses: Scalars) -> float:
        return len(masses) * _visits(bits_of(masses[0]) // 2)

    def _advice(self) -> str:
        return ROUNDED


def _visits(bits: int) -> float:
    """Estimate the cost of a state whose exact mass has this many bits."""
    size = 1 + bits / _GCD_BITS
    return size * sqrt(size)


def _rational_sum(terms: Scalars) -> fmpq:
    whole: fmpq = fold(add, [fmpq(0), *terms])  # type: ignore[assignment]
    return whole


def _exact_sum(terms: Scalars) -> Scalar:
    rational = _rational_sum([term for term in terms if not isinstance(term, Real)])
    reals = [term for term in terms if isinstance(term, Real)]
    return total([rational, *reals]) if reals else rational
