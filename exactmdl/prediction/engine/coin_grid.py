"""The loss of Bayes, dynamic and hybrid MDL on coins, over the grid of counts, in arrays of balls.

After n tosses with k ones, a coin's mass w (1 − θ)ⁿ⁻ᵏ θᵏ and the truth's C(n, k) (1 − p)ⁿ⁻ᵏ pᵏ are
products of entries of a few tables. Bayes and dynamic MDL are continuous in the masses, so no tie
needs deciding, and hybrid MDL takes its selections from boundary.py. `filters` bounds every
rounding, to about 100 bits, and the general method takes over past that. It is
`definitions.expected_loss`, and test_a_shortcut_agrees_with_the_general_engine checks that.
"""

import math
from functools import partial
from operator import add
from typing import cast

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from exactmdl.exact import limits, to_fmpq
from exactmdl.exact.precision import FIRST_PRECISION
from exactmdl.filters.balls import Ball, maximum
from exactmdl.filters.scaled import (
    ZERO_EXPONENT,
    Products,
    Scaled,
    powers,
    running_products,
    shifted,
)
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.boundary import all_thresholds
from exactmdl.prediction.engine.counts import give_or_take
from exactmdl.prediction.engine.layers.arithmetic import IN_DOUBLES
from exactmdl.prediction.engine.problem import Problem, iid_members, longest_number_bits, true_row
from exactmdl.prediction.engine.series import Horizon, LossSeries
from exactmdl.prediction.losses import Scalar
from exactmdl.prediction.rules import from_joints

# The counts that are left out add about 1/this to the whole sum, far below a double's 53 bits.
_NEGLIGIBLE = 2**76
# The grid is computed in blocks of at most this shape, so that their arrays stay in the cache.
_ROWS = 64
_COLUMNS = 180
# These bound the memory: the cells of a block times the coins, and the tosses times the coins.
_MOST_BLOCK_ENTRIES = 10**7
_MOST_TABLE_ENTRIES = 2 * 10**6
# These two estimate the work, and decide only whether the grid is used.
_CELLS_A_VISIT = 300  # for one coin
_OVERHEAD_COINS = 8  # A cell's true mass and its loss cost about as much as this many more coins.
# The bits that a toss can add to an exponent through n!, as no horizon passes 2^20.
_FACTORIAL_BITS = 20


def _depth(problem: Problem, size: int) -> int:
    """Return the d for which each step may leave out counts whose mass is below 2e^−d."""
    assert problem.ceiling is not None
    return math.ceil(math.log(_NEGLIGIBLE * math.ceil(size * problem.ceiling + 1)))


