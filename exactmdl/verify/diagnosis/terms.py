"""The terms of which a residual, a formula for a function's error, is made.

They are those that a slip in such code naturally leaves, such as log n or a sum over the counts.
Each is a function of one input `v`, and gives a double or a sympy expression according to its type.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations, islice, product
from typing import TYPE_CHECKING, Any, TypeAlias

from exactmdl.verify.inputs import kinds
from exactmdl.verify.inputs.arguments import Arguments, leaves, transposed
from exactmdl.verify.inputs.axes import names_in, numbers_in
from exactmdl.verify.quantities.quantity import Quantity

if TYPE_CHECKING:
    import sympy

TermInput: TypeAlias = "NumericInput | SymbolicInput"
TermValue: TypeAlias = "float | Fraction | sympy.Expr"
NaturalTerm: TypeAlias = Callable[[TermInput], TermValue]
CountSummand: TypeAlias = Callable[[Any], TermValue]  # Of one count: an int or a symbol.

CELLS, ROWS, COLUMNS = "cells", "row_sums", "column_sums"
MOST_PAIRS = 3  # of arguments that have terms together. More would make the fit slow.
# So many terms of the size, and then so many of the symbols, are the plainest and come first.
PLAINEST_OF_SIZE, PLAINEST_OF_SYMBOLS = 4, 5
HALF = Fraction(1, 2)
# What a slip may add to the argument of a logarithm, the likeliest first.
SHIFTS = [HALF * k for k in (0, 2, -2, 1, -1, 4, 3)]


def _is_table(quantity: Quantity) -> bool:
    return isinstance(next(iter(quantity.kinds.values())), kinds.Table)


def _has_symbols(quantity: Quantity) -> bool:
    """Whether its inputs have a number of symbols, m."""
    return quantity.is_counted or quantity.symbols is not None


class NumericInput:
    """One input, as doubles. As in most code, a logarithm of 0 is left out."""

    pi = math.pi
    ceiling, floor = staticmethod(math.ceil), staticmethod(math.floor)
    least = staticmethod(min)

    def __init__(self, quantity: Quantity, arguments: Arguments, exact: float) -> None:
        self.arguments = arguments
        self.exact = exact
        self.n = quantity.size(*arguments)
        self._tallies: dict[str, Counter[int]] = {}
        if quantity.is_counted:
            first = arguments[0]
            self.rows = len(first)
            self.m = len(first[0] if first and _is_table(quantity) else first)
        if quantity.symbols:
            self.m = quantity.symbols(*arguments)

    def width(self, i: int, name: str) -> int:
        """Return the number of columns of argument i."""
        return len(self.arguments[i][0])

    def argument(self, i: int, name: str) -> TermValue:
        return self.arguments[i]

    def count(self, i: int) -> TermValue:
        return self.arguments[0][i]

    def log(self, x: TermValue) -> float:
        return math.log(x) if x > 0 else 0.0

    def loggamma(self, x: TermValue) -> float:
        return math.lgamma(x) if x > 0 else 0.0

    def sum(self, f: CountSummand, over: str, low: int = 0, high: float = math.inf) -> float:
        """Return Σ f(c) over the counts, or the row or column sums, that lie from low to high."""
        if over not in self._tallies:
            first = self.arguments[0]
            if over == CELLS:
                self._tallies[over] = Counter(leaves(first))
            else:
                lines = first if over == ROWS else transposed(first)
                self._tallies[over] = Counter(map(sum, lines))
        return math.fsum(k * f(c) for c, k in self._tallies[over].items() if low <= c <= high)


class SymbolicInput:
    """Any input, in symbols: n, m, exact, rows, and the arguments by their names."""

    def __init__(self, quantity: Quantity) -> None:
        import sympy

        self.sympy = sympy
        self.name = next(iter(quantity.arguments))
        self.is_table = _is_table(quantity)
        self.n, self.m = map(sympy.Symbol, names_in(quantity))
        self.exact = sympy.Symbol("exact")
        self.rows = sympy.Symbol(f"len({self.name})" if "rows" in quantity.arguments else "rows")
        self.pi = sympy.pi
        self.ceiling, self.floor = sympy.ceiling, sympy.floor
        self.least = sympy.Min
        self.log, self.loggamma = sympy.log, sympy.loggamma

    def argument(self, i: int, name: str) -> "sympy.Expr":
        return self.sympy.Symbol(name)

    def width(self, i: int, name: str) -> "sympy.Expr":
        return self.sympy.Symbol(f"len({name}[0])")

    def count(self, i: int) -> "sympy.Expr":
        return self.sympy.IndexedBase(self.name)[self.m + i if i < 0 else i]

    def sum(self, f: CountSummand, over: str, low: int = 0, high: float = math.inf) -> "sympy.Expr":
        """Return the sum that `NumericInput.sum` computes. `high` is `low` or infinite."""
        sympy = self.sympy
        i, j = sympy.symbols("i j", integer=True)
        rows, columns = (i, 0, self.rows - 1), (j, 0, self.m - 1)
        base = sympy.IndexedBase(self.name)
        if over == ROWS:
            c, ranges = sympy.Sum(base[i, j], columns), [rows]
        elif over == COLUMNS:
            c, ranges = sympy.Sum(base[i, j], rows), [columns]
        elif self.is_table:
            c, ranges = base[i, j], [rows, columns]
        else:
            c, ranges = base[j], [columns]
        if low == high:
            inside = sympy.Eq(c, low)
        elif low > 0:
            inside = c >= low
        else:
            inside = True
        return sympy.Sum(sympy.Piecewise((f(c), inside), (0, True)), *ranges)


def one(v: TermInput) -> TermValue:
    return 1


def exact(v: TermInput) -> TermValue:
    return v.exact


def of_size(v: TermInput) -> TermValue:
    return v.n


# The first terms that an expansion for large n leaves out.
RECIPROCALS: list[NaturalTerm] = [lambda v: 1 / v.n, lambda v: v.m / v.n]
_OF_SIZE: list[NaturalTerm] = [
    one,
    exact,
    lambda v: v.log(v.n),
    of_size,
    lambda v: v.exact / v.n,
    lambda v: v.exact * v.n,
    RECIPROCALS[0],
    lambda v: v.log(v.n + 1),
    lambda v: v.log(v.n - 1),
    lambda v: v.n * v.log(v.n),
    lambda v: v.n * v.log(v.n / (v.n - 1)),
    lambda v: v.loggamma(v.n + 1),
    lambda v: v.log(v.n) / v.n,
    lambda v: v.log(v.log(v.n) / v.log(2)),
    lambda v: v.floor(v.log(v.n) / v.log(2)),
    lambda v: v.exact / (v.n - 1),
    lambda v: v.exact / (v.n + 1),
    lambda v: v.ceiling(v.exact) - v.exact,
    lambda v: v.floor(v.exact) - v.exact,
    lambda v: v.floor(v.exact + HALF) - v.exact,
    lambda v: v.log(v.exact),
    lambda v: 2**v.exact,
    lambda v: 2**-v.exact,
    lambda v: abs(v.exact),
    lambda v: v.exact**HALF,
    lambda v: v.exact**2,
]
_OF_SYMBOLS: list[NaturalTerm] = [
    lambda v: v.m,
    lambda v: v.log(v.m),
    lambda v: v.m * v.log(v.n),
    lambda v: v.n * v.log(v.m),
    lambda v: v.m * v.log(v.m),
    lambda v: v.loggamma(v.m),
    lambda v: v.loggamma(v.m + 1),
    lambda v: v.loggamma(v.m / 2),
    lambda v: v.log(v.m - 1),
    lambda v: v.log(v.n + v.m),
    lambda v: v.log(v.n + v.m - 1),
    lambda v: v.log(v.n + v.m / 2),
    lambda v: v.log(v.n + v.m / 2 - 1),
    lambda v: v.m * v.log(v.n + 1),
    lambda v: v.loggamma(v.n + v.m),
    lambda v: v.loggamma(v.n + v.m / 2),
    lambda v: v.loggamma(v.n + 2),
    lambda v: v.loggamma(v.n + v.m) - v.loggamma(v.m),
    lambda v: v.loggamma(v.n + v.m / 2) - v.loggamma(v.m / 2),
    RECIPROCALS[1],
    lambda v: v.exact / v.m,
    lambda v: v.exact * v.m,
    lambda v: v.exact / v.log(v.m),
]
_OF_LISTS: list[NaturalTerm] = [
    *(lambda v, i=i: v.loggamma(v.count(i) + 1) for i in (0, -1)),
    *(lambda v, i=i: v.loggamma(v.count(i) + HALF) for i in (0, -1)),
    *(lambda v, i=i: v.log(v.count(i) + 1) for i in (0, -1)),
    *(lambda v, i=i: v.count(i) * v.log(v.count(i) / v.n) for i in (0, -1)),
    lambda v: v.sum(lambda c: 1, CELLS, 1, 1) * v.log(v.n),
    lambda v: v.sum(lambda c: 1, CELLS, 0, 0) * v.log(v.n),
    lambda v: v.sum(lambda c: v.log(c + HALF), CELLS),
    lambda v: v.sum(lambda c: v.log(c - HALF), CELLS, 1),
    lambda v: v.sum(lambda c: v.loggamma(c + HALF), CELLS),
]
_OF_TABLES: list[NaturalTerm] = [
    lambda v: v.rows,
    lambda v: v.rows * v.m,
    lambda v: v.rows * v.log(v.m),
    lambda v: v.rows * v.loggamma(v.m),
    lambda v: v.rows * (v.m - 1) * v.log(v.n),
    lambda v: (v.rows - 1) * (v.m - 1),
    lambda v: (v.rows - 1) * (v.m - 1) * v.log(v.n),
    lambda v: (v.rows - 1) * (v.m - 1) / v.n,
    lambda v: v.log(v.rows),
    lambda v: v.exact / v.rows,
    lambda v: v.sum(lambda c: v.log(c + v.m), ROWS),
    lambda v: v.sum(lambda c: v.log(c + v.m - 1), ROWS),
    lambda v: v.sum(lambda c: v.loggamma(c + v.m), ROWS),
    lambda v: v.sum(lambda c: v.loggamma(v.m), ROWS, 0, 0),
    lambda v: v.sum(lambda c: v.log(v.m), ROWS, 1),
]


def _sums(over: str) -> list[NaturalTerm]:
    return [
        lambda v: v.sum(lambda c: 1, over, 0, 0),
        lambda v: v.sum(v.log, over, 1),
        lambda v: v.sum(lambda c: v.log(c + 1), over),
        lambda v: v.sum(lambda c: v.log(c + 2), over),
        lambda v: v.sum(lambda c: v.log(c - 1), over, 2),
        lambda v: v.sum(lambda c: v.loggamma(c + 1), over),
        lambda v: v.sum(lambda c: c * v.log(c), over, 1),
    ]


def _sums_between(low: int, high: float) -> list[NaturalTerm]:
    """Return terms of only those counts that a trigger singles out."""
    return [
        lambda v: v.sum(lambda c: 1, CELLS, low, high),
        lambda v: v.sum(v.log, CELLS, low, high),
        lambda v: v.sum(lambda c: v.log(c + 1), CELLS, low, high),
        lambda v: v.sum(lambda c: v.log(c - HALF), CELLS, low, high),
        lambda v: v.sum(lambda c: c, CELLS, low, high),
        lambda v: v.sum(lambda c: 1 / c, CELLS, low, high),
    ]


def _of_argument(i: int, name: str, has_symbols: bool) -> Iterator[NaturalTerm]:
    """Return terms in an argument x that is one number."""
    terms: list[Callable[[TermInput, Any], TermValue]] = [
        lambda v, x: x,
        lambda v, x: v.log(x),
        lambda v, x: v.log(x + 1),
        lambda v, x: v.loggamma(x),
        lambda v, x: v.loggamma(x + 1),
        lambda v, x: x * v.log(v.n),
        lambda v, x: v.log(v.n - x),
        lambda v, x: v.log(v.n - x + 1),
        lambda v, x: v.loggamma(v.n - x + 1),
        lambda v, x: v.least(x, v.n),
    ]
    if has_symbols:
        terms += [
            lambda v, x: v.least(x, v.n) * v.log(v.m),
            lambda v, x: x * v.log(v.m),
            lambda v, x: v.m * v.loggamma(x),
            lambda v, x: v.loggamma(v.m * x),
            lambda v, x: v.loggamma(v.n + v.m * x) - v.loggamma(v.m * x),
            lambda v, x: v.loggamma(v.n + x) - v.loggamma(x),
            lambda v, x: v.log(v.n + v.m * x),
        ]
    return (lambda v, term=term: term(v, v.argument(i, name)) for term in terms)


def _of_pair(first: tuple[int, str], second: tuple[int, str]) -> Iterator[NaturalTerm]:
    """Return terms in two such arguments, each given by its place and its name."""
    terms: list[Callable[[TermInput, TermValue, TermValue], TermValue]] = [
        lambda v, x, y: v.log(x + y),
        lambda v, x, y: v.loggamma(x + y),
        lambda v, x, y: x * v.log(y),
        lambda v, x, y: y * v.log(x),
    ]
    return (lambda v, f=f: f(v, v.argument(*first), v.argument(*second)) for f in terms)


def _of_width(i: int, name: str) -> list[NaturalTerm]:
    """Return terms in the number of columns of a data set, such as a penalty for each regressor."""
    return [
        lambda v: v.width(i, name),
        lambda v: v.width(i, name) * v.log(v.n),
        lambda v: v.n * v.log(v.n / (v.n - v.width(i, name))),
    ]


def terms_for(quantity: Quantity, arity: int, counts: Iterable[int]) -> list[NaturalTerm]:
    """Return the terms that suit a quantity, the plainest first. `counts` are a trigger's."""
    has_symbols = _has_symbols(quantity)
    of_symbols = _OF_SYMBOLS if has_symbols else []
    terms = _OF_SIZE[:PLAINEST_OF_SIZE] + of_symbols[:PLAINEST_OF_SYMBOLS]
    terms += _OF_SIZE[PLAINEST_OF_SIZE:] + of_symbols[PLAINEST_OF_SYMBOLS:]
    if _is_table(quantity):
        terms += _OF_TABLES + _sums(ROWS) + _sums(COLUMNS) + _sums(CELLS)
    elif quantity.is_counted:
        terms += _sums(CELLS) + _OF_LISTS
    if quantity.is_counted:
        for count in counts:
            how_many_equal, *_ = _sums_between(count, count)
            terms += [*_sums_between(count, math.inf), how_many_equal]
    for i, (name, kind) in enumerate(list(quantity.kinds.items())[:arity]):
        if isinstance(kind, kinds.AnyInteger | kinds.AnyFloat) and name != names_in(quantity).n:
            terms += _of_argument(i, name, has_symbols)
        elif isinstance(kind, kinds.Rows) and not has_symbols:
            terms += _of_width(i, name)
    for first, second in islice(combinations(numbers_in(quantity), 2), MOST_PAIRS):
        terms += _of_pair(first, second)
    return terms


