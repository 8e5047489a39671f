"""The few operations that closed forms are written in.

A Formula only records its terms. `codes.evaluation` turns it into a Real, `arrays` into correctly
rounded doubles, and `symbolic` into a sympy expression. So a formula's arguments may be exact
numbers, numpy columns or sympy symbols. It may only add and subtract counts, as their products
would overflow in an array. Real values may be multiplied too.
"""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from exactmdl.codes.vectors import Matrix as Matrix
from exactmdl.codes.vectors import Value as Value
from exactmdl.codes.vectors import Vector as Vector

Operation: TypeAlias = Literal[
    "log_rising", "x_log_x", "x_log_y", "log", "log_nml_sum", "log_2pi_e"
]
# (c, f, x, a) stands for c · Σᵢ f(xᵢ), or for c · Σᵢ f(xᵢ; aᵢ) where f has a parameter.
Term: TypeAlias = tuple[Value, Operation, Vector, Vector]


class Formula:
    """A sum of terms, in nats. The sum as a whole may be divided once, as the last step."""

    __slots__ = ("divisor", "terms")

    def __init__(self, terms: list[Term], divisor: Value = None) -> None:
        self.terms, self.divisor = terms, divisor

    def __add__(self, other: "Formula") -> "Formula":
        return add([self, other])

    def __sub__(self, other: "Formula") -> "Formula":
        assert self.divisor is other.divisor is None
        terms = self.terms.copy()
        for c, f, x, a in other.terms:
            terms.append((-c, f, x, a))
        return Formula(terms)

    def __mul__(self, factor: Value) -> "Formula":
        return Formula([(c * factor, f, x, a) for c, f, x, a in self.terms], self.divisor)

    def over(self, divisor: Value) -> "Formula":
        """Return the sum divided by `divisor`. Nothing can be added to the result."""
        assert self.divisor is None
        return Formula(self.terms, divisor)


def add(formulas: Iterable[Formula]) -> Formula:
    """The sum of any number of formulas."""
    terms = []
    for formula in formulas:
        assert formula.divisor is None
        terms += formula.terms
    return Formula(terms)


def log_rising(a: Vector, n: Vector) -> Formula:
    """Σ ln (aᵢ)_nᵢ, for the rising factorial (a)_n = a (a + 1) ⋯ (a + n − 1) = Γ(a + n)/Γ(a)."""
    return Formula([(1, "log_rising", n, a)])


def log_factorials(n: Vector) -> Formula:
    """Σ ln nᵢ!, as n! = (1)_n."""
    return log_rising([1] * len(n), n)


def sum_x_log_x(*vectors: Vector) -> Formula:
    """Σ x ln x over all their entries, where 0 ln 0 = 0."""
    return Formula([(1, "x_log_x", x, ()) for x in vectors])


def x_log_x(*x: Value) -> Formula:
    """x ln x, or its sum over a few values."""
    return Formula([(1, "x_log_x", x, ())])


def sum_x_log_y(x: Vector, y: Vector) -> Formula:
    """Σ xᵢ ln yᵢ, where 0 ln 0 = 0."""
    return Formula([(1, "x_log_y", x, y)])


def log(x: Value) -> Formula:
    """ln x."""
    return Formula([(1, "log", (x,), ())])


def log_nml_sum(n: Value, m: int) -> Formula:
    """ln C(n, m), the logarithm of NML's normaliser for n observations of m symbols."""
    return Formula([(1, "log_nml_sum", (n,), (m,))])


LOG_2PI_E = Formula([(1, "log_2pi_e", (), ())])
