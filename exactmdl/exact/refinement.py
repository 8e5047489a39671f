"""The one loop behind every digit and every decision: balls, then algebra, then finer balls."""

from collections.abc import Callable
from typing import TypeVar

from flint import arb, fmpq

from exactmdl.exact import limits
from exactmdl.exact.errors import Undecided
from exactmdl.exact.forms import Form, evaluate, rational, size
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.exact.rationals import BITS_PER_DIGIT
from exactmdl.exact.reduction import reduce

T = TypeVar("T")

MOST_BITS = int(limits.DIGITS.most * BITS_PER_DIGIT)
# Numerators and denominators shrink when they meet, so the work may exceed the result's limit.
FULL_EFFORT = int(3 * limits.FRACTION_DIGITS.most * BITS_PER_DIGIT)


def _attempt(form: Form, from_ball: Callable[[arb], T]) -> tuple[arb, T | None]:
    ball = evaluate(form)
    return ball, from_ball(ball) if ball.is_finite() else None


def settle(
    form: Form,
    bits: int,
    from_ball: Callable[[arb], T | None],
    from_rational: Callable[[fmpq], T],
) -> T:
    """Answer a question that needs about `bits` bits of the value, or raise Undecided.

    `from_ball` gives the answer only if it is the same for every point of the ball.
    """
    precision = bits + 60 if bits + 60 > FIRST_PRECISION else FIRST_PRECISION
    longest, tried = 0, None
    while len(form) > 1 or (value := rational(form)) is None:
        ball, answer = at_precision(precision, _attempt, form, from_ball)
        if answer is not None:
            return answer
        # Reduction can uncover long integers, but they must not make the budget endless.
        longest = max(longest, min(size(form), 2**16 if longest else 2**21))
        whole_bits = min(max(magnitude(ball), 0), MOST_BITS) if ball.is_finite() else 0
        # In whole steps, so that similar questions can share their costly balls.
        budget = (bits + whole_bits + limits.SPARE_BITS + 4 * longest + 255) // 256 * 256
        if precision < budget:
            # A wide ball only lacks precision. A narrow one that still fails suggests an exact
            # tie, and the algebra for it may cost about as much as the balls have.
            if ball.rel_one_accuracy_bits() > bits + 32 + min(longest, 1024):
                form = reduce(form, min(16 * precision**2, FULL_EFFORT))
            precision = min(2 * precision, budget)
        elif form is not tried:
            form = tried = reduce(form, FULL_EFFORT)
        else:
            raise Undecided(
                f"At {precision:,} bits the value still straddles a tie or a rounding boundary, "
                "and no exact proof was found. Its enclosure() still works."
            )
    return from_rational(value)


def magnitude(ball: arb) -> int:
    """Return e with 2^(e−1) ≤ |midpoint| < 2^e, or 0 at a midpoint of 0."""
    mantissa, exponent = ball.mid().man_exp()
    return int(exponent) + mantissa.bit_length()
