"""The class of all Bernoulli models with a rational parameter."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import groupby
from math import gcd, isqrt
from operator import itemgetter

from flint import fmpq, fmpz

from exactmdl.exact import check_fraction_bits, limits, read_choice, read_integer, to_fmpq
from exactmdl.models import Bernoulli, Model, Symbol
from exactmdl.models.histories import Encoded
from exactmdl.models.immutable import is_unchanged
from exactmdl.prediction.classes.countable import DEFAULT_BUDGET, CountableClass
from exactmdl.prediction.classes.enumeration import stages
from exactmdl.prediction.classes.finite import ModelClass
from exactmdl.prediction.rules import TIE_RULES

_LOG2_OF_3 = 1.6  # rounded up

# The sizes of the caches change only speed and memory.
_CACHED_MODELS = 1024  # Neighbouring histories share most of their candidates.
_CACHED_COUNTS = 1 << 16  # `_count` asks for the same quotients again and again.
_CACHED_DENOMINATORS = 4  # Members are read in order, and each list may be long.


class RationalBernoulli(CountableClass):
    """Bernoulli(p/q) for every fraction in [0, 1], in the order 0, 1, 1/2, 1/3, 2/3, 1/4, ...

    If q has b bits in lowest terms, the weight is 2^−(3b − 1): a prefix code gives q in Elias's
    gamma code, and then p in b bits. Selection and the MDL rules need no budget.

    >>> coins = RationalBernoulli()
    >>> coins.select("0001" * 250), coins.select("0" * 999 + "1")
    (Bernoulli(1/4), Bernoulli(1/255))
    >>> coins.member(3)
    (Bernoulli(1/3), Fraction(1, 32))
    """

    _selects_directly = True

    def __init__(self, *, budget: int = DEFAULT_BUDGET, tie: str = "weight"):
        super().__init__(_member, _tail, budget=budget, tie=read_choice(tie, TIE_RULES, "tie"))

    def _candidates(
        self, history: Encoded, *, ahead: bool = False, allow_zero: bool = False
    ) -> tuple[ModelClass, Callable[[int], int]]:
        # The likelihood falls strictly on both sides of the frequency. So among the parameters
        # of one weight, only the nearest on each side can win. Past the frequency's own weight,
        # the largest weight in the tail times the maximum likelihood is less than its score.
        ones, n = history.counts()[1], len(history)
        frequencies = [Fraction(ones, n) if n else Fraction(1, 2)]
        if ahead:
            frequencies += [Fraction(ones + a, n + 1) for a in self.alphabet]
        nearest: set[tuple[int, int]] = set()
        for frequency in frequencies:
            for bits in range(1, frequency.denominator.bit_length() + 1):
                nearest.update(_neighbours(frequency, (1 << bits) - 1))
        candidates = sorted(nearest)
        models, weights = zip(*[_weighted(*pair) for pair in candidates], strict=True)
        return ModelClass(models, weights, tie=self.tie), lambda i: _index(*candidates[i])

    def _weight_of(self, model: Model) -> Fraction:
        theta = model.checked_row(model.start)[-1]
        return _weight(theta.denominator) if model == Bernoulli(theta) else Fraction(0)

    def _sums(self, history: Encoded, members: int) -> Iterator[tuple[list[fmpq], list[fmpq]]]:
        ones, n = history.counts()[1], len(history)
        zeros = n - ones
        with_zero = with_one = fmpq(0)  # Σ w ν(x0) and Σ w ν(x1) over the members so far
        for new in stages(members, self.budget):
            last, _ = _parameter(new.stop)
            # The denominator is a power of lcm(1, ..., last), which is below 3^last.
            check_fraction_bits(_LOG2_OF_3 * last * (n + 1), "Fewer members still work.")
            for q, group in groupby(map(_parameter, new), itemgetter(0)):
                terms = [(p, fmpz(p) ** ones * fmpz(q - p) ** zeros) for _, p in group]
                unit = to_fmpq(_weight(q)) / fmpz(q) ** (n + 1)
                with_zero += unit * sum([(q - p) * term for p, term in terms])
                with_one += unit * sum([p * term for p, term in terms])
            heads = [with_zero + with_one, with_zero, with_one]
            counts = (zeros, ones), (zeros + 1, ones), (zeros, ones + 1)
            yield heads, [_rest(new.stop, *pair) for pair in counts]

    def _summary(self, history: tuple[Symbol, ...]) -> tuple[Symbol, ...]:
        return tuple(sorted(history)) if is_unchanged(self) else history

    def __repr__(self) -> str:
        tie = "" if self.tie == "weight" else f", tie={self.tie!r}"
        return f"RationalBernoulli(budget={self.budget}{tie})"


def _weight(q: int) -> Fraction:
    """Return 2^−(3b − 1), the weight of a parameter whose denominator q has b bits."""
    return Fraction(2, 8 ** q.bit_length())


@lru_cache(maxsize=_CACHED_MODELS)
def _weighted(q: int, p: int) -> tuple[Bernoulli, Fraction]:
    return Bernoulli(Fraction(p, q)), _weight(q)


def _member(i: int) -> tuple[Bernoulli, Fraction]:
    return _weighted(*_parameter(i))


def _tail(k: int) -> Fraction:
    """Bound the weight of the members from k on by Σ q w(q), from member k's denominator on.

    That holds because a denominator q > 1 has fewer than q numerators.
    """
    q, _ = _parameter(k)
    if q == 1:
        return Fraction(1)
    top = 1 << q.bit_length()  # the first denominator with more bits
    # The denominators of b bits add less than ¾ · 2^−b, so those from `top` on less than ¾/top.
    return _weight(q) * sum(range(q, top)) + Fraction(3, 4 * top)


def _rest(k: int, zeros: int, ones: int) -> fmpq:
    """Bound Σ w ν(x) over the members from k on, for an x with these counts."""
    n = zeros + ones
    q, _ = _parameter(k)
    top = 1 << q.bit_length()
    tail = to_fmpq(_tail(k))
    # The maximum and the integral of the likelihood f over [0, 1].
    peak = fmpq(fmpz(zeros) ** zeros * fmpz(ones) ** ones, fmpz(n) ** n)
    area = fmpq(1, (n + 1) * fmpz.bin_uiui(n, ones))
    # A function with one peak has Σ f(p/q) ≤ q ∫ f + max f, summed over p = 0, ..., q.
    one_each = to_fmpq(_weight(q) * (top - q) + Fraction(1, 3 * top**2))  # Σ w(q), from q on
    return min(tail * peak, tail * area + one_each * peak)


def _neighbours(target: Fraction, most: int) -> list[tuple[int, int]]:
    """Return (q, p) for the nearest fraction on each side of the target with q ≤ most."""
    p, q = target.limit_denominator(most).as_integer_ratio()
    if target.denominator <= most:
        return [(q, p)]
    # Neighbours p/q and r/s in a Farey sequence have q r − p s = ±1, with s as large as may be.
    side = 1 if p * target.denominator < q * target.numerator else -1
    s = most - (most + side * pow(p, -1, q)) % q
    return [(q, p), (s, (side + p * s) // q)]


@lru_cache(maxsize=_CACHED_COUNTS)
def _count(q: int) -> int:
    """How many fractions in (0, 1] have a denominator of at most q in lowest terms."""
    count = q * (q + 1) // 2  # all pairs with 1 ≤ numerator ≤ denominator ≤ q
    divisor = 2
    while divisor <= q:  # Take off the pairs with each common divisor, equal quotients together.
        following = q // (q // divisor) + 1
        count -= (following - divisor) * _count(q // divisor)
        divisor = following
    return count


@lru_cache(maxsize=_CACHED_DENOMINATORS)
def _numerators(q: int) -> list[int]:
    return [p for p in range(1, q + 1) if gcd(p, q) == 1]


def _index(q: int, p: int) -> int:
    """Return the index of the member Bernoulli(p/q)."""
    return _count(q - 1) + sum(1 for r in range(1, p + 1) if gcd(r, q) == 1)


def _parameter(i: int) -> tuple[int, int]:
    """Return (q, p) for the member with this index, which is Bernoulli(p/q)."""
    i = read_integer(i, "i")
    if i == 0:
        return 1, 0
    limits.MEMBER_INDEX.check(i)
    # `_count(q)` is about 3q²/π², which exceeds q²/4, so q is at most about 2√i.
    q = bisect_left(range(2 * isqrt(i) + 3), i, key=_count)
    return q, _numerators(q)[i - _count(q - 1) - 1]