def _reach(n: int, p: fmpq, depth: int) -> int:
    """Return how far from np those counts begin, by Hoeffding's inequality or by Bernstein's."""
    third = fmpq(depth, 3)
    bernstein = int(third) + math.isqrt(int(third**2 + 2 * depth * n * p * (1 - p))) + 2
    hoeffding = math.isqrt(depth * n // 2) + 1
    return min(hoeffding, bernstein)


def _divided_up(a: int, b: int) -> int:
    """Return ⌈a/b⌉."""
    return -(-a // b)


class CoinGrid:
    """The losses of up to `size` tosses, from tables of powers and factorials."""

    def __init__(self, problem: Problem, size: int):
        assert isinstance(problem.predictor, ClassPredictor) and problem.ceiling is not None
        self.size = size
        self._predictor = problem.predictor
        self._truth = true_row(problem.truth, problem.truth.start)
        self._loss_of = partial(IN_DOUBLES.losses, problem.loss, self._truth)
        self._depth = _depth(problem, size)
        self._far = give_or_take(2 * arb(-self._depth).exp() * to_fmpq(problem.ceiling))
        members = iid_members(problem)
        self._band = min(_MOST_BLOCK_ENTRIES // (len(members) * _COLUMNS) + 1, _ROWS)
        # Blocks of one width overshoot by less than their number.
        count = size + size // _COLUMNS + 2
        if self._predictor.rule == "hybrid":  # It drops the weights, and needs the coins by rank.
            biases, self._thresholds = all_thresholds(problem, count)
            members = [(fmpq(1), [1 - bias, bias]) for bias in biases]
        weights = [w for w, _ in members]
        ones = [fmpq(1)] * len(members)
        self._masses = Products(
            powers(weights, [row[0] for _, row in members], size + 1),
            powers(ones, [row[1] for _, row in members], count),
        )
        tosses = Ball.of(np.arange(1, count))
        self._factorials = running_products(tosses)
        inverses = running_products(Ball.of(1) / tosses)
        true = powers([fmpq(1)] * 2, self._truth, count)
        self._true_zeros, self._true_ones = (inverses.times(true.at(a)) for a in (0, 1))  # pᵏ/k!

    def steps(self, start: int) -> list[arb]:
        """The losses after start, start + 1, … tosses: as many as make one band of the grid."""
        stop = min(start + self._band, self.size)
        p = self._truth[1]
        reach = _reach(stop, p, self._depth)
        low = max(int(start * p) - reach, 0)
        high = min(int(stop * p) + 2 + reach, stop)
        n = np.arange(start, stop + 1)[:, None]
        factorials = self._factorials.at(np.s_[start:stop])
        blocks = _divided_up(high - low, _COLUMNS)
        width = _divided_up(high - low, blocks)
        cells = Ball(0.0)
        for first in range(low, high, width):
            k = np.arange(first, first + width + 1)
            zeros = n[:-1] - k[:-1]
            mass = self._true_zeros.at(np.maximum(zeros, 0)).times(self._true_ones.at(k[:-1]))
            shift = np.where(zeros < 0, ZERO_EXPONENT, mass.exponent + factorials.exponent[:, None])
            cells += shifted(mass.ball, shift) * self._losses(n, k)
        transposed = Ball(*(part.T.copy() for part in cells))  # `sum` goes along the first axis.
        sums = transposed.sum() * factorials.ball
        return [step + self._far for step in sums.to_arbs()]

    def _losses(self, n: NDArray[np.int64], k: NDArray[np.int64]) -> Ball:
        """Return the losses in a row for each n and a column for each k, but the last of each."""
        method = self._likelihood if self._predictor.rule == "hybrid" else self._joint
        joint = method(np.maximum(n - k, 0), k)
        here = joint.at(np.s_[:-1, :-1])
        after_zero = joint.at(np.s_[1:, :-1])
        after_one = joint.at(np.s_[1:, 1:])
        balls = [shifted(x.ball, x.exponent - here.exponent) for x in (after_zero, after_one)]
        return cast(Ball, self._loss_of(from_joints(self._predictor.formula, here.ball, balls)))

    def _likelihood(self, zeros: NDArray[np.int64], ones: NDArray[np.int64]) -> Scaled:
        """νˣ(x) at these counts."""
        ranks = (self._thresholds[:, zeros + ones] <= ones).sum(axis=0)
        return self._masses.left.at((ranks, zeros)).times(self._masses.right.at((ranks, ones)))

    def _joint(self, zeros: NDArray[np.int64], ones: NDArray[np.int64]) -> Scaled:
        """ξ or ρ at these counts."""
        return self._masses.joined(add if self._predictor.rule == "bayes" else maximum, zeros, ones)


class GridSeries(LossSeries):
    """The series whose balls at the first precision come from a `CoinGrid`."""

    def __init__(self, problem: Problem, horizon: Horizon):
        super().__init__(problem, horizon)
        self._grid: CoinGrid | None = None
        self._sums = [(arb(0), arb(0))]  # each step, and the total up to it

    def _reaches(self, last: int) -> bool:
        """Whether work and memory are within bounds, and no exponent comes near that of 0."""
        coins = len(iid_members(self.problem))
        _, p = true_row(self.problem.truth, self.problem.truth.start)
        reach = _reach(last, p, _depth(self.problem, last))
        # A row is 2 · reach wide at the end, and ⅔ of that on average, as the reach grows as √n.
        cells = last * min(last / 2, 4 * reach / 3)
        work = cells * (coins + _OVERHEAD_COINS) / _CELLS_A_VISIT
        bits = 2 * (2 * last + _COLUMNS) * (longest_number_bits(self.problem) + _FACTORIAL_BITS)
        fits_memory = coins * last <= _MOST_TABLE_ENTRIES
        return work <= limits.VISITS.most and fits_memory and bits < -ZERO_EXPONENT

    def head(self, first: int, last: int, precision: int) -> Scalar:
        grows = self._grid is None or self._grid.size < last
        if precision > FIRST_PRECISION or (grows and not self._reaches(last)):
            return super().head(first, last, precision)
        if self._grid is None or grows:
            self._grid = CoinGrid(self.problem, min(2 * last, self.end(precision)))
        while len(self._sums) <= last:
            with np.errstate(all="ignore"):  # What fails has an infinite radius.
                for step in self._grid.steps(len(self._sums) - 1):
                    self._sums.append((step, self._sums[-1][1] + step))
        if not first:
            return self._sums[last][1]
        return sum([step for step, _ in self._sums[first + 1 : last + 1]], arb(0))
