"""The loss of Bayes, dynamic and hybrid MDL on coins, over the grid of counts, in arrays of balls.

After n tosses with k ones, a coin's mass w (1 − θ)ⁿ⁻ᵏ θᵏ and the truth's C(n, k) (1 − p)ⁿ⁻ᵏ pᵏ are
products of entries of a few tables. Bayes and dynamic MDL are continuous in the masses, so no tie
needs deciding, and hybrid MDL takes its selections from boundary.py. `arrays.balls` bounds every
rounding, to about 100 bits, and the general method takes over past that. It is
`definitions.expected_loss`, and test_a_shortcut_agrees_with_the_general_engine holds it to that.
"""

import math
from collections.abc import Iterable
from functools import reduce
from operator import add
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from exactmdl.arrays.balls import Ball, table
from exactmdl.arrays.logarithms import log
from exactmdl.exact import to_fmpq
from exactmdl.exact.precision import FIRST_PRECISION
from exactmdl.exact.refinement import magnitude
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.boundary import all_thresholds
from exactmdl.prediction.engine.counts import give_or_take
from exactmdl.prediction.engine.problem import Problem, iid_members, true_row, widest
from exactmdl.prediction.engine.series import Horizon, Series
from exactmdl.prediction.losses import Field, Scalar
from exactmdl.prediction.rules import from_joints

_NEGLIGIBLE = 2**76  # The counts that are left out add about 1/this to the whole sum.
_BEHIND = 96  # bits
_ROWS, _COLUMNS = 64, 180  # of a block, so that its arrays stay in the cache
_ENTRIES = 10**7  # cells times coins, likewise for the memory
_TABLE = 2 * 10**6  # tosses times coins, likewise
_CELLS_A_VISIT = 100  # for one coin
_ZERO = -(2**29)  # the exponent of 0. Sums of three fit 32 bits.


class Scaled(NamedTuple):
    """Numbers ball · 2^exponent, with balls below 1. Their range is past that of doubles."""

    ball: Ball
    exponent: NDArray[np.int32]

    @staticmethod
    def of(values: Iterable[arb]) -> "Scaled":
        pairs = [(x, _ZERO if x.is_zero() else magnitude(x)) for x in values]
        balls = table([x * arb((1, -exponent)) for x, exponent in pairs])
        return Scaled(balls, np.array([exponent for _, exponent in pairs], np.int32))

    def at(self, index: Any) -> "Scaled":
        return Scaled(self.ball[index], self.exponent[index])

    def times(self, other: "Scaled") -> "Scaled":
        return Scaled(self.ball * other.ball, self.exponent + other.exponent)

    def followed_by(self, other: "Scaled") -> "Scaled":
        """Both side by side, with the other's balls brought back between ½ and 1."""
        _, bits = np.frexp(other.ball.high)
        parts = zip(self.ball, _shifted(other.ball.normalized(), -bits), strict=True)
        exponent = np.maximum(other.exponent + bits, _ZERO)
        return Scaled(Ball(*map(np.hstack, parts)), np.hstack([self.exponent, exponent]))


def _shifted(ball: Ball, bits: NDArray[np.int32]) -> Ball:
    """ball · 2^bits, for |ball| < 2^100. Below 2^−400 it is only bounded, so nothing underflows."""
    factor = np.ldexp(1.0, np.maximum(bits, -400))
    return Ball(ball.high * factor, ball.low * factor, ball.radius * factor + 2.0**-300)


def _powers(firsts: list[fmpq], ratios: list[fmpq], count: int) -> Scaled:
    """first · ratioⁱ for i < count, in a row for each pair. Each round doubles the rows' length."""
    known = Scaled.of(map(arb, firsts)).at(np.s_[:, None])
    while (length := known.exponent.shape[1]) < count:
        jumps = Scaled.of(arb(ratio) ** length for ratio in ratios).at(np.s_[:, None])
        known = known.followed_by(known.at(np.s_[:, : count - length]).times(jumps))
    return known


