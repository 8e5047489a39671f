"""Laws that every right implementation obeys. A broken one explains a verdict but never sets it."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple, TypeAlias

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


# A law returns a sentence that says how it is broken, or None if it holds.
Law: TypeAlias = Callable[[Probe], str | None]

CLOSE = Fraction(1, 10**5)  # A sum may be off by this much, which rounding cannot reach.
NEGLIGIBLE = Fraction(1, 2**44)  # A few roundings of numbers near 1, which break no law.
# Kraft's sum is taken over so many integers, and over the strings of up to so many bits. Each is
# some 60 calls of the function. With the natural logarithm in log*, the sum passes 1 at n = 45.
KRAFT_INTEGERS = 64
KRAFT_BITS = 5
MOST_NATS = 500  # A double holds e^±500, and a larger exponent makes no difference to a law.


def _probability(nats: Real) -> Real:
    """Return e^−nats, rounded down."""
    clamped = min(max(nats, Real(-MOST_NATS)), Real(MOST_NATS))
    return Real(exp(-clamped).to_float("binary64", "down"))


def _kraft_fails_at(
    lengths: Callable[[Arguments], Reals | None], inputs: Iterable[Arguments], unit: Real = LN2
) -> int | None:
    """Return how many of the inputs it takes for Kraft's sum to pass 1, or None if it does not.

    `unit` is that of the lengths, in nats.
    """
    kraft_sum = Real(0)
    for count, arguments in enumerate(inputs, 1):
        numbers = lengths(arguments)
        if numbers is None:
            break
        kraft_sum += _probability(numbers[0] * unit)
        if kraft_sum > 1 + CLOSE:
            return count
    return None


def kraft_of_integers(probe: Probe) -> str | None:
    """Σ 2^−L(n) ≤ 1, on the first integers."""
    inputs = [(n,) for n in range(1, KRAFT_INTEGERS + 1)]
    n = _kraft_fails_at(probe.given, inputs)
    if n is None or _kraft_fails_at(probe.exact, inputs):
        return None
    in_nats = _kraft_fails_at(probe.given, inputs, Real(1))
    aside = f", and even that of e^-length does at n = {in_nats}" if in_nats else ""
    return f"Kraft's inequality: the sum of 2^-length passes 1 at n = {n}{aside}"


def kraft_of_strings(arguments_of: Callable[[tuple[int, ...]], Arguments]) -> Law:
    """Σ 2^−L(x) ≤ 1 over the bit strings x of one length, each made an input by `arguments_of`."""

    def law(probe: Probe) -> str | None:
        for n in range(1, KRAFT_BITS + 1):
            inputs = list(map(arguments_of, product((0, 1), repeat=n)))
            if _kraft_fails_at(probe.given, inputs) and not _kraft_fails_at(probe.exact, inputs):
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
    """Where the exact predictions sum to 1, so do those of the function."""
    for arguments in probe.inputs:
        given = probe.given(arguments)
        if given and abs(total(given) - 1) > CLOSE and total(probe.exact(arguments)) == 1:
            history = brief(thawed(arguments[-1]))
            return f"predictions sum to 1, but after {history} they sum to {total(given):.6g}"
    return None


def equal_sums(what: str, left: Sequence[Arguments], right: Sequence[Arguments]) -> Law:
    """The values at the inputs `left` add up to the same as those at `right`."""

    def gap(values: Sequence[Real]) -> Real:
        return abs(total(values[: len(left)]) - total(values[len(left) :]))

    def law(probe: Probe) -> str | None:
        answers = [probe.given(arguments) for arguments in (*left, *right)]
        given = [numbers[0] for numbers in answers if numbers]
        if len(given) < len(answers):
            return None
        exact = [probe.exact(arguments)[0] for arguments in (*left, *right)]
        if gap(given) > CLOSE and gap(exact) <= CLOSE:
            return f"{what}, but they differ by {gap(given):.3g} bits"
        return None

    return law
