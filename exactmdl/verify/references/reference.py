"""A function that returns exact values, as a reference.

Besides a value it gives that value's *terms*: the size of the numbers that a formula adds up to get
it. See `terms.py`.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from exactmdl.exact import InvalidInput, Real, brief
from exactmdl.exact.reading import is_float
from exactmdl.verify.inputs.arguments import Arguments, frozen, leaves, mapped, thawed
from exactmdl.verify.references.float_detection import FloatDetector, InexactReference, observed
from exactmdl.verify.references.terms import TermSizes, factorial_terms, largest, terms_of_real
from exactmdl.verify.references.tracing import TracedCount, rounding_to
from exactmdl.verify.subjects.answers import read_answer

# The precision of doubles, and two next to it. A rounding error may be small by luck, but hardly at
# all three.
SIMULATED_BITS = 53, 52, 51
_ROUNDING_TYPES = {bits: rounding_to(bits) for bits in SIMULATED_BITS}


class NoNumber(InvalidInput):
    """The reference returned something that is no number. The message says what."""


def refuse_floats(result: object) -> None:
    """Raise InexactReference if the result holds a float or a Decimal that may be rounded.

    Only 0 and the infinities are sure not to have been.
    """
    if isinstance(result, dict):
        result = list(result.values())
    for x in leaves(frozen(result)):
        if (is_float(x) or isinstance(x, Decimal)) and 0 < abs(x) < math.inf:
            raise InexactReference(f"returns floats, such as {brief(x)}, which are rounded")


def doubles(result: object) -> list[float]:
    """Return the numbers in a result as doubles. Raise NoNumber if it holds anything else."""
    answer = read_answer(result)
    if answer.failure:
        raise NoNumber(answer.failure)
    return list(map(float, answer.values))


def shown_terms(result: object) -> TermSizes:
    """Return the terms that can be read from the result alone."""
    return largest(terms_of_real(x) for x in read_answer(result).values if isinstance(x, Real))


def distance(result: Sequence[float], other: Sequence[float]) -> float:
    """Return the largest difference between the two, over the finite entries of the other."""
    return max(
        (abs(x - y) for x, y in zip(result, other, strict=True) if math.isfinite(y)), default=0.0
    )


class Reference:
    """Gives the function's value for plain arguments, and the terms of that value.

    digits             None if the value is certified, and else how many are taken to be right
    hides_factorials   whether it multiplies out factorials, which its result does not show
    """

    digits: int | None = None

    def __init__(self, function: Callable[..., object]) -> None:
        self.function = function
        self.hides_factorials = False

    def caveats(self) -> Iterator[str]:
        """Yield the sentences in which a report must qualify its trust in the reference."""
        return iter(())

    def call(self, arguments: Arguments, number: Callable[[float], object] = Fraction) -> object:
        """Call the function, with each float converted by `number`."""
        given = mapped(lambda x: number(x) if type(x) is float else x, arguments)
        result = self.function(*thawed(given))
        return list(result) if isinstance(result, Iterator) else result

    def call_with_bits(self, arguments: Arguments, bits: int) -> object:
        """Call the function so that its arithmetic on the floats keeps only so many bits."""
        return self.call(arguments, _ROUNDING_TYPES[bits])

    def value(self, arguments: Arguments) -> object:
        """Return the exact result. Raise InexactReference if it holds floats."""
        result = self.call(arguments)
        refuse_floats(result)
        return result

    def learn(self, inputs: Sequence[Arguments]) -> None:
        """Look at how it works on these inputs, which have values, and refuse it if it rounds."""
        self.refuse_rounding(inputs)
        self.hides_factorials = any(map(self.largest_factorial, inputs))

    def refuse_rounding(self, inputs: Sequence[Arguments]) -> None:
        """Raise InexactReference if a rounded float is detected in a call on these inputs."""
        detector = FloatDetector()
        with observed(detector):
            for arguments in inputs:
                self.value(arguments)
        if detector.rounding:
            raise InexactReference(detector.rounding)

    def largest_factorial(self, arguments: Arguments) -> float:
        """Return the largest n of an n! that does not show in the result, or 0."""
        counts: list[int] = []
        traced = mapped(lambda x: TracedCount.of(x, counts) if type(x) is int else x, arguments)
        with suppress(Exception):  # It may ask of an int what a traced number cannot do.
            self.call(traced)
        return float(max(counts, default=0))

    def terms(self, arguments: Arguments, result: object) -> TermSizes:
        """Return the terms that the result shows, or those of the log-gammas that floats need."""
        found = [shown_terms(result)]
        if self.hides_factorials:
            hidden = factorial_terms(self.largest_factorial(arguments))
            is_product = isinstance(result, int | Fraction)
            found.append(TermSizes(relative=hidden) if is_product else TermSizes(absolute=hidden))
        return largest(found)

    def terms_of_fractions(self, arguments: Arguments, result: object) -> TermSizes:
        """Return the terms of its arithmetic on the floats, which an exact result does not show."""
        if not any(type(x) is float for x in leaves(arguments)):
            return TermSizes()
        return TermSizes(absolute=self.terms_from_rounding(arguments, doubles(result)))

    def terms_from_rounding(self, arguments: Arguments, value: Sequence[float]) -> float:
        """Estimate the terms from its own errors, when it is run with about the bits of a double.

        With b bits, the error is about 2^−b times the terms.
        """
        errors = {}
        try:
            for bits in SIMULATED_BITS:
                errors[bits] = distance(doubles(self.call_with_bits(arguments, bits)), value)
        except OverflowError:  # That is a matter of range, and not of rounding.
            return 0.0
        except Exception:  # Rounding has taken it out of its domain.
            return math.inf
        return max(error * 2.0**bits for bits, error in errors.items())
