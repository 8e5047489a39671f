"""The two passes that visit one node at a time: in balls, and in exact values."""

from functools import partial
from math import comb, sqrt
from operator import add, mul

from flint import arb, fmpq, fmpz

from exactmdl.exact import INFINITY, Real, check_fraction_bits, fold, limits, total
from exactmdl.prediction.engine.node_walk import Environment, NodeWalk, States, bits_of
from exactmdl.prediction.engine.problem import Problem, true_row
from exactmdl.prediction.engine.trackers import BYTES_A_VISIT, bytes_of
from exactmdl.prediction.engine.work_estimate import EXACT_ROW_VISITS, slowness
from exactmdl.prediction.losses import BALLS, EXACT, LossOfPrediction, Scalar, Scalars

ROUNDED = "Rounded values still work."
# To build an exact state from its counts takes as long as this many visits to it.
_FROM_COUNTS = 40


class BallWalk(NodeWalk):
    """Enclosures at flint's current precision, which is `precision`."""

    def __init__(self, problem: Problem, origin: int, end: int, precision: int, depth: int | None):
        super().__init__(problem, BALLS, origin, end, depth)
        self._precision, self._each = precision, 0

    def _expectation(self, masses: Scalars, losses: Scalars, goal: int) -> Scalar:
        return sum(map(mul, masses, losses), self._lost())

    def _cost(self, masses: Scalars) -> float:
        if self._layer and (not self._each or len(self.steps) % 64 == 1):  # A state can grow.
            states, group = next(iter(self._layer.items()))
            self._each = self._tracker.cost(next(iter(group))) + bytes_of(states) // BYTES_A_VISIT
        return (
            len(masses) * self._each * slowness(self._precision)
            + self._exact_rows * EXACT_ROW_VISITS
        )

    def _new_environment(self, states: States) -> Environment:
        environment = super()._new_environment(states)
        if self._problem.seeks_zero:
            environment.loss_of = partial(_clear_of_zero, environment.loss_of)
        return environment

    def _has_infinite(self, losses: Scalars) -> bool:
        if self._problem.seeks_zero:
            return not all(loss is not INFINITY and loss == 0 for loss in losses)
        return super()._has_infinite(losses)


def _clear_of_zero(loss_of: LossOfPrediction, row: Scalars) -> Scalar | None:
    loss = loss_of(row)
    return None if isinstance(loss, arb) and loss.contains(0) and not loss.is_zero() else loss


class ExactWalk(NodeWalk):
    """Exact values: fmpq where they are rational, else Real. No state is dropped."""

    def __init__(self, problem: Problem, origin: int, end: int):
        if origin:
            row = [p for p in true_row(problem.truth, problem.truth.start) if p]
            lists = comb(origin + len(row) - 1, origin)
            each = _FROM_COUNTS * _visits(origin * max(p.height_bits() for p in row))
            self._limit.check(min(lists, 2**62) * each, ROUNDED)
        super().__init__(problem, EXACT, origin, end, depth=None)
        self._irrational = self._bits = self._stored = 0
        self._denominator = fmpz(1)

    @property
    def _limit(self) -> limits.Limit:
        return limits.EXACT_VISITS

    def _sum(self, first: int, last: int) -> Scalar:
        return _exact_sum(self.steps[first:last])

    def _expectation(self, masses: Scalars, losses: Scalars, goal: int) -> Scalar:
        terms, shares = [], dict[int, tuple[Real, list[Scalar]]]()
        for mass, loss in zip(masses, losses, strict=True):
            if isinstance(loss, Real):
                shares.setdefault(id(loss), (loss, []))[1].append(mass)
            elif loss:
                terms.append(mass * loss)
        if self.origin:  # No earlier step has foretold its size. Much of it may cancel.
            distinct = {id(loss): bits_of(loss) for loss in losses}
            check_fraction_bits(sum(distinct.values()) // 8, ROUNDED)
        step = _rational_sum(terms)
        # The total's denominator grows by at most what this step's does not share with the last.
        denominator = step.denominator
        growth = (denominator // denominator.gcd(self._denominator)).bit_length() - 1
        self._bits += growth
        self._denominator = denominator if step else self._denominator
        check_fraction_bits(self._bits + growth * (goal - len(self.steps) - 1), ROUNDED)
        self._stored += (bits_of(step) + bits_of(masses[0]) * len(shares)) // 8
        limits.STATE_BYTES.check(self._stored, ROUNDED)
        return _exact_sum([step, *(loss * Real(_rational_sum(m)) for loss, m in shares.values())])

    def _new_environment(self, states: States) -> Environment:
        environment = super()._new_environment(states)
        environment.loss_of = partial(self._metered, environment.loss_of)
        return environment

    def _metered(self, loss_of: LossOfPrediction, row: Scalars) -> Scalar | None:
        loss = loss_of(row)
        if isinstance(loss, Real):  # The zero test is quadratic in the number of long integers.
            self._irrational += 100 if max(map(bits_of, row)) > 120 else 1
            limits.EXACT_TERMS.check(self._irrational, ROUNDED)
        return loss

    def _cost(self, masses: Scalars) -> float:
        return len(masses) * _visits(bits_of(masses[0]) // 2)

    def _advice(self) -> str:
        return ROUNDED


def _visits(bits: int) -> float:
    """The cost of a state whose mass is this long. Past 8,192 bits, gcds take most of the time."""
    size = 1 + bits / 8192
    return size * sqrt(size)


def _rational_sum(terms: Scalars) -> fmpq:
    whole: fmpq = fold(add, [fmpq(0), *terms])  # type: ignore[assignment]
    return whole


def _exact_sum(terms: Scalars) -> Scalar:
    rational = _rational_sum([term for term in terms if not isinstance(term, Real)])
    reals = [term for term in terms if isinstance(term, Real)]
    return total([rational, *reals]) if reals else rational
