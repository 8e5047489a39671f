"""The one loop behind every digit and every decision: balls, then algebra, then finer balls."""

from collections.abc import Callable
from typing import TypeVar

from flint import arb, fmpq

from exactmdl.exact import limits
from exactmdl.exact.deferral import write_out
from exactmdl.exact.errors import Undecided
from exactmdl.exact.forms import Form, evaluate, evaluate_closely, possible_signs, rational, size
from exactmdl.exact.identities import simplify
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.exact.rationals import BITS_PER_DIGIT
from exactmdl.exact.reduction import FULL_EFFORT

T = TypeVar("T")

MOST_BITS = int(limits.DIGITS.most * BITS_PER_DIGIT)

# The first ball has this many bits to lose to cancellation, or to a boundary that lies close.
_GUARD_BITS = 60
# A ball this much finer than the question needs straddles a boundary by chance once in 2^32.
NARROW_BITS = 32
# Integers of b bits come within 2^−b of a tie in the ordinary way, as ln(n + 1) − ln n does. Up to
# this b, finer balls are cheaper than algebra.
_CHEAP_BITS = 1024
# Each bit of the longest integer buys this many: a k-th difference of logarithms is near n^−k.
_BITS_PER_INTEGER_BIT = 4
# An integer counts up to this length, at which one logarithm takes seconds. One that the algebra
# uncovers, such as a factorial, counts less, as it seldom means a close tie.
_LONGEST_GIVEN, _LONGEST_UNCOVERED = 2**21, 2**16
# Budgets come in whole steps, so that similar questions can share their costly balls.
_BUDGET_STEP = 256
# At precision p the algebra may build this many times p² bits. It is then in step with the balls,
# and reaches FULL_EFFORT near the end of the least budget.
_EFFORT = 16


def _attempt(
    enclose: Callable[[Form], arb], form: Form, from_ball: Callable[[arb], T]
) -> tuple[arb, T | None]:
    ball = enclose(form)
    return ball, from_ball(ball) if ball.is_finite() else None


def _accuracy(ball: arb) -> int:
    """Return the bits that are known: significant ones, or places where the value may be 0."""
    return ball.rel_one_accuracy_bits() if ball.contains(0) else ball.rel_accuracy_bits()


def _budget(bits: int, ball: arb, longest: int) -> int:
    """Return the precision at which to give up."""
    whole_bits = min(max(magnitude(ball), 0), MOST_BITS) if ball.is_finite() else 0
    needed = bits + whole_bits + limits.SPARE_BITS + _BITS_PER_INTEGER_BIT * longest
    return needed + -needed % _BUDGET_STEP


def settle(
    form: Form,
    bits: int,
    from_ball: Callable[[arb], T | None],
    from_rational: Callable[[fmpq], T],
) -> T:
    """Answer a question that needs about `bits` bits of the value, or raise Undecided.

    `from_ball` gives the answer only if it is the same for every point of the ball.
    """
    precision = max(bits + _GUARD_BITS, FIRST_PRECISION)
    enclose, longest, exhausted = evaluate, 0, False
    while (value := rational(form)) is None:
        if precision > _CHEAP_BITS:
            form = write_out(form)
        ball, answer = at_precision(precision, _attempt, enclose, form, from_ball)
        if answer is not None:
            return answer
        enclose = evaluate_closely
        longest = max(longest, min(size(form), _LONGEST_UNCOVERED if longest else _LONGEST_GIVEN))
        if precision < (budget := _budget(bits, ball, longest)):
            # A wide ball only lacks precision. A narrow one that still fails suggests a tie.
            if _accuracy(ball) > bits + NARROW_BITS + min(longest, _CHEAP_BITS):
                form = simplify(form, min(_EFFORT * precision**2, FULL_EFFORT))
            precision = min(2 * precision, budget)
        elif not exhausted:
            form, exhausted = simplify(form, FULL_EFFORT), True
        else:
            raise Undecided(
                f"At {precision:,} bits the value still straddles a tie or a rounding boundary, "
                "and no exact proof was found. Its enclosure() still works."
            )
    return from_rational(value)


def sign_of_ball(ball: arb) -> int | None:
    """Return the sign that every point of the ball has, if there is one."""
    if ball > 0:
        return 1
    if ball < 0:
        return -1
    return 0 if ball.is_zero() else None


def _sign_of_rational(value: fmpq) -> int:
    if value > 0:
        return 1
    return -1 if value < 0 else 0


def sign_of(form: Form, bits: int = 0) -> int:
    """Return −1, 0 or 1, or raise Undecided. The form is known to cancel to `bits` bits."""

    def from_ball(ball: arb) -> int | None:
        if (sign := sign_of_ball(ball)) is not None:
            return sign
        only, *others = possible_signs(form)
        return None if others else only

    return settle(form, bits, from_ball, _sign_of_rational)


def magnitude(ball: arb) -> int:
    """Return e with 2^(e−1) ≤ |midpoint| < 2^e, or 0 at a midpoint of 0."""
    mantissa, exponent = ball.mid().man_exp()
    return int(exponent) + mantissa.bit_length()
