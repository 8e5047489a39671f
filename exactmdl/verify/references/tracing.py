"""Numbers that trace a reference's arithmetic, to show terms that its result hides.

Rational arithmetic leaves no sign in its result, and nor does `math.comb`. So the reference is run
again, with traced numbers as its arguments. Such a run only widens the rounding envelope. It never
gives an exact value.
"""

import operator
from collections.abc import Callable
from fractions import Fraction

from exactmdl.verify.inputs.kinds.numbers import rounded


class _TracedNumber(Fraction):
    """A fraction whose arithmetic gives traced numbers too."""

    def traced(self, value: Fraction) -> Fraction:
        """Return the traced number that stands for the exact result of an operation."""
        raise NotImplementedError


def _traced_method(
    operation: Callable[[object, object], object], *, is_reflected: bool
) -> Callable[[_TracedNumber, object], object]:
    """Return the method, such as `__add__` or `__radd__`, that traces a binary operation."""

    def method(self: _TracedNumber, other: object) -> object:
        plain = Fraction(self)
        if isinstance(other, _TracedNumber):
            other = Fraction(other)
        value = operation(other, plain) if is_reflected else operation(plain, other)
        return self.traced(Fraction(value)) if isinstance(value, int | Fraction) else value

    return method


for _name in "add", "sub", "mul", "truediv", "floordiv", "pow":
    _operation = getattr(operator, _name)
    setattr(_TracedNumber, f"__{_name}__", _traced_method(_operation, is_reflected=False))
    setattr(_TracedNumber, f"__r{_name}__", _traced_method(_operation, is_reflected=True))
_TracedNumber.__neg__ = lambda self: self * -1  # type: ignore[method-assign]


def rounding_to(bits: int) -> type[Fraction]:
    """Return a type whose arithmetic is that of floats with so many bits.

    >>> float(1 - (1 + rounding_to(53)(1, 2**60)))
    0.0
    """

    class TracedFloat(_TracedNumber):
        def traced(self, value: Fraction) -> Fraction:
            return TracedFloat(rounded(float(value), bits))

        def __hash__(self) -> int:  # type: ignore[override]
            # A cache in the reference must not give what this run rounded to an exact one.
            return hash((self.numerator, self.denominator, bits))

    return TracedFloat


class TracedCount(_TracedNumber):
    """A whole number that lists each use of it as a count: in a factorial, or in a `range`.

    >>> import math
    >>> counts = []
    >>> n = TracedCount.of(5, counts)
    >>> math.comb(n * (n - 1) // 2, 3), counts
    (120, [10])
    """

    counts: list[int]

    @staticmethod
    def of(value: int | Fraction, counts: list[int]) -> "TracedCount":
        """Return the value as a number that, like all computed from it, adds to this list."""
        number = TracedCount(value)
        number.counts = counts
        return number

    def traced(self, value: Fraction) -> Fraction:
        return TracedCount.of(value, self.counts)

    def __index__(self) -> int:
        self.counts.append(abs(self.numerator))
        return self.numerator
