"""A function in mpmath, as a reference. Its precision is raised until the digits stand.

That is evidence and no proof: two precisions can agree on digits that are wrong.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from types import FrameType
from typing import Any

import mpmath
from mpmath import libmp

from exactmdl.exact import INFINITY, LN2, InvalidInput, Real, Undecided, brief, exp, read_number
from exactmdl.verify.inputs.arguments import Arguments, frozen, leaves, mapped, thawed
from exactmdl.verify.references.float_detection import is_users, observed
from exactmdl.verify.references.reference import NoNumber, Reference, doubles, refuse_floats
from exactmdl.verify.references.terms import TermSizes, factorial_terms

STANDING_BITS, STANDING_DIGITS = 170, 50
GUARD_BITS = 40  # Beyond the standing ones, and the least by which a precision is raised.
LEAST_DOUBLE_BITS = 1100  # No double is as small as 2^−1100.
MOST_BITS = 2**13
LEAST_OWN_BITS = 100  # A reference that sets its own precision must set at least this.
LOG_GAMMA = 3  # The `type` by which mpmath's gamma function is asked for its logarithm.

_GAMMA, _EXP, _LOG = (f.__code__ for f in (libmp.mpf_gamma, libmp.mpf_exp, libmp.mpf_log))


class _Steps:
    """An observer of mpmath's work.

    factorial    the largest argument of Γ, which its factorials, binomials and betas all call
    is_product   whether its last step was Γ or exp, and not a logarithm
    own_bits     the least precision that the user's code ran with
    """

    def __init__(self) -> None:
        self.factorial, self.is_product, self.own_bits = 0.0, False, math.inf

    def __call__(self, frame: FrameType, event: str, result: Any) -> None:
        code = frame.f_code
        is_gamma = code is _GAMMA and frame.f_locals["type"] != LOG_GAMMA
        if event == "call" and is_gamma:
            self.factorial = max(self.factorial, abs(libmp.to_float(frame.f_locals["x"])))
        elif event == "return" and code in (_GAMMA, _EXP, _LOG):
            self.is_product = is_gamma or code is _EXP
        elif event == "call" and is_users(frame.f_back):
            self.own_bits = min(self.own_bits, mpmath.mp.prec)


def _bits_below_1(x: Any) -> int:
    """A small result may be what is left of 1 + x − 1, which needs so many more bits."""
    return min(max(-mpmath.mag(x), 0), LEAST_DOUBLE_BITS) if x else LEAST_DOUBLE_BITS


def _settled(rough: Any, fine: Any, bits: int) -> Any:
    """The value on which a precision of so many bits and a finer one agree, or None."""
    if not isinstance(fine, mpmath.mpf):
        return fine if rough == fine else None
    if mpmath.isinf(fine):  # It may be the logarithm of what has cancelled to 0.
        return (INFINITY if fine > 0 else -INFINITY) if bits > LEAST_DOUBLE_BITS else None
    if bits < STANDING_BITS + _bits_below_1(fine) - GUARD_BITS:
        return None
    if abs(rough - fine) <= mpmath.ldexp(abs(fine), -STANDING_BITS):
        return _exactly(mpmath.mpf(fine, prec=STANDING_BITS))
    # Noise around 0 shrinks as the precision grows.
    is_noise = abs(fine) <= mpmath.ldexp(abs(rough), -GUARD_BITS) or not rough
    return 0 if is_noise and _bits_below_1(fine) == LEAST_DOUBLE_BITS else None


def _exactly(x: Any) -> Fraction | Real:
    """No long fraction is built for a number far outside the range of doubles."""
    mantissa, exponent = mpmath.frexp(x)
    return read_number(x) if abs(exponent) < MOST_BITS else exp(exponent * LN2) * Real(mantissa)


class Multiprecision(Reference):
    """It gets each float as an `mpf`, which holds it exactly."""

    digits: int = STANDING_DIGITS

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self.is_product = self.sets_precision = False

    def caveats(self) -> Iterator[str]:
        if self.sets_precision:
            how = f"It sets its own precision, of {self.digits} digits."
        else:
            how = f"Its precision was raised until {self.digits} digits stayed the same."
        yield f"The reference uses mpmath, and is not certified. {how}"

    def rough(self, arguments: Arguments, bits: int) -> Any:
        with mpmath.workprec(bits):
            # A constant such as π becomes a number only when it is used.
            result = frozen(self.call(arguments, mpmath.mp.convert))
            result = mapped(lambda x: +x if callable(x) else x, result)
        for x in leaves(result):
            if not hasattr(x, "_mpf_"):
                refuse_floats(x)
            if isinstance(x, mpmath.mpc) or (isinstance(x, mpmath.mpf) and mpmath.isnan(x)):
                raise NoNumber(f"returned {brief(x)}")
        return result

    def value(self, arguments: Arguments) -> Any:
        # With fewer bits, the least argument would vanish beside the greatest, or beside 1.
        exponents = [0, *(mpmath.mag(x) for x in leaves(arguments) if x)]
        bits = STANDING_BITS + GUARD_BITS + max(exponents) - min(exponents)
        rough = self.rough(arguments, bits)
        while bits < MOST_BITS:
            finer = bits + max(bits // 2, GUARD_BITS)
            fine = self.rough(arguments, finer)
            pairs = zip(leaves(rough), leaves(fine), strict=True)
            with mpmath.workprec(finer):
                numbers = [_settled(x, y, bits) for x, y in pairs]
            if not any(x is None for x in numbers):
                return thawed(numbers) if isinstance(fine, tuple) else numbers[0]
            rough, bits = fine, finer
        raise Undecided(f"its digits still change at {bits} bits.")

    def _steps(self, arguments: Arguments) -> _Steps:
        with observed(steps := _Steps()):
            self.rough(arguments, STANDING_BITS)
        return steps

    def learn(self, inputs: Sequence[Arguments]) -> None:
        super().learn(inputs)
        all_steps = list(map(self._steps, inputs))
        self.is_product = 2 * sum(steps.is_product for steps in all_steps) > len(inputs)
        bits = min(steps.own_bits for steps in all_steps)
        if bits < LEAST_OWN_BITS:
            raise InvalidInput(
                f"The reference sets mpmath's precision to {bits} bits, which is too few. Remove"
                " that setting, and the precision will be raised as far as each input needs."
            )
        if bits < STANDING_BITS:
            self.sets_precision, self.digits = True, libmp.prec_to_dps(bits)

    def largest_factorial(self, arguments: Arguments) -> float:
        return self._steps(arguments).factorial

    def terms_of_fractions(self, arguments: Arguments, result: Any) -> TermSizes:
        return TermSizes()  # It has none.

    def terms(self, arguments: Arguments, result: Any) -> TermSizes:
        value = doubles(result)
        shown, size = self.rehearsed(arguments, value), max(map(abs, value))
        hidden = factorial_terms(self.largest_factorial(arguments)) if self.hides_factorials else 0
        if self.is_product and 0 < size < math.inf:
            return TermSizes(relative=max(shown / size, hidden))
        return TermSizes(absolute=shown if self.is_product else max(shown, hidden))
