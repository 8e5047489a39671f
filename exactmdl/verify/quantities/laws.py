"""Laws that every right implementation obeys. A broken one explains a verdict but never sets it."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from exactmdl.exact import LN2, Real, brief, exp, total
from exactmdl.verify.inputs.arguments import Arguments, shown, thawed

Reals: TypeAlias = tuple[Real, ...]


class Probe(NamedTuple):
    """What a law may look at. Values are in the reference's unit and sign.

    `given(arguments)` is the function's finite answer, or None; `exact(arguments)` is the right
    one under its conventions; `inputs` have been tried already.
    """

    given: Callable[[Arguments], Reals | None]
    exact: Callable[[Arguments], Reals]
    inputs: Sequence[Arguments]


# It says how it is broken, or returns None. Sums may be off by CLOSE, which rounding cannot reach.
Law: TypeAlias = Callable[[Probe], str | None]

CLOSE = Fraction(1, 10**5)
NEGLIGIBLE = Fraction(1, 2**44)  # A few roundings of numbers near 1, which break no law.
KRAFT_INTEGERS, KRAFT_BITS = 64, 5


def _probability(nats: Real) -> Real:
    """e^−nats, from below. Past ±500 nats the size makes no difference to a law."""
    return Real(exp(-min(max(nats, Real(-500)), Real(500))).to_float("binary64", "down"))


def _overflow(
    lengths: Callable[[Arguments], Reals | None], inputs: Iterable[Arguments], unit: Real = LN2
) -> int | None:
    """How many of the inputs it takes for Kraft's sum to pass 1, if it does."""
    kraft_sum = Real(0)
    for count, arguments in enumerate(inputs, 1):
        if (numbers := lengths(arguments)) is None:
            break
        kraft_sum += _probability(numbers[0] * unit)
        if kraft_sum > 1 + CLOSE:
            return count
    return None


def kraft_of_integers(probe: Probe) -> str | None:
    """Σ 2^−L(n) ≤ 1, on the first integers."""
    inputs = [(n,) for n in range(1, KRAFT_INTEGERS + 1)]
    if (n := _overflow(probe.given, inputs)) is None or _overflow(probe.exact, inputs):
        return None
    in_nats = _overflow(probe.given, inputs, Real(1))
    aside = f", and even that of e^-length does at n = {in_nats}" if in_nats else ""
    return f"Kraft's inequality: the sum of 2^-length passes 1 at n = {n}{aside}"


def kraft_of_strings(arguments_of: Callable[[tuple[int, ...]], Arguments]) -> Law:
    """Σ 2^−L(x) ≤ 1 over the bit strings x of one length, each made an input by `arguments_of`."""

    def law(probe: Probe) -> str | None:
        for n in range(1, KRAFT_BITS + 1):
            inputs = list(map(arguments_of, product((0, 1), repeat=n)))
            if _overflow(probe.given, inputs) and not _overflow(probe.exact, inputs):
                return f"Kraft's inequality: the sum of 2^-length over {n}-bit strings passes 1"
        return None

    return law


def never_negative(what: str) -> Law:
    """A length, G² or a sum of squares is at least 0."""

    def law(probe: Probe) -> str | None:
        for arguments in probe.inputs:
            given = probe.given(arguments)
            if given and min(given) < -NEGLIGIBLE and min(probe.exact(arguments)) >= 0:
                return f"{what} is never negative, but at {shown(arguments)} it is {min(given):.3g}"
        return None

    return law


def predictions_sum_to_one(probe: Probe) -> str | None:
    """Where the exact predictions sum to 1, so do these."""
    for arguments in probe.inputs:
        given = probe.given(arguments)
        if given and abs(total(given) - 1) > CLOSE and total(probe.exact(arguments)) == 1:
            history = brief(thawed(arguments[-1]))
            return f"predictions sum to 1, but after {history} they sum to {total(given):.6g}"
    return None


def equal_sums(what: str, left: Sequence[Any], right: Sequence[Any]) -> Law:
    """The values at the inputs `left` add up to the same as those at `right`."""

    def law(probe: Probe) -> str | None:
        given = [probe.given(arguments) for arguments in (*left, *right)]
        values = [numbers[0] for numbers in given if numbers]
        if len(values) < len(given):
            return None
        exact = [probe.exact(arguments)[0] for arguments in (*left, *right)]
        gap, exact_gap = (
            abs(total(v[: len(left)]) - total(v[len(left) :])) for v in (values, exact)
        )
        return f"{what}, but they differ by {gap:.3g} bits" if gap > CLOSE >= exact_gap else None

    return law