def _of_linear_form(name: str, a: int, b: Fraction, c: Fraction, v: TermInput) -> TermValue:
    """Return f(a n + b m + c), for the function of this name. There need be no m if b is 0."""
    return getattr(v, name)(a * v.n + b * v.m + c if b else a * v.n + c)


def _of_shifted_counts(name: str, a: int, c: Fraction, v: TermInput) -> TermValue:
    """Return Σ f(a x + c) over the counts x, for the function of this name."""
    return v.sum(lambda x: getattr(v, name)(a * x + c), CELLS)


def slipped_terms(quantity: Quantity) -> list[NaturalTerm]:
    """Return logarithms and log-gammas whose arguments are a little off, as by 1 or by ½."""
    names = "loggamma", "log"
    multiples_of_m = SHIFTS if _has_symbols(quantity) else [Fraction(0)]
    terms: list[NaturalTerm] = []
    for name, a, b, c in product(names, (1, 0, 2), multiples_of_m, SHIFTS):
        if a or b:
            terms.append(partial(_of_linear_form, name, a, b, c))
    if quantity.is_counted:
        for name, a, c in product(names, (1, 2), SHIFTS):
            terms.append(partial(_of_shifted_counts, name, a, c))
    return terms


def value_of(term: NaturalTerm, values: NumericInput) -> float:
    """Return the term as a double, or NaN where it has none."""
    try:
        return float(term(values))
    except (ArithmeticError, ValueError, TypeError, IndexError):
        return math.nan
