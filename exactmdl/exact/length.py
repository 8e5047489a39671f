"""CodeLength: an amount of information, in no particular unit."""

import operator
from fractions import Fraction
from math import inf
from typing import TYPE_CHECKING, overload

from exactmdl.exact.arithmetic import OrderRelation
from exactmdl.exact.errors import InvalidInput
from exactmdl.exact.functions import LN2, exp, log
from exactmdl.exact.reading import Number, is_number, read_parameter, read_probability
from exactmdl.exact.real import Real
from exactmdl.exact.short_products import short_probability

_NO_UNIT = "A CodeLength is no number until it has a unit. Take .bits or .nats."


def _nats(other: object) -> Real | None:
    """Return an operand in nats, or None if it is not a length.

    Only 0 and ±∞ are the same in every unit, so no other number stands for a length.
    """
    if isinstance(other, CodeLength):
        return other._nats
    if (isinstance(other, Real) or is_number(other)) and other in (0, inf, -inf):
        return Real(other)
    return None


def _scalar(value: object, name: str) -> Real | Fraction | None:
    """Read a factor or a divisor exactly. Return None if it is not a number."""
    if isinstance(value, Real):
        return value
    return read_parameter(value, name) if is_number(value) else None


class CodeLength:
    """A length −log p. It has no float(): take `.bits` or `.nats`.

    >>> length = CodeLength(bits=3) + code_length("1/3")
    >>> length, length.probability
    (CodeLength(4.5849625007211562 bits), Fraction(1, 24))
    """

    __slots__ = ("_nats",)
    _nats: Real

    def __init__(self, *, bits: Number | None = None, nats: Number | None = None) -> None:
        if bits is None and nats is not None:
            self._nats = nats if type(nats) is Real else Real(nats)
        elif bits is not None and nats is None:
            value = bits if type(bits) is Real else Real(bits)
            self._nats = value * LN2
        else:
            raise InvalidInput("A CodeLength takes either bits or nats.")

    @property
    def nats(self) -> Real:
        """−ln p."""
        return self._nats

    @property
    def bits(self) -> Real:
        """−log₂ p."""
        return self._nats._over_ln2()

    @property
    def probability(self) -> Fraction:
        """p as a Fraction, where it is rational. `exp(-length.nats)` is p as a Real, always."""
        short = None if self._nats._infinity else short_probability(self._nats._form)
        return exp(-self._nats).as_fraction() if short is None else short

    def __add__(self, other: "CodeLength | int") -> "CodeLength":
        nats = _nats(other)
        return NotImplemented if nats is None else CodeLength(nats=self._nats + nats)

    __radd__ = __add__

    def __sub__(self, other: "CodeLength | int") -> "CodeLength":
        nats = _nats(other)
        return NotImplemented if nats is None else CodeLength(nats=self._nats - nats)

    def __rsub__(self, other: int) -> "CodeLength":
        return (-self).__add__(other)

    def __neg__(self) -> "CodeLength":
        return CodeLength(nats=-self._nats)

    def __abs__(self) -> "CodeLength":
        return CodeLength(nats=abs(self._nats))

    def __bool__(self) -> bool:
        return bool(self._nats)

    def __mul__(self, factor: int | Fraction | Real) -> "CodeLength":
        scalar = _scalar(factor, "factor")
        return NotImplemented if scalar is None else CodeLength(nats=self._nats * scalar)

    __rmul__ = __mul__

    @overload
    def __truediv__(self, divisor: "CodeLength") -> Real: ...
    @overload
    def __truediv__(self, divisor: int | Fraction | Real) -> "CodeLength": ...
    def __truediv__(self, divisor: object) -> "CodeLength | Real":
        """Divide by a number, or by a length: that ratio is the same in every unit.

        >>> code_length("1/9") / code_length("1/3")
        Real(2)
        """
        if isinstance(divisor, CodeLength):
            return self._nats / divisor._nats
        scalar = _scalar(divisor, "divisor")
        if scalar is None:
            return NotImplemented
        return CodeLength(nats=self._nats / scalar)

    def _compare(self, other: object, relation: OrderRelation) -> bool:
        if (nats := _nats(other)) is not None:
            return self._nats._compare(nats, relation)
        if relation is not operator.eq and (isinstance(other, Real) or is_number(other)):
            raise TypeError(_NO_UNIT)
        return NotImplemented  # type: ignore[no-any-return]

    def __eq__(self, other: object) -> bool:
        return self._compare(other, operator.eq)

    def __lt__(self, other: "CodeLength | int") -> bool:
        return self._compare(other, operator.lt)

    def __le__(self, other: "CodeLength | int") -> bool:
        return self._compare(other, operator.le)

    def __gt__(self, other: "CodeLength | int") -> bool:
        return self._compare(other, operator.gt)

    def __ge__(self, other: "CodeLength | int") -> bool:
        return self._compare(other, operator.ge)

    if not TYPE_CHECKING:  # A type checker should refuse float(length) too.

        def __float__(self) -> float:
            raise TypeError(_NO_UNIT)

    def __format__(self, spec: str) -> str:
        return f"{self.bits:{spec}} bits"

    def __str__(self) -> str:
        return format(self)

    def __repr__(self) -> str:
        return f"CodeLength({self})"

    def _repr_latex_(self) -> str:
        return rf"${self.bits.latex()} \text{{ bits}}$"

    def __getstate__(self) -> tuple[None, dict[str, Real]]:
        return None, {"_nats": self._nats}  # Pickle's oldest protocols need this spelled out.


def code_length(p: Number) -> CodeLength:
    """Return −log p, exactly. It is infinite when p is 0.

    >>> code_length("1/6") == code_length("1/2") + code_length("1/3")
    True
    >>> code_length("1/8").bits
    Real(3)
    """
    if not isinstance(p, Real):
        p = read_probability(p, "p")
    elif not 0 <= p <= 1:
        raise InvalidInput(f"p is {p}, but a probability lies between 0 and 1.")
    return CodeLength(nats=-log(p))
