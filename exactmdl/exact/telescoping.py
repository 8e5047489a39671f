"""Turn sums of ln Γ into logarithms of integers, building no more digits than the ratio has."""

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
    """Bound the bits built for Γ(p/q) / Γ(lower/q), with a floor so that the loop must end."""
    steps = (p - lower) // q
    if q > 1 or lower == 1:  # A rising product counts fourfold, for the gcd that must follow.
        return 256 + steps * p.bit_length() * (4 if q > 1 else 1)
    k = min(steps, lower - 1)
    return 256 + min(p, k * (3 + (p // k).bit_length()))  # C(n, k) < (en/k)^k


def binomial(n: int, k: int) -> fmpz:
    """Return C(n, k), for an n of any size."""
    k = min(k, n - k)
    if n < 2**32:  # bin_uiui takes machine words, which have 32 bits on Windows.
        return fmpz.bin_uiui(n, k)
    return fmpz(n - k + 1).rising(k) // math.factorial(k)
