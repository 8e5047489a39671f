"""How exact values add, multiply and compare, infinity included."""

import math
import operator
import sys
from abc import abstractmethod
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Self, SupportsFloat, TypeAlias, TypeGuard

from flint import arb, fmpq

from exactmdl.exact.errors import InvalidInput
from exactmdl.exact.forms import ONE, Form, add, constant, evaluate, rational, scale
from exactmdl.exact.identities import simplify
from exactmdl.exact.operations import bundled, exponential, logarithm, multiply
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.exact.rationals import to_fmpq
from exactmdl.exact.reading import Number, is_nan, is_number, read_number
from exactmdl.exact.reduction import FULL_EFFORT
from exactmdl.exact.refinement import sign_of

if TYPE_CHECKING:
    import sympy

# `operator.lt` or one of its kin, as applied to two signs or to two balls that do not overlap
OrderRelation: TypeAlias = Callable[[int | arb, int | arb], bool]

# Forms of up to this many terms are merged at once. A larger number would copy more terms at each
# addition, and a smaller one would keep even short sums in several parts.
_SHORT_FORM = 32


def _is_expression(value: object) -> "TypeGuard[sympy.Expr]":
    """Tell a sympy expression by its class's interface. That loads nothing and walks no tree."""
    return hasattr(type(value), "free_symbols") and hasattr(type(value), "is_number")


def _unrounded(base: float) -> float | Fraction:
    """Return the Fraction that Python has just rounded to this base of a power, or else the base.

    Python 3.11 computes fraction ** x as float(fraction) ** x, and only its frame tells that from
    a float that the user meant. The other safe course is to refuse both, even 0.5 ** x.
    """
    frame = sys._getframe().f_back
    while frame and frame.f_code is not Fraction.__pow__.__code__:  # pandas may stand in between.
        frame = frame.f_back
    if frame is None:
        return base
    fraction: Fraction = frame.f_locals[frame.f_code.co_varnames[0]]
    return fraction if float(fraction) == base else base


def _times(left: Form, right: Form) -> Form:
    """Return the product. A rational times a power of ln 2 only scales the other form."""
    for form, other in (left, right), (right, left):
        if len(other) == 1:
            [((kind, _, power), factor)] = other.items()
            if kind == ONE:
                return scale(form, factor, power)
    return bundled(multiply([(left, 1), (right, 1)]))


