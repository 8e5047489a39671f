"""The recursion of context-tree weighting, in exact rationals and in balls alike."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, reduce
from math import prod
from operator import mul
from typing import Generic, TypeVar

from flint import arb, fmpq

from exactmdl.codes import formulas
from exactmdl.exact import check_fraction_bits, product, to_fmpq

N = TypeVar("N", fmpq, arb)


class Weighting(Generic[N]):
    """Pₑ and P_w of one context, as `ContextTree` defines them, for k = `size` symbols.

    `one` sets the kind of number. Some results are kept, so in balls an instance may be used only
    while the precision does not rise.
    """

    def __init__(self, size: int, weight: Fraction, alpha: Fraction, one: N):
        self.size = size
        self.weight, self.alpha = to_fmpq(weight), to_fmpq(alpha)
        self.one: N = one
        self._ratio = alpha.as_integer_ratio()
        self._shares: dict[int, tuple[N, N]] = {}

    def times_rule(self, value: N, count: int, seen: int, symbols: int = 1) -> N:
        """Return value · (nₐ + α)/(n + kα), where nₐ = `count` and n = `seen`.

        That is how one more symbol a changes Pₑ. If `count` is the total of several `symbols`, the
        result is the sum over them.
        """
        p, q = self._ratio  # A long ball meets two short integers in linear time.
        return value * (count * q + symbols * p) / (seen * q + self.size * p)

    def estimator(self) -> Callable[[tuple[int, ...]], N]:
        """Return a cached function that gives Pₑ from a context's nonzero counts."""
        rising = cache(self._rising)

        @cache
        def estimate(counts: tuple[int, ...]) -> N:
            # Priors are in units of α, and the symbols that never occurred count as one.
            priors = [1] * len(counts) + [self.size - len(counts)]
            value = self.one
            for sign, _, lengths, starts in formulas.dirichlet([*counts, 0], priors).terms:
                factor = prod(map(rising, starts, lengths), start=self.one)
                value = value / factor if sign > 0 else value * factor  # The terms are of −ln Pₑ.
            return value

        return estimate

    def _rising(self, multiple: int, n: int) -> N:
        """The rising factorial (a)ₙ, for this multiple a of α."""
        start = multiple * self.alpha
        if isinstance(self.one, arb):
            return arb(start).rising(n)
        p, q = int(start.p), int(start.q)
        check_fraction_bits(n * (p + n * q).bit_length())
        return fmpq(product(range(p, p + n * q, q)), start.q**n)

    def weighted(self, estimate: N, children: Sequence[N], chain: int = 1) -> N:
        """P_w = weight · Pₑ + (1 − weight) Π P_w(child), or Pₑ at the full depth.

        A `chain` of contexts in a row, each the only child of the last, share their Pₑ. So their
        weights add up, and only (1 − weight)^chain is left for the children of the last.
        """
        if not children:
            return estimate
        if isinstance(estimate, fmpq):
            check_fraction_bits(sum([child.height_bits() for child in children]))
        if chain not in self._shares:
            split = (1 - self.weight) ** chain
            self._shares[chain] = self.one * (1 - split), self.one * split
        own, passed_on = self._shares[chain]
        return estimate * own + reduce(mul, children) * passed_on
