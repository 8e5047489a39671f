"""A function that returns exact values, as a reference."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

from exactmdl.exact import InvalidInput, Real, brief
from exactmdl.exact.reading import is_float
from exactmdl.verify.inputs.arguments import Arguments, frozen, leaves, mapped, thawed
from exactmdl.verify.references.float_detection import Calls, InexactReference, observed
from exactmdl.verify.references.terms import TermSizes, factorial_terms, largest, terms_of_real
from exactmdl.verify.references.tracing import Counting, rounding_to
from exactmdl.verify.subjects.answers import read_answer

# A rounding error may be small by luck, but hardly at all of these precisions.
REHEARSED_BITS = 53, 52, 51
_ROUNDING = {bits: rounding_to(bits) for bits in REHEARSED_BITS}


class NoNumber(InvalidInput):
    """Its message says what the reference returned in place of one."""


def refuse_floats(result: Any) -> None:
    """Only 0 and the infinities are sure not to have been rounded."""
    if isinstance(result, dict):
        result = list(result.values())
    for x in leaves(frozen(result)):
        if (is_float(x) or isinstance(x, Decimal)) and 0 < abs(x) < math.inf:
            raise InexactReference(f"returns floats, such as {brief(x)}, which are rounded")


def doubles(result: Any) -> list[float]:
    """The numbers in a result."""
    answer = read_answer(result)
    if answer.failure:
        raise NoNumber(answer.failure)
    return list(map(float, answer.values))


def shown_terms(result: Any) -> TermSizes:
    """Those that can be read from the result alone."""
    return largest(terms_of_real(x) for x in read_answer(result).values if isinstance(x, Real))


def distance(result: Sequence[float], other: Sequence[float]) -> float:
    """How far a result is from the finite entries of the other."""
    return max(
        (abs(x - y) for x, y in zip(result, other, strict=True) if math.isfinite(y)), default=0.0
    )


class Reference:
    """Gives the function's value for plain arguments, and the terms of that value.

    `digits` is None if the value is certified, and else how many digits are taken to be right.
    """

    digits: int | None = None

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.hides_factorials = False

    def caveats(self) -> Iterator[str]:
        """What a report must say of it."""
        return iter(())

    def call(self, arguments: Arguments, number: Callable[[float], Any] = Fraction) -> Any:
        """The function's result, with this kind of number for each float."""
        given = mapped(lambda x: number(x) if type(x) is float else x, arguments)
        result = self.function(*thawed(given))
        return list(result) if isinstance(result, Iterator) else result

    def value(self, arguments: Arguments) -> Any:
        refuse_floats(result := self.call(arguments))
        return result

    def learn(self, inputs: Sequence[Arguments]) -> None:
        """Look at how it works on these inputs, which have values, and refuse it if it rounds."""
        self.watch(inputs)
        self.hides_factorials = any(map(self.largest_factorial, inputs))

    def watch(self, inputs: Sequence[Arguments]) -> None:
        calls = Calls()
        with observed(calls):
            for arguments in inputs:
                self.value(arguments)
        if calls.rounding:
            raise InexactReference(calls.rounding)

    def largest_factorial(self, arguments: Arguments) -> float:
        """The largest n of an n! that does not show in the result, or 0."""
        counted: list[int] = []
        given = mapped(lambda x: Counting.of(x, counted) if type(x) is int else x, arguments)
        with suppress(Exception):  # It may ask of an int what a stand-in cannot do.
            self.call(given)
        return float(max(counted, default=0))

    def terms(self, arguments: Arguments, result: Any) -> TermSizes:
        """Those that show in the result, and those of the log-gammas that floats would need."""
        found = [shown_terms(result)]
        if self.hides_factorials:
            hidden = factorial_terms(self.largest_factorial(arguments))
            is_product = isinstance(result, int | Fraction)
            found.append(TermSizes(relative=hidden) if is_product else TermSizes(absolute=hidden))
        return largest(found)

    def terms_of_fractions(self, arguments: Arguments, result: Any) -> TermSizes:
        """Those of its arithmetic on the floats, which is exact and so leaves no trace."""
        has_floats = any(type(x) is float for x in leaves(arguments))
        return TermSizes(absolute=self.rehearsed(arguments, doubles(result)) if has_floats else 0)

    def rehearsed(self, arguments: Arguments, value: Sequence[float]) -> float:
        """The terms as they show in its own errors, when it is run with the bits of a float."""
        try:
            errors = {b: distance(doubles(self.rough(arguments, b)), value) for b in REHEARSED_BITS}
        except OverflowError:  # That is a matter of range, and not of rounding.
            return 0.0
        except Exception:  # Rounding has taken it out of its domain.
            return math.inf
        return max(error * 2.0**bits for bits, error in errors.items())

    def rough(self, arguments: Arguments, bits: int) -> Any:
        """Its result when it computes with so many bits."""
        return self.call(arguments, _ROUNDING[bits])
