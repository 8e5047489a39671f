"""The losses of a Dirichlet rule under an i.i.d. truth, one symbol at a time.

After n symbols the rule gives a the chance (N + αₐ)/(n + A), where A = Σα and the count N of a is
binomial. Each named loss is a sum over the symbols, so no step needs the joint law of the counts.
It computes `definitions.expectations` of `definitions.distance`, and
test_a_dirichlet_rule_splits_by_symbol compares it with them.
"""

from collections import Counter
from functools import lru_cache, partial
from math import ceil, log2, sqrt
from operator import add, mul

from flint import arb, arb_series, fmpq

from exactmdl.exact import Real, fold, limits, to_fmpq, to_fraction, total
from exactmdl.exact.caching import cached_property
from exactmdl.exact.precision import map_series
from exactmdl.models import Bernoulli, Dirichlet
from exactmdl.prediction.engine.counts import binomial_mean, give_or_take, x_log_x
from exactmdl.prediction.engine.passes import ROUNDED
from exactmdl.prediction.engine.problem import Problem, true_row
from exactmdl.prediction.engine.series import Horizon, LossSeries
from exactmdl.prediction.losses import LOSSES, Field, FormulaLoss, Scalar, Scalars

# From np = this times the precision, each two terms of Taylor's series gain at least 3 bits.
_TAYLOR_FROM = 16
# The other constants estimate the work, and decide only when it is refused.
_VISITS_A_STATE = 3  # of a binary rule
_LIVE_DEVIATIONS = 12  # A walk keeps about this many standard deviations of a count, on average.
_TERMS_A_BIT = 10  # A symbol's mean takes about this many terms for each bit of precision.
_BITS_A_VISIT = 8  # Each so many bits of A make an exact step of square loss one visit longer.


class DirichletSeries(LossSeries):
    """The series of a named loss. KL and square loss have closed forms, and the others walk."""

    def __init__(self, problem: Problem, horizon: Horizon):
        assert isinstance(problem.predictor, Dirichlet)
        alphas = list(map(to_fmpq, problem.predictor.alpha))
        row = true_row(problem.truth, problem.truth.start)
        self._symbols = Counter(zip(row, alphas, strict=True))  # how many have each (p, α)
        self._whole = sum(alphas, fmpq(0))
        # The symbols' order changes no loss.
        key = frozenset(self._symbols.items()), problem.loss
        super().__init__(problem._replace(key=key), horizon)
        self._redundancy = lru_cache(2)(self._compute_redundancy)

    def head(self, first: int, last: int, precision: int) -> Scalar:
        if self.problem.loss == LOSSES["kl"]:
            return -self._redundancy(first, precision) + self._redundancy(last, precision)
        if self.problem.loss == LOSSES["square"]:
            return self._square(first, last)
        if self._symbols.total() <= 2:
            return super().head(first, last, precision)
        live = sum(1 + _LIVE_DEVIATIONS * sqrt(last * float(p * (1 - p))) for p, _ in self._symbols)
        limits.VISITS.check(_VISITS_A_STATE * last * live, "Try a shorter horizon.")
        return sum([part.head(first, last, precision) * times for times, part in self._parts])

    def exact(self, first: int, last: Horizon) -> Scalar:
        if self.problem.loss == LOSSES["square"]:
            variance, bias = self._moments
            steps = (
                (n * variance + bias) / (n + self._whole) ** 2 for n in range(first, int(last))
            )
            visits_each = 1 + self._whole.height_bits() / _BITS_A_VISIT
            limits.EXACT_VISITS.check((last - first) * visits_each, ROUNDED)
            return fold(add, steps)
        if self._symbols.total() <= 2:
            return super().exact(first, last)
        live = sum(last / 2 if 0 < p < 1 else 1 for p, _ in self._symbols)
        limits.EXACT_VISITS.check(last * live, ROUNDED)
        values = [(times, part.exact(first, last)) for times, part in self._parts]
        return total(times * Real(value) for times, value in values)

    def _compute_redundancy(self, n: int, precision: int) -> arb:
        """n steps of KL loss: E ln μ(x) + ln Γ(A + n)/Γ(A) − Σ E ln Γ(α + N)/Γ(α)."""
        terms = min(n, _TERMS_A_BIT * precision)
        limits.VISITS.check(len(self._symbols) * terms, "Try fewer symbols.")
        if not n:
            return arb(0)
        value = _log_gamma(self._whole, n) - _log_gamma(self._whole, 0)
        for (p, alpha), times in self._symbols.items():
            value += times * (n * x_log_x(p) - _mean_log_rising(alpha, n, p, precision))
        return value

    @cached_property
    def _moments(self) -> tuple[fmpq, fmpq]:
        """V and B, where the step after n symbols has the square loss (nV + B)/(n + A)²."""
        symbols, whole = self._symbols.items(), self._whole
        variance = sum((times * p * (1 - p) for (p, _), times in symbols), fmpq(0))
        bias = sum((times * (a - whole * p) ** 2 for (p, a), times in symbols), fmpq(0))
        return variance, bias

    def _square(self, first: int, last: int) -> arb:
        """Sum the square loss of these steps by the digamma and Hurwitz zeta functions."""
        variance, bias = self._moments
        start, stop = arb(self._whole + first), arb(self._whole + last)
        harmonic = stop.digamma() - start.digamma()  # Σ 1/(n + A)
        squares = arb(2).zeta(start) - arb(2).zeta(stop)  # Σ 1/(n + A)²
        return harmonic * variance + squares * (bias - variance * self._whole)

    @cached_property
    def _parts(self) -> list[tuple[int, LossSeries]]:
        """For each kind of symbol, the binary problem of that symbol against all the others."""
        loss = self.problem.loss
        assert isinstance(loss, FormulaLoss)
        one_term = FormulaLoss(partial(_last_term, loss), loss.most)
        parts = []
        for (p, alpha), times in self._symbols.items():
            rule = Dirichlet([to_fraction(self._whole - alpha), to_fraction(alpha)], 2)
            part = self.problem._replace(truth=Bernoulli(to_fraction(p)), predictor=rule)
            parts.append((times, LossSeries(part._replace(loss=one_term), self.horizon)))
        return parts


