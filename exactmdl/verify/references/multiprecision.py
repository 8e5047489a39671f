"""A function in mpmath, as a reference. Its precision is raised until the digits stay the same.

That is evidence and no proof: two precisions can agree on digits that are wrong.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from types import FrameType

import mpmath
from mpmath import libmp

from exactmdl.exact import INFINITY, LN2, InvalidInput, Real, Undecided, brief, exp, read_number
from exactmdl.verify.inputs.arguments import Arguments, frozen, leaves, mapped, thawed
from exactmdl.verify.references.float_detection import is_user_code, observed
from exactmdl.verify.references.reference import NoNumber, Reference, doubles, refuse_floats
from exactmdl.verify.references.terms import TermSizes, factorial_terms

# The digits on which two precisions must agree. Vectors print 40 by default.
STABLE_DIGITS = 50
STABLE_BITS = 170  # 50 digits are 166.1 bits.
# The bits beyond the stable ones, and the least by which a precision is raised. With fewer, the
# first two precisions would more often disagree, or agree by chance.
GUARD_BITS = 40
LEAST_DOUBLE_BITS = 1100  # No double is as small as 2^−1100: the least is 2^−1074.
# The precision at which to give up. It is several times the 2,098 bits that doubles span.
MOST_BITS = 2**13
# A reference that sets its own precision must set at least this: about twice a double's, so that it
# can lose many bits itself and still measure the error of a double.
LEAST_OWN_BITS = 100
LOG_GAMMA = 3  # The `type` by which mpmath's gamma function is asked for its logarithm.

_GAMMA = libmp.mpf_gamma.__code__
_EXP = libmp.mpf_exp.__code__
_LOG = libmp.mpf_log.__code__


class _MpmathTrace:
    """An observer of mpmath's work.

    factorial    the largest argument of Γ, which its factorials, binomials and betas all call
    is_product   whether its last step was Γ or exp, and not a logarithm
    own_bits     the least precision that the user's code ran with
    """

    def __init__(self) -> None:
        self.factorial = 0.0
        self.is_product = False
        self.own_bits = math.inf

    def __call__(self, frame: FrameType, event: str, result: object) -> None:
        code = frame.f_code
        is_gamma = code is _GAMMA and frame.f_locals["type"] != LOG_GAMMA
        if event == "call" and is_gamma:
            self.factorial = max(self.factorial, abs(libmp.to_float(frame.f_locals["x"])))
        elif event == "return" and code in (_GAMMA, _EXP, _LOG):
            self.is_product = is_gamma or code is _EXP
        elif event == "call" and is_user_code(frame.f_back):
            self.own_bits = min(self.own_bits, mpmath.mp.prec)


def _bits_below_1(x: mpmath.mpf) -> int:
    """Return about −log₂|x|, kept from 0 to LEAST_DOUBLE_BITS.

    A small result may be what is left of 1 + x − 1, which needs so many more bits.
    """
    if not x:
        return LEAST_DOUBLE_BITS
    bits: int = -mpmath.mag(x)
    return min(max(bits, 0), LEAST_DOUBLE_BITS)


def _agreed(rough: object, fine: object, bits: int) -> object:
    """Return the value on which a precision of so many bits and a finer one agree, or None."""
    if isinstance(fine, mpmath.mpf):
        return _agreed_number(rough, fine, bits)
    return fine if rough == fine else None


def _agreed_number(rough: mpmath.mpf, fine: mpmath.mpf, bits: int) -> int | Fraction | Real | None:
    if mpmath.isinf(fine):
        if bits <= LEAST_DOUBLE_BITS:  # It may be the logarithm of what has cancelled to 0.
            return None
        return INFINITY if fine > 0 else -INFINITY
    if bits < STABLE_BITS + _bits_below_1(fine) - GUARD_BITS:
        return None
    if abs(rough - fine) <= mpmath.ldexp(abs(fine), -STABLE_BITS):
        return _as_exact(mpmath.mpf(fine, prec=STABLE_BITS))
    # Noise around 0 shrinks as the precision grows.
    is_noise = abs(fine) <= mpmath.ldexp(abs(rough), -GUARD_BITS) or not rough
    is_below_doubles = _bits_below_1(fine) == LEAST_DOUBLE_BITS
    return 0 if is_noise and is_below_doubles else None


def _as_exact(x: mpmath.mpf) -> Fraction | Real:
    """Return the number that x stores. Far outside the range of doubles, build no long fraction."""
    mantissa, exponent = mpmath.frexp(x)
    return read_number(x) if abs(exponent) < MOST_BITS else exp(exponent * LN2) * Real(mantissa)


class Multiprecision(Reference):
    """A reference that computes in mpmath. It gets each float as an `mpf`, which holds it exactly.

    is_product       whether its result mostly comes from Γ or exp, so that its errors are relative
    sets_precision   whether it chooses a precision of its own, below STABLE_BITS
    """

    digits: int = STABLE_DIGITS

    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__(function)
        self.is_product = False
        self.sets_precision = False

    def caveats(self) -> Iterator[str]:
        if self.sets_precision:
            how = f"It sets its own precision, of {self.digits} digits."
        else:
            how = f"Its precision was raised until {self.digits} digits stayed the same."
        yield f"The reference uses mpmath, and is not certified. {how}"

    def call_with_bits(self, arguments: Arguments, bits: int) -> object:
        with mpmath.workprec(bits):
            result = frozen(self.call(arguments, mpmath.mp.convert))
            # A constant such as π is callable, and becomes a number only when it is used.
            result = mapped(lambda x: +x if callable(x) else x, result)
        for x in leaves(result):
            if not hasattr(x, "_mpf_"):
                refuse_floats(x)
            if isinstance(x, mpmath.mpc) or (isinstance(x, mpmath.mpf) and mpmath.isnan(x)):
                raise NoNumber(f"returned {brief(x)}")
        return result

    def value(self, arguments: Arguments) -> object:
        """Raise the precision by half at a time, until two results in a row agree."""
        # With fewer bits, the least argument would vanish beside the greatest, or beside 1.
        exponents = [0, *(mpmath.mag(x) for x in leaves(arguments) if x)]
        bits = STABLE_BITS + GUARD_BITS + max(exponents) - min(exponents)
        rough = self.call_with_bits(arguments, bits)
        while bits < MOST_BITS:
            finer_bits = bits + max(bits // 2, GUARD_BITS)
            fine = self.call_with_bits(arguments, finer_bits)
            pairs = zip(leaves(rough), leaves(fine), strict=True)
            with mpmath.workprec(finer_bits):
                numbers = [_agreed(x, y, bits) for x, y in pairs]
            if all(x is not None for x in numbers):
                return thawed(numbers) if isinstance(fine, tuple) else numbers[0]
            rough, bits = fine, finer_bits
        raise Undecided(f"its digits still change at {bits} bits.")

    def _trace(self, arguments: Arguments) -> _MpmathTrace:
        trace = _MpmathTrace()
        with observed(trace):
            self.call_with_bits(arguments, STABLE_BITS)
        return trace

    def learn(self, inputs: Sequence[Arguments]) -> None:
        super().learn(inputs)
        traces = [self._trace(arguments) for arguments in inputs]
        products = [trace for trace in traces if trace.is_product]
        self.is_product = 2 * len(products) > len(traces)
        bits = min(trace.own_bits for trace in traces)
        if bits < LEAST_OWN_BITS:
            raise InvalidInput(
                f"The reference sets mpmath's precision to {bits} bits, which is too few. Remove"
                " that setting, and the precision will be raised as far as each input needs."
            )
        if bits < STABLE_BITS:
            self.sets_precision = True
            self.digits = libmp.prec_to_dps(bits)

    def largest_factorial(self, arguments: Arguments) -> float:
        return self._trace(arguments).factorial

    def terms_of_fractions(self, arguments: Arguments, result: object) -> TermSizes:
        return TermSizes()  # It computes with no fractions.

    def terms(self, arguments: Arguments, result: object) -> TermSizes:
        """Return the terms that its rounding errors show, and those of its factorials."""
        value = doubles(result)
        from_rounding = self.terms_from_rounding(arguments, value)
        size = max(map(abs, value))
        from_factorials = 0.0
        if self.hides_factorials:
            from_factorials = factorial_terms(self.largest_factorial(arguments))
        if not self.is_product:
            return TermSizes(absolute=max(from_rounding, from_factorials))
        if 0 < size < math.inf:
            return TermSizes(relative=max(from_rounding / size, from_factorials))
        return TermSizes(absolute=from_rounding)
