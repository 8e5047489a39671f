"""Numbers that stand in for a reference's arguments, to show terms that its result hides.

Rational arithmetic leaves no trace in its result, and nor does `math.comb`. A run on stand-ins only
widens the rounding envelope. It never gives an exact value.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from exactmdl.verify.inputs.kinds.numbers import rounded


class _StandIn(Fraction):
    """The results of its arithmetic are stand-ins too."""

    def made(self, value: Fraction) -> Fraction:
        raise NotImplementedError


def _method(operation: Callable[[Any, Any], Any], is_reflected: bool) -> Callable[..., Any]:
    def method(self: _StandIn, other: Any) -> Any:
        operands = [Fraction(self), Fraction(other) if isinstance(other, _StandIn) else other]
        value = operation(*(operands[::-1] if is_reflected else operands))
        return self.made(Fraction(value)) if isinstance(value, int | Fraction) else value

    return method


for _name in "add", "sub", "mul", "truediv", "floordiv", "pow":
    setattr(_StandIn, f"__{_name}__", _method(getattr(operator, _name), False))
    setattr(_StandIn, f"__r{_name}__", _method(getattr(operator, _name), True))
_StandIn.__neg__ = lambda self: self * -1  # type: ignore[method-assign]


def rounding_to(bits: int) -> type[Fraction]:
    """A type whose arithmetic is that of floats with so many bits.

    >>> float(1 - (1 + rounding_to(53)(1, 2**60)))
    0.0
    """

    class Rounding(_StandIn):
        def made(self, value: Fraction) -> Fraction:
            return Rounding(rounded(float(value), bits))

    return Rounding


class Counting(_StandIn):
    """A whole number that lists each use of it as a count: in a factorial, or in a `range`.

    >>> import math
    >>> n = Counting.of(5, counted := [])
    >>> math.comb(n * (n - 1) // 2, 3), counted
    (120, [10])
    """

    counted: list[int]

    @staticmethod
    def of(value: int | Fraction, counted: list[int]) -> "Counting":
        number = Counting(value)
        number.counted = counted
        return number

    def made(self, value: Fraction) -> Fraction:
        return Counting.of(value, self.counted)

    def __index__(self) -> int:
        self.counted.append(abs(self.numerator))
        return self.numerator