def _running_products(factors: Ball) -> Scaled:
    """1, f₁, f₁f₂, … Each round doubles the run of factors that an entry holds."""
    count = len(factors.high)
    known = Scaled.of([arb(1)]).followed_by(Scaled(factors, np.zeros(count, np.int32)))
    for run in (2**i for i in range(count.bit_length())):
        longer = known.at(np.s_[run:]).times(known.at(np.s_[:-run]))
        known = known.at(np.s_[:run]).followed_by(longer)
    return known


def _larger(a: Ball, b: Ball) -> Ball:
    """max(a, b). If the midpoints mislead, the two differ by no more than the gap's radius."""
    gap = a - b
    larger = _where(gap.high + gap.low > 0, a, b)
    return Ball(larger.high, larger.low, larger.radius + gap.radius)


def _sqrt(x: Ball) -> Ball:
    """√x for an x ≥ 0 whose ball may reach 0, as where a coin of bias 0 or 1 leads."""
    return _where(x.size() < 2.0**-250, Ball(0.0, 0.0, 2.0**-124), x.sqrt())


def _where(condition: NDArray[np.bool_], a: Ball, b: Ball) -> Ball:
    return Ball(*(np.where(condition, x, y) for x, y in zip(a, b, strict=True)))


ARRAYS = Field(Ball.of, Ball.of, _sqrt, log)  # type: ignore[arg-type]


def _depth(problem: Problem, size: int) -> int:
    """Each step leaves out counts whose mass is below 2e^−depth."""
    assert problem.ceiling is not None
    return math.ceil(math.log(_NEGLIGIBLE * math.ceil(size * problem.ceiling + 1)))