class RealOperators:
    """The operators of Real.

    A value is the sum of a few forms whose lengths fall geometrically, as in a binary counter. So a
    sum of n terms taken one at a time costs n log n, and is never deep.
    """

    __slots__ = ("_ball", "_infinity", "_summands")
    _ball: arb | None  # an enclosure, once one has been needed
    _infinity: int  # +1 or −1 for an infinite value, else 0
    _summands: tuple[Form, ...]  # the forms, which add up to the value

    def __init__(self, value: Number = 0) -> None:
        self._summands = ({},)
        self._infinity = 0
        self._ball = None
        if type(value) is int or type(value) is fmpq:
            self._summands = (constant(value),)
        elif type(value) is float and value and math.isfinite(value):
            self._summands = (constant(fmpq(*value.as_integer_ratio())),)
        elif isinstance(value, RealOperators):
            self._summands = value._summands
            self._infinity = value._infinity
            self._ball = value._ball
        elif _is_expression(value) and not is_number(value):
            read = self._from_sympy(value)
            self._summands = read._summands
            self._infinity = read._infinity
        elif is_number(value) and not is_nan(value) and value in (math.inf, -math.inf):
            self._infinity = 1 if value == math.inf else -1
        else:
            self._summands = (constant(to_fmpq(read_number(value))),)

    @staticmethod
    @abstractmethod
    def _from_sympy(expression: "sympy.Expr") -> "RealOperators": ...

    @abstractmethod
    def __float__(self) -> float: ...

    @classmethod
    def _of(cls, form: Form, infinity: int = 0) -> Self:
        """Return the value of a form. An infinite value has the empty form."""
        self = object.__new__(cls)
        self._summands = (form,)
        self._infinity = infinity
        self._ball = None
        return self

    @property
    def _form(self) -> Form:
        """The value as one form. The summands are merged when it is first asked for."""
        summands = self._summands
        if len(summands) > 1:
            summands = self._summands = (add(summands),)
        return summands[0]

    def _over_ln2(self) -> Self:
        """Return self / ln 2, which turns nats into bits."""
        return self._of(scale(self._form, 1, -1), self._infinity)

    def _operand(self, other: object) -> Self | None:
        """Return the other operand as an exact value, or None if it is not a number."""
        if isinstance(other, type(self)):
            return other
        return type(self)(other) if type(other) is int or is_number(other) else None

    def _enclosed(self) -> arb:
        """Return a first ball. It is kept, so that a sort evaluates each value once."""
        if self._ball is None:
            self._ball = at_precision(FIRST_PRECISION, evaluate, self._form)
        return self._ball

    def __reduce__(self) -> tuple[object, ...]:
        return type(self)._of, (self._form, self._infinity)

    @property
    def is_infinite(self) -> bool:
        """Whether the value is +∞ or −∞."""
        return self._infinity != 0

    def sign(self) -> int:
        """Return −1, 0 or 1, exactly, or raise Undecided."""
        return self._infinity or sign_of(self._form)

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
        summands: list[Form] = []
        for form in sorted(self._summands + y._summands, key=len, reverse=True):
            # Each summand must be more than twice as long as the next.
            while summands and len(summands[-1]) <= 2 * len(form) + _SHORT_FORM:
                form = add([summands.pop(), form])
            summands.append(form)
        result = self._of(summands[0])
        result._summands = tuple(summands)
        return result

    __radd__ = __add__

    def __sub__(self, other: SupportsFloat) -> Self:
        if (y := self._operand(other)) is None:
            return NotImplemented
        return self + -y

    def __rsub__(self, other: SupportsFloat) -> Self:
        return (-self).__add__(other)

    def __mul__(self, other: SupportsFloat) -> Self:
        if (y := self._operand(other)) is None:
            return NotImplemented
        if self._infinity or y._infinity:
            sign = self.sign() * y.sign()
            if sign == 0:
                raise InvalidInput("0 · ∞ has no value.")
            return self._of({}, sign)
        if y is self:  # The square of a fraction needs no gcd.
            return self**2
        return self._of(_times(self._form, y._form))

    __rmul__ = __mul__

    def __truediv__(self, other: SupportsFloat) -> Self:
        if (y := self._operand(other)) is None:
            return NotImplemented
        if self._infinity and y._infinity:
            raise InvalidInput("∞ / ∞ has no value.")
        divisor = rational(y._form)
        reciprocal = self._of(constant(1 / divisor)) if divisor else y**-1
        return self.__mul__(reciprocal)

    def __rtruediv__(self, other: SupportsFloat) -> Self:
        if (x := self._operand(other)) is None:
            return NotImplemented
        return x / self

    def __pow__(self, exponent: SupportsFloat) -> Self:
        if (y := self._operand(exponent)) is None:
            return NotImplemented
        n = None if y._infinity else rational(y._form)
        if n is None or n.q != 1:
            if self.sign() >= 0:
                return self._real_power(y)
            # The exponent may yet be whole, as ln 27 / ln 3 is.
            n = None if y._infinity else rational(simplify(y._form, FULL_EFFORT))
            if n is None or n.q != 1:
                raise InvalidInput("A negative number has only whole powers.")
        if n == 0:
            return self._of(constant(1))
        if self._infinity:
            sign = self._infinity if n.p % 2 else 1
            return self._of({}, sign) if n > 0 else self._of(constant(0))
        if n < 0 and not self:
            raise ZeroDivisionError("division by an exact zero")
        return self._of(multiply([(self._form, int(n.p))]))

    def _real_power(self, y: Self) -> Self:
        """Return e^(y ln x) for x ≥ 0, or its limit where x or y is at an end of its range."""
        if self and not self._infinity and not y._infinity:
            return self._of(exponential(_times(logarithm(self._form), y._form)))
        if self > 1:
            sign_of_log = 1
        elif self < 1:
            sign_of_log = -1
        else:
            sign_of_log = 0
        growth = sign_of_log * y.sign()  # the sign of y ln x
        if growth == 0:
            return type(self)(1)
        if growth < 0:
            return type(self)(0)
        if not self:
            raise ZeroDivisionError("division by an exact zero")
        return type(self)(math.inf)

    def __rpow__(self, base: SupportsFloat) -> Self:
        if isinstance(base, float):
            base = _unrounded(base)
        if (x := self._operand(base)) is None:
            return NotImplemented
        return x**self

    def _compare(self, other: object, relation: OrderRelation) -> bool:
        if not isinstance(other, RealOperators):
            if is_nan(other):
                return False
            # Left to itself, sympy would compare a constant by its structure, or by floats.
            if not (is_number(other) or (_is_expression(other) and other.is_number)):
                return NotImplemented  # type: ignore[no-any-return]
            other = type(self)(other)
        if self._infinity or other._infinity:
            return relation(self._infinity, other._infinity)
        if relation is not operator.eq:  # Equal values often cancel with no ball at all.
            ours, theirs = self._enclosed(), other._enclosed()
            if not ours.overlaps(theirs):
                return relation(ours, theirs)
        return relation(sign_of(add([self._form, scale(other._form, -1)])), 0)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, complex) and not other.imag:
            other = other.real
        return self._compare(other, operator.eq)

    def __lt__(self, other: SupportsFloat) -> bool:
        return self._compare(other, operator.lt)

    def __le__(self, other: SupportsFloat) -> bool:
        return self._compare(other, operator.le)

    def __gt__(self, other: SupportsFloat) -> bool:
        return self._compare(other, operator.gt)

    def __ge__(self, other: SupportsFloat) -> bool:
        return self._compare(other, operator.ge)
