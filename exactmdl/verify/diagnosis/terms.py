"""The natural terms of which a residual is made. Each serves for doubles and for sympy."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations, islice, product
from typing import Any, TypeAlias

from exactmdl.verify.inputs import kinds
from exactmdl.verify.inputs.arguments import Arguments, leaves, transposed
from exactmdl.verify.inputs.axes import names_in, numbers_in
from exactmdl.verify.quantities.quantity import Quantity

NaturalTerm: TypeAlias = Callable[[Any], Any]  # of `NumericInput` or `SymbolicInput`

CELLS, ROWS, COLUMNS = "cells", "row_sums", "column_sums"
MOST_PAIRS = 3  # of arguments that have terms together. More would make the fit slow.


def _is_table(quantity: Quantity) -> bool:
    return isinstance(next(iter(quantity.kinds.values())), kinds.Table)


class NumericInput:
    """One input, as doubles. As in most code, a logarithm of 0 is left out."""

    pi, ceiling, floor, least = math.pi, math.ceil, math.floor, min

    def __init__(self, quantity: Quantity, arguments: Arguments, exact: float) -> None:
        self.arguments, self.exact, self.n = arguments, exact, quantity.size(*arguments)
        self._tallies: dict[str, Counter[int]] = {}
        if quantity.is_counted:
            first = arguments[0]
            self.rows = len(first)
            self.m = len(first[0] if first and _is_table(quantity) else first)
        if quantity.symbols:
            self.m = quantity.symbols(*arguments)

    def width(self, i: int, name: str) -> Any:
        return len(self.arguments[i][0])

    def argument(self, i: int, name: str) -> Any:
        return self.arguments[i]

    def count(self, i: int) -> Any:
        return self.arguments[0][i]

    def log(self, x: float) -> float:
        return math.log(x) if x > 0 else 0.0

    def loggamma(self, x: float) -> float:
        return math.lgamma(x) if x > 0 else 0.0

    def sum(self, f: NaturalTerm, over: str, low: int = 0, high: float = math.inf) -> float:
        """Σ f(c) over the counts, or the row or column sums, that lie from low to high."""
        if over not in self._tallies:
            first = self.arguments[0]
            lines = transposed(first) if over == COLUMNS else first
            self._tallies[over] = Counter(leaves(first) if over == CELLS else map(sum, lines))
        return math.fsum(k * f(c) for c, k in self._tallies[over].items() if low <= c <= high)


class SymbolicInput:
    """The same in symbols: n, m, exact, rows, and the arguments by their names."""

    def __init__(self, quantity: Quantity) -> None:
        import sympy

        self.sympy, self.name = sympy, next(iter(quantity.arguments))
        self.is_table = _is_table(quantity)
        rows = f"len({self.name})" if "rows" in quantity.arguments else "rows"
        self.n, self.m, self.exact, self.rows = map(
            sympy.Symbol, [*names_in(quantity), "exact", rows]
        )
        self.pi, self.least = sympy.pi, sympy.Min
        self.ceiling, self.floor = sympy.ceiling, sympy.floor
        self.log, self.loggamma = sympy.log, sympy.loggamma

    def argument(self, i: int, name: str) -> Any:
        return self.sympy.Symbol(name)

    def width(self, i: int, name: str) -> Any:
        return self.sympy.Symbol(f"len({name}[0])")

    def count(self, i: int) -> Any:
        return self.sympy.IndexedBase(self.name)[self.m + i if i < 0 else i]

    def sum(self, f: NaturalTerm, over: str, low: int = 0, high: float = math.inf) -> Any:
        sympy = self.sympy
        i, j = sympy.symbols("i j", integer=True)
        rows, columns, base = (
            (i, 0, self.rows - 1),
            (j, 0, self.m - 1),
            sympy.IndexedBase(self.name),
        )
        if over == CELLS:
            c, ranges = (base[i, j], [rows, columns]) if self.is_table else (base[j], [columns])
        else:
            inner, outer = (columns, rows) if over == ROWS else (rows, columns)
            c, ranges = sympy.Sum(base[i, j], inner), [outer]
        inside = sympy.Eq(c, low) if low == high else c >= low if low else True
        return sympy.Sum(sympy.Piecewise((f(c), inside), (0, True)), *ranges)


HALF = Fraction(1, 2)


def one(v: Any) -> Any:
    return 1


def exact(v: Any) -> Any:
    return v.exact


def of_size(v: Any) -> Any:
    return v.n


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


def _pieces(low: int, high: float) -> list[NaturalTerm]:
    """Terms of only those counts that a trigger singles out."""
    return [
        lambda v: v.sum(lambda c: 1, CELLS, low, high),
        lambda v: v.sum(v.log, CELLS, low, high),
        lambda v: v.sum(lambda c: v.log(c + 1), CELLS, low, high),
        lambda v: v.sum(lambda c: v.log(c - HALF), CELLS, low, high),
        lambda v: v.sum(lambda c: c, CELLS, low, high),
        lambda v: v.sum(lambda c: 1 / c, CELLS, low, high),
    ]


def _of_argument(i: int, name: str, has_symbols: bool) -> Iterator[NaturalTerm]:
    terms: list[Callable[[Any, Any], Any]] = [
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
    terms: list[Callable[[Any, Any, Any], Any]] = [
        lambda v, x, y: v.log(x + y),
        lambda v, x, y: v.loggamma(x + y),
        lambda v, x, y: x * v.log(y),
        lambda v, x, y: y * v.log(x),
    ]
    return (lambda v, f=f: f(v, v.argument(*first), v.argument(*second)) for f in terms)


def _of_width(i: int, name: str) -> list[NaturalTerm]:
    """Terms in the number of columns of a data set, such as a penalty for each regressor."""
    return [
        lambda v: v.width(i, name),
        lambda v: v.width(i, name) * v.log(v.n),
        lambda v: v.n * v.log(v.n / (v.n - v.width(i, name))),
    ]


def terms_for(quantity: Quantity, arity: int, counts: Iterable[int]) -> list[NaturalTerm]:
    """The terms that suit a quantity, the plainest first. `counts` are those of a trigger."""
    has_symbols = quantity.is_counted or quantity.symbols is not None
    of_symbols = _OF_SYMBOLS if has_symbols else []
    terms = _OF_SIZE[:4] + of_symbols[:5] + _OF_SIZE[4:] + of_symbols[5:]
    if _is_table(quantity):
        terms += _OF_TABLES + _sums(ROWS) + _sums(COLUMNS) + _sums(CELLS)
    elif quantity.is_counted:
        terms += _sums(CELLS) + _OF_LISTS
    for count in counts if quantity.is_counted else ():
        terms += _pieces(count, math.inf) + _pieces(count, count)[:1]
    for i, (name, kind) in enumerate(list(quantity.kinds.items())[:arity]):
        if isinstance(kind, kinds.AnyInteger | kinds.AnyFloat) and name != names_in(quantity).n:
            terms += _of_argument(i, name, has_symbols)
        elif isinstance(kind, kinds.Rows) and not has_symbols:
            terms += _of_width(i, name)
    for first, second in islice(combinations(numbers_in(quantity), 2), MOST_PAIRS):
        terms += _of_pair(first, second)
    return terms


def _of_linear_form(name: str, a: int, b: Fraction, c: Fraction, v: Any) -> Any:
    return getattr(v, name)(a * v.n + b * v.m + c if b else a * v.n + c)


def _of_shifted_counts(name: str, over: str, a: int, c: Fraction, v: Any) -> Any:
    return v.sum(lambda x: getattr(v, name)(a * x + c), over)


def slipped_terms(quantity: Quantity) -> list[NaturalTerm]:
    """Logarithms and log-gammas whose arguments have slipped. There are too many to fit three."""
    halves = [HALF * k for k in (0, 2, -2, 1, -1, 4, 3)]
    names, has_symbols = ("loggamma", "log"), quantity.is_counted or quantity.symbols is not None
    forms = product(names, (1, 0, 2), halves if has_symbols else halves[:1], halves)
    terms: list[NaturalTerm] = [
        partial(_of_linear_form, *form) for form in forms if form[1] or form[2]
    ]
    if quantity.is_counted:
        terms += [
            partial(_of_shifted_counts, f, CELLS, a, c)
            for f, a, c in product(names, (1, 2), halves)
        ]
    return terms


def value_of(term: NaturalTerm, values: NumericInput) -> float:
    """The term as a double, or NaN where it has none."""
    try:
        return float(term(values))
    except (ArithmeticError, ValueError, TypeError, IndexError):
        return math.nan