def _mean_log_rising(alpha: fmpq, n: int, p: fmpq, precision: int) -> arb:
    """E ln Γ(α + N) − ln Γ(α), for the binomial count N.

    If np is large, Taylor's series at np needs only N's central moments. For an even K and
    N ≥ np/2, its terms from the K-th on add at most ζ(K, α + np/2) (N − np)^K. A smaller N has a
    chance below e^(−np/8), by Chernoff's bound.
    """
    at_zero = _log_gamma(alpha, 0)
    mean = n * p
    most = abs(at_zero) + n * (abs(arb(alpha).log()) + abs(arb(alpha + n).log()))  # ≥ |ln Γ|
    if mean < _TAYLOR_FROM * precision:
        return binomial_mean(n, p, partial(_log_gamma, alpha), most, precision) - at_zero
    K = 2 * ceil(precision / log2(float(mean) / (2 * precision)))
    terms = map_series(arb_series.lgamma, [arb(alpha + mean), 1], K)
    generating = map_series(partial(_central_generating_function, n, arb(p)), [0, 1], K + 1)
    *moments, last_moment = (c * arb.fac_ui(j) for j, c in enumerate(generating))
    polynomial = sum([abs(c) * mean**j for j, c in enumerate(terms)], arb(0))
    rest = arb(K).zeta(arb(alpha + mean / 2)) * last_moment
    rest += arb(-mean / 8).exp() * (most + polynomial)
    return sum(map(mul, terms, moments), give_or_take(rest)) - at_zero


def _central_generating_function(n: int, p: arb, t: arb_series) -> arb_series:
    """E e^(t(N − np))."""
    return (n * ((1 - p + p * t.exp()).log() - p * t)).exp()


def _log_gamma(alpha: fmpq, n: int) -> arb:
    return arb(alpha + n).lgamma()


def _last_term(loss: FormulaLoss, field: Field, p: Scalars, q: Scalars) -> Scalar | None:
    return loss.formula(field, p[1:], q[1:])
