"""How exact values add, multiply and compare, infinity included."""

import math
import numbers
import operator
from collections.abc import Callable
from decimal import Decimal
from typing import Any, Self, SupportsFloat

from flint import arb, fmpq, fmpz

from exactmdl.exact.errors import InvalidInput
from exactmdl.exact.forms import ONE, Form, add, constant, rational, scale, size
from exactmdl.exact.operations import exponential, logarithm, multiply
from exactmdl.exact.rationals import brief, check_fraction_bits, to_fmpq
from exactmdl.exact.reading import Number, read_number
from exactmdl.exact.refinement import settle


def _sign_of_ball(ball: arb) -> int | None:
    return 1 if ball > 0 else -1 if ball < 0 else 0 if ball.is_zero() else None


def _sign_of_rational(value: fmpq) -> int:
    return (value > 0) - (value < 0)


def _is_nan(value: object) -> bool:
    if isinstance(value, Decimal):
        return value.is_nan()
    return isinstance(value, numbers.Real) and value != value


class Arithmetic:
    """The operators of Real.

    A value is a few forms whose lengths fall geometrically, as in a binary counter. So a sum of n
    terms taken one at a time costs n log n, and is never deep.
    """

    __slots__ = ("_infinity", "_runs")
    _infinity: int  # +1 or −1 for an infinite value, else 0
    _runs: tuple[Form, ...]

    def __init__(self, value: Number = 0) -> None:
        self._runs, self._infinity = ({},), 0
        if isinstance(value, Arithmetic):
            self._runs, self._infinity = value._runs, value._infinity
        elif isinstance(value, int | fmpz | fmpq):
            self._runs = (constant(int(value) if isinstance(value, int) else fmpq(value)),)
        elif (
            not _is_nan(value)
            and isinstance(value, numbers.Real | Decimal)
            and (value in (math.inf, -math.inf))
        ):
            self._infinity = 1 if value == math.inf else -1
        else:
            self._runs = (constant(to_fmpq(read_number(value))),)

    @classmethod
    def _of(cls, form: Form, infinity: int = 0) -> Self:
        self = object.__new__(cls)
        self._runs, self._infinity = (form,), infinity
        return self

    @property
    def _form(self) -> Form:
        runs = self._runs
        if len(runs) > 1:
            runs = self._runs = (add(runs),)
        return runs[0]

    def _operand(self, other: Any) -> Self | None:
        if isinstance(other, type(self)):
            return other
        return type(self)(other) if isinstance(other, numbers.Real | Decimal) else None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._of, (self._form, self._infinity)

    @property
    def is_infinite(self) -> bool:
        """Whether the value is +∞ or −∞."""
        return self._infinity != 0

    def sign(self) -> int:
        """Return −1, 0 or 1, exactly, or raise Undecided."""
        return self._infinity or settle(self._form, 0, _sign_of_ball, _sign_of_rational)

    def __bool__(self) -> bool:
        return self.sign() != 0

    def __pos__(self) -> Self:
        return self

    def __neg__(self) -> Self:
        return self._of(scale(self._form, -1), -self._infinity)

    def __abs__(self) -> Self:
        return -self if self.sign() < 0 else self

    def __add__(self, other: SupportsFloat) -> Self:
        if (y := self._operand(other)) is None:
            return NotImplemented
        if self._infinity * y._infinity < 0:
            raise InvalidInput("∞ − ∞ has no value.")
        if self._infinity or y._infinity:
            return self if self._infinity else y
        runs: list[Form] = []
        for run in sorted(self._runs + y._runs, key=len, reverse=True):
            while runs and len(runs[-1]) <= 2 * len(run) + 32:
                run = add([runs.pop(), run])
            runs.append(run)
        result = self._of(runs[0])
        result._runs = tuple(runs)
        return result

    __radd__ = __add__

    def __sub__(self, other: SupportsFloat) -> Self:
        y: Any = self._operand(other)
        return NotImplemented if y is None else self + -y

    def __rsub__(self, other: SupportsFloat) -> Self:
        return (-self).__add__(other)

    def __mul__(self, other: SupportsFloat) -> Self:
        if (y := self._operand(other)) is None:
            return NotImplemented
        if self._infinity or y._infinity:
            if not (sign := self.sign() * y.sign()):
                raise InvalidInput("0 · ∞ has no value.")
            return self._of({}, sign)
        for form, other_form in (self._form, y._form), (y._form, self._form):
            if len(other_form) == 1:
                [((kind, _, power), factor)] = other_form.items()
                if kind == ONE:
                    if (bits := fmpq(factor).height_bits()) > 2**12:
                        check_fraction_bits(size(form) + bits)
                        factor = fmpq(factor)  # Python's own product is slow at this size.
                    return self._of(scale(form, factor, power))
        return self._of(multiply([(self._form, 1), (y._form, 1)]))

    __rmul__ = __mul__

    def __truediv__(self, other: SupportsFloat) -> Self:
        if (y := self._operand(other)) is None:
            return NotImplemented
        if self._infinity and y._infinity:
            raise InvalidInput("∞ / ∞ has no value.")
        divisor = rational(y._form)
        reciprocal: Any = self._of(constant(1 / divisor)) if divisor else y**-1
        return self.__mul__(reciprocal)

    def __rtruediv__(self, other: SupportsFloat) -> Self:
        x: Any = self._operand(other)
        return NotImplemented if x is None else x / self

    def __pow__(self, exponent: SupportsFloat) -> Self:
        if (y := self._operand(exponent)) is None:
            return NotImplemented
        n = None if y._infinity else rational(y._form)
        if n is None or n.q != 1:
            if self._infinity or y._infinity or self.sign() <= 0:
                raise InvalidInput("Only a finite positive number has powers that are not whole.")
            return self._of(exponential((self._of(logarithm(self._form)) * exponent)._form))
        if n == 0:
            return self._of(constant(1))
        if self._infinity:
            return self._of({}, self._infinity ** int(n.p % 2) if n > 0 else 0)
        if n < 0 and not self:
            raise ZeroDivisionError("division by an exact zero")
        return self._of(multiply([(self._form, int(n.p))]))

    def __rpow__(self, base: SupportsFloat) -> Self:
        x: Any = self._operand(base)
        return NotImplemented if x is None else x**self

    def _compare(self, other: Any, relation: Callable[[int, int], bool]) -> bool:
        if _is_nan(other):
            return False
        if (y := self._operand(other)) is None:
            if getattr(other, "is_number", None) is True:  # sympy would answer by its structure.
                raise InvalidInput(
                    f"{brief(other)} is not rational, so it has no exact order here."
                )
            return NotImplemented  # type: ignore[no-any-return]
        if self._infinity or y._infinity:
            return relation(self._infinity, y._infinity)
        return relation(self._of(add([self._form, scale(y._form, -1)])).sign(), 0)

    def __eq__(self, other: object) -> bool:
        return self._compare(other, operator.eq)

    def __lt__(self, other: SupportsFloat) -> bool:
        return self._compare(other, operator.lt)

    def __le__(self, other: SupportsFloat) -> bool:
        return self._compare(other, operator.le)

    def __gt__(self, other: SupportsFloat) -> bool:
        return self._compare(other, operator.gt)

    def __ge__(self, other: SupportsFloat) -> bool:
        return self._compare(other, operator.ge)
