"""The engine's three passes: in balls, in search of an exact 0, and in exact values."""

from functools import partial
from math import comb, sqrt
from operator import add, mul

from flint import arb, fmpq, fmpz

from exactmdl.exact import INFINITY, Real, check_fraction_bits, fold, limits, to_fmpq, total
from exactmdl.prediction.engine.counts import give_or_take
from exactmdl.prediction.engine.problem import Problem, true_row
from exactmdl.prediction.engine.trackers import BYTES_A_VISIT, bytes_of
from exactmdl.prediction.engine.walk import Environment, States, Walk, bits_of
from exactmdl.prediction.losses import BALLS, EXACT, Judge, Scalar, Scalars

# Of the 128 bits at which a double is first tried, what is left out may spoil this many.
UNUSED_BITS = 64
ROUNDED = "Rounded values still work."
# A row that balls could not judge is formed exactly, which takes as long as this many visits.
_DETOUR = 20
# To build an exact state from its counts takes as long as this many visits to it.
_FROM_COUNTS = 40


class BallWalk(Walk):
    """Enclosures at flint's current precision, which is `precision`.

    Under a bounded loss, unlikely states are dropped, and every later step is widened by their
    probability times the bound. The threshold falls as `depth`, in bits, rises.
    """

    def __init__(self, problem: Problem, origin: int, end: int, precision: int, depth: int):
        self._ceiling, threshold = arb(0), None
        if problem.ceiling is not None:
            self._ceiling = arb(to_fmpq(problem.ceiling))
            threshold = arb(2) ** (UNUSED_BITS - depth) / end**2
            threshold = threshold / self._ceiling if problem.ceiling > 1 else threshold
        super().__init__(problem, BALLS, origin, end, threshold)
        self._precision, self._totals, self._each = precision, [arb(0)], 0

    @property
    def _limit(self) -> limits.Limit:
        return limits.VISITS

    def _sum(self, first: int, last: int) -> Scalar:
        return sum(self.steps[first:last], arb(0)) if first else self._totals[last]

    def _expectation(self, masses: Scalars, losses: Scalars, goal: int) -> arb:
        step: arb = sum(map(mul, masses, losses), give_or_take(self.dropped * self._ceiling))
        self._totals.append(self._totals[-1] + step)
        return step

    def _cost(self, masses: Scalars) -> float:
        if self._layer and (not self._each or len(self.steps) % 64 == 1):  # A state can grow.
            states, group = next(iter(self._layer.items()))
            self._each = self._tracker.cost(next(iter(group))) + bytes_of(states) // BYTES_A_VISIT
        each = self._each * (1 + self._precision // 512)
        return len(masses) * each + self._detours * _DETOUR

    def _advice(self) -> str:
        time = self.origin + len(self.steps)
        return f"{self._live:,} are live at step {time:,}. Try a shorter horizon."


class ZeroWalk(BallWalk):
    """A step is 0 if no state has a loss, however unlikely it is, and else INFINITY."""

    def __init__(self, problem: Problem, origin: int, end: int, precision: int):
        super().__init__(problem._replace(ceiling=None), origin, end, precision, precision)

    def _new_environment(self, states: States) -> Environment:
        environment = super()._new_environment(states)
        environment.judge = partial(_clear_of_zero, environment.judge)
        return environment

    def _is_infinite(self, losses: Scalars) -> bool:
        return not all(loss is not INFINITY and loss == 0 for loss in losses)


def _clear_of_zero(judge: Judge, row: Scalars) -> Scalar | None:
    loss = judge(row)
    return None if isinstance(loss, arb) and loss.contains(0) and not loss.is_zero() else loss


class ExactWalk(Walk):
    """Exact values: fmpq where they are rational, else Real. No state is dropped."""

    def __init__(self, problem: Problem, origin: int, end: int):
        if origin:
            row = [p for p in true_row(problem.truth, problem.truth.start) if p]
            lists = comb(origin + len(row) - 1, origin)
            each = _FROM_COUNTS * _visits(origin * max(p.height_bits() for p in row))
            self._limit.check(min(lists, 2**62) * each, ROUNDED)
        super().__init__(problem, EXACT, origin, end)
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
        environment.judge = partial(self._metered, environment.judge)
        return environment

    def _metered(self, judge: Judge, row: Scalars) -> Scalar | None:
        loss = judge(row)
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
