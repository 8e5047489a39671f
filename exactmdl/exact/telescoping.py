"""Turn sums of ln Γ into logarithms of integers, building no more digits than the ratio has.

Gammas whose arguments differ by an integer form a class. Since Γ(x + 1) = x Γ(x), the ratio of any
two in a class is rational.
"""

import math
from bisect import insort

from flint import fmpq, fmpz

from exactmdl.exact.forms import (
    GAMMA,
    LOG_PI,
    Coefficient,
    Form,
    add_log,
    add_term,
)
from exactmdl.exact.rationals import product

# Every division of two gammas costs at least this many bits, so that the effort also bounds the
# number of divisions and the loop must end.
_LEAST_COST = 256
_GCD_COST = 4  # A rising product of fractions counts fourfold, for the gcd that must follow.
_WORD = 2**32  # bin_uiui takes machine words, which have 32 bits on Windows.


def telescope(form: Form, effort: int) -> Form:
    """Cancel the gammas of each class mod 1 against each other, building `effort` bits at most."""
    result: Form = {}
    classes: dict[tuple[int, int, int], dict[int, Coefficient]] = {}

    def collect(p: int, q: int, power: int, coefficient: Coefficient) -> None:
        members = classes.setdefault((p % q, q, power), {})
        members[p] = members.get(p, 0) + coefficient

    for (kind, argument, power), coefficient in form.items():
        if kind != GAMMA:
            add_term(result, (kind, argument, power), coefficient)
        elif argument[1] != 2:
            collect(argument[0], argument[1], power, coefficient)
        else:
            # Legendre: Γ(p/2) = 2^(1−p) √π Γ(p) / Γ((p+1)/2), so halves join the integers.
            p = argument[0]
            collect(p, 1, power, coefficient)
            collect((p + 1) // 2, 1, power, -coefficient)
            add_log(result, 2, coefficient * (1 - p), power)
            add_term(result, (LOG_PI, 1, power), fmpq(coefficient) / 2)
    for (_, q, power), members in classes.items():
        effort = _telescope_class(result, members, q, power, effort)
    return result


def _telescope_class(
    result: Form, members: dict[int, Coefficient], q: int, power: int, effort: int
) -> int:
    """Add Σ c ln Γ(p/q) to result and return the effort left.

    The largest gamma is divided by the largest one of opposite sign, or else by the class's least.
    """
    least = next(iter(members)) % q or 1
    waiting = sorted(members)
    while waiting:
        p = waiting.pop()
        c = members.pop(p)
        if not c or (q == 1 and p <= 2):
            continue
        lower = next((x for x in reversed(waiting) if fmpq(members[x]) * c < 0), least)
        cost = _cost(p, lower, q)
        if p == least or cost > effort:
            add_term(result, (GAMMA, (p, q), power), c)
            continue
        effort -= cost
        # Of the coefficient c, use no more than cancels the lower gamma. The rest waits its turn.
        opposed = -members.get(lower, 0)
        used = opposed if lower != least and fmpq(opposed) / c < 1 else c
        steps = (p - lower) // q
        smaller = [(p, c - used), (lower, used)]
        if q > 1:
            add_log(result, product(range(lower, p, q)), used, power)
            add_log(result, q, -used * steps, power)
        elif lower == 1:
            add_log(result, fmpz.fac_ui(steps), used, power)  # type: ignore[arg-type]
        else:
            # Γ(p)/Γ(lower) = C(p − 1, steps) · steps!, and the factorial may cancel in its turn.
            add_log(result, binomial(p - 1, steps), used, power)
            smaller.append((steps + 1, used))
        for x, coefficient in smaller:
            if x not in members:
                insort(waiting, x)
            members[x] = members.get(x, 0) + coefficient
    return effort


def _cost(p: int, lower: int, q: int) -> int:
    """Return the effort that Γ(p/q) / Γ(lower/q) takes, which bounds the bits built for it."""
    steps = (p - lower) // q
    if q > 1:
        bits = _GCD_COST * steps * p.bit_length()
    elif lower == 1:
        bits = steps * p.bit_length()
    else:
        k = min(steps, lower - 1)
        bits = min(p, k * (3 + (p // k).bit_length()))  # C(n, k) < (en/k)^k, and e < 2³.
    return _LEAST_COST + bits


def binomial(n: int, k: int) -> fmpz:
    """Return C(n, k), for an n of any size."""
    k = min(k, n - k)
    if n < _WORD:
        return fmpz.bin_uiui(n, k)
    return fmpz(n - k + 1).rising(k) // math.factorial(k)
