"""The distribution of the counts of n independent symbols, without its negligible ends."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from flint import arb, fmpq, fmpz

from exactmdl.exact import limits

CountTuple: TypeAlias = tuple[int, ...]

_BYTES_A_COUNT = 8  # A tuple holds one pointer for each.


def give_or_take(bound: arb) -> arb:
    """The ball of all numbers from −bound to bound."""
    return arb(0, bound.abs_upper())


def x_log_x(x: int | fmpq) -> arb:
    """x ln x, which is 0 at 0."""
    return arb(x).log() * x if x else arb(0)


def binomial_mass(n: int, k: int, p: fmpq) -> arb:
    """C(n, k) pᵏ (1 − p)ⁿ⁻ᵏ, which is 0 unless 0 ≤ k ≤ n."""
    if not 0 <= k <= n:
        return arb(0)
    ways = arb.fac_ui(n) / (arb.fac_ui(k) * arb.fac_ui(n - k))
    return ways * arb(p) ** k * arb(1 - p) ** (n - k)


def binomial(n: int, p: fmpq, floor: arb) -> tuple[dict[int, arb], arb]:
    """The mass of each possible count down to `floor`, and a bound on the rest together."""
    if p in (0, 1):
        return {n if p else 0: arb(1)}, arb(0)
    mode = int(((n + 1) * p).floor())
    ones, zeros = int(p.p), int(p.q - p.p)  # The odds p/(1 − p) are ones/zeros.
    masses = {mode: binomial_mass(n, mode, p)}
    rest = arb(0)
    # Away from the mode: each count, and its mass over the one before as top and bottom.
    upwards = ((k, (n - k + 1) * ones, k * zeros) for k in range(mode + 1, n + 1))
    downwards = ((k, (k + 1) * zeros, (n - k) * ones) for k in reversed(range(mode)))
    for side in upwards, downwards:
        mass = masses[mode]
        for k, top, bottom in side:
            mass = mass * top / bottom
            if mass < floor:
                rest += floor * n  # The masses fall from here on.
                break
            masses[k] = mass
    return masses, rest


def binomial_mean(n: int, p: fmpq, f: Callable[[int], arb], most: arb, precision: int) -> arb:
    """E f(N) for the binomial count N, where |f| ≤ most."""
    masses, rest = binomial(n, p, arb(2) ** -precision)
    return sum([f(k) * mass for k, mass in masses.items()], give_or_take(rest * most))


def multinomial(n: int, row: Sequence[fmpq], floor: arb) -> tuple[dict[CountTuple, arb], arb]:
    """`binomial` for any alphabet: each count in turn is binomial, given those before it."""
    masses: dict[CountTuple, arb] = {(): arb(1)}
    rest = arb(0)
    left = fmpq(1)  # the probability of this symbol and the later ones
    for p in row:
        conditional = p / left if p else p
        before, masses = masses, {}
        for counts, mass in before.items():
            shares, lost = binomial(n - sum(counts), conditional, floor / mass)
            masses.update({(*counts, k): mass * share for k, share in shares.items()})
            rest += mass * lost
            limits.STATES.check(len(masses), "Try a shorter horizon.")
            limits.STATE_BYTES.check(
                len(masses) * _BYTES_A_COUNT * len(row), "Try a shorter horizon."
            )
        left -= p
    return masses, rest


def exact_mass(counts: CountTuple, row: Sequence[fmpq]) -> fmpq:
    """The multinomial probability of the counts, as a fraction."""
    mass = fmpq(1)
    seen = 0
    for count, p in zip(counts, row, strict=True):
        seen += count
        mass *= fmpz.bin_uiui(seen, count) * p**count
    return mass