def _reach(n: int, p: fmpq, depth: int) -> int:
    """How far from np those counts begin, by Hoeffding's inequality or by Bernstein's."""
    third = fmpq(depth, 3)
    bernstein = int(third) + math.isqrt(int(third**2 + 2 * depth * n * p * (1 - p))) + 2
    return min(math.isqrt(depth * n // 2) + 1, bernstein)


class Grid:
    """The tables for up to `size` tosses."""

    def __init__(self, problem: Problem, size: int):
        assert isinstance(problem.predictor, ClassPredictor) and problem.ceiling is not None
        np.empty(2**20)  # Once glibc has freed this, it reuses the blocks' pages: a third faster.
        self.size, self._predictor = size, problem.predictor
        self._truth = true_row(problem.truth, problem.truth.start)
        self._judge: Any = problem.loss.judge(self._truth, None, ARRAYS)
        self._depth = _depth(problem, size)
        self._far = give_or_take(2 * arb(-self._depth).exp() * to_fmpq(problem.ceiling))
        members = iid_members(problem)
        self._band = min(_ENTRIES // (len(members) * _COLUMNS) + 1, _ROWS)
        count = (
            size + size // _COLUMNS + 2
        )  # Blocks of one width overshoot by less than their number.
        if self._predictor.rule == "hybrid":  # It drops the weights, and needs the coins by rank.
            biases, self._thresholds = all_thresholds(problem, count)
            members = [(fmpq(1), [1 - bias, bias]) for bias in biases]
        weights, ones = [w for w, _ in members], [fmpq(1)] * len(members)
        self._zeros = _powers(weights, [row[0] for _, row in members], size + 1)
        self._ones = _powers(ones, [row[1] for _, row in members], count)
        tosses = Ball.of(np.arange(1, count))
        self._factorials = _running_products(tosses)
        inverses, powers = (
            _running_products(Ball.of(1) / tosses),
            _powers([fmpq(1)] * 2, self._truth, count),
        )
        self._true_zeros, self._true_ones = (inverses.times(powers.at(a)) for a in (0, 1))  # pᵏ/k!

    def steps(self, start: int) -> list[arb]:
        """The losses after start, start + 1, … tosses: as many as make one band of the grid."""
        stop, p = min(start + self._band, self.size), self._truth[1]
        reach = _reach(stop, p, self._depth)
        low, high = max(int(start * p) - reach, 0), min(int(stop * p) + 2 + reach, stop)
        n, factorials = np.arange(start, stop + 1)[:, None], self._factorials.at(np.s_[start:stop])
        blocks = -((low - high) // _COLUMNS)
        width = -((low - high) // blocks)
        cells = Ball(0.0)
        for first in range(low, high, width):
            k = np.arange(first, first + width + 1)
            zeros = n[:-1] - k[:-1]
            mass = self._true_zeros.at(np.maximum(zeros, 0)).times(self._true_ones.at(k[:-1]))
            shift = np.where(zeros < 0, _ZERO, mass.exponent + factorials.exponent[:, None])
            cells += _shifted(mass.ball, shift) * self._losses(n, k)
        sums = Ball(*(part.T.copy() for part in cells)).sum() * factorials.ball
        # Twice the radius covers its own roundings.
        rows = zip(*(part.tolist() for part in sums), strict=True)
        return [arb(high, 2 * radius) + low + self._far for high, low, radius in rows]

    def _losses(self, n: NDArray[np.int64], k: NDArray[np.int64]) -> Ball:
        """A row for each n and a column for each k, but for the last of each."""
        method = self._likelihood if self._predictor.rule == "hybrid" else self._joint
        joint = method(np.maximum(n - k, 0), k)
        here, after = joint.at(np.s_[:-1, :-1]), [np.s_[1:, :-1], np.s_[1:, 1:]]
        balls = [_shifted(x.ball, x.exponent - here.exponent) for x in map(joint.at, after)]
        q: Any = from_joints(self._predictor.formula, here.ball, balls)  # type: ignore[arg-type]
        losses: Ball = self._judge(q)
        return losses

    def _likelihood(self, zeros: NDArray[np.int64], ones: NDArray[np.int64]) -> Scaled:
        """νˣ(x) at these counts."""
        ranks = (self._thresholds[:, zeros + ones] <= ones).sum(axis=0)
        return self._zeros.at((ranks, zeros)).times(self._ones.at((ranks, ones)))

    def _joint(self, zeros: NDArray[np.int64], ones: NDArray[np.int64]) -> Scaled:
        """ξ or ρ at these counts."""
        exponents = self._zeros.exponent.take(zeros, axis=1) + self._ones.exponent[:, None, ones]
        top = exponents.max(axis=0)
        exponents -= top
        # The coins that stay far behind the leader join the radius.
        (near,) = np.nonzero(exponents.max(axis=(1, 2)) > -_BEHIND)
        masses = (
            _shifted(
                _row(self._zeros.ball, j, zeros) * _row(self._ones.ball, j, ones), exponents[j]
            )
            for j in near.tolist()
        )
        joint = reduce(add if self._predictor.rule == "bayes" else _larger, masses)
        joint.radius += len(exponents) * 2.0 ** (1 - _BEHIND)
        return Scaled(joint, top)


def _row(table: Ball, j: int, places: NDArray[np.int64]) -> Ball:
    return Ball(table.high[j].take(places), table.low[j].take(places), table.radius[j].take(places))


class GridSeries(Series):
    def __init__(self, problem: Problem, horizon: Horizon):
        super().__init__(problem, horizon)
        self._grid: Grid | None = None
        self._sums = [(arb(0), arb(0))]  # each step, and the total up to it

    def _reaches(self, last: int) -> bool:
        """Whether work and memory are within bounds, and no exponent comes near that of 0."""
        coins = len(iid_members(self.problem))
        _, p = true_row(self.problem.truth, self.problem.truth.start)
        cells = last * min(last / 2, 4 * _reach(last, p, _depth(self.problem, last)) / 3)
        work = cells * (coins + 8) / _CELLS_A_VISIT
        bits = 2 * (2 * last + _COLUMNS) * (widest(self.problem) + 20)
        return bool(work <= self.problem.limit.most) and coins * last <= _TABLE and bits < -_ZERO

    def head(self, first: int, last: int, precision: int) -> Scalar:
        grows = self._grid is None or self._grid.size < last
        if precision > FIRST_PRECISION or (grows and not self._reaches(last)):
            return super().head(first, last, precision)
        if self._grid is None or grows:
            self._grid = Grid(self.problem, min(2 * last, self.end(precision)))
        while len(self._sums) <= last:
            with np.errstate(all="ignore"):  # What fails has an infinite radius.
                for step in self._grid.steps(len(self._sums) - 1):
                    self._sums.append((step, self._sums[-1][1] + step))
        if not first:
            return self._sums[last][1]
        return sum([step for step, _ in self._sums[first + 1 : last + 1]], arb(0))
