"""Returned − exact as a formula: a few natural terms with simple coefficients, or nothing.

A formula is kept only if it meets every failing input to within its noise, fresh ones included.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from exactmdl.filters.balls import Doubles, Mask
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.terms import (
    NaturalTerm,
    NumericInput,
    SymbolicInput,
    exact,
    of_size,
    one,
    slipped_terms,
    terms_for,
    value_of,
)
from exactmdl.verify.diagnosis.triggers import Expected, Trigger
from exactmdl.verify.errors.envelope import HUGE
from exactmdl.verify.errors.evidence import spread

SAMPLE, ROUNDS, FRESH, MOST_SUBSETS, MOST_ROWS = 36, 5, 40, 24, 8000
VISIBLE = 16  # An error must be this many times its noise to take part in a fit.
SCREEN = 1e-5  # Subsets are screened to this share of each error, which a Gram matrix can resolve.
OWN_ROUNDING = 2.0**-49  # That of the formula in doubles, as a share of its terms.
LUCK = 1e-4  # The chance that a coefficient is recognised though it is arbitrary, for each unit.

# A coefficient is a fraction times one of these. Logarithms are natural, so bits need 1/ln 2.
UNITS: list[NaturalTerm] = [
    one,
    lambda v: 1 / v.log(2),
    lambda v: v.log(2),
    lambda v: v.log(2) / v.log(10),
    lambda v: 1 / v.log(10),
    lambda v: 1 / v.log(2) - 1,
    lambda v: v.log(2) - 1,
    lambda v: 1 / v.log(2) ** 2,
    lambda v: 1 / v.log(2) - 1 / v.log(2) ** 2,
    lambda v: v.log(2) ** 2,
    *(lambda v, k=k: v.log(k * v.pi) for k in (1, 2)),
    *(lambda v, k=k: v.log(k * v.pi) / v.log(2) for k in (1, 2)),
    lambda v: 1 + v.log(2 * v.pi),
    lambda v: (1 + v.log(2 * v.pi)) / v.log(2),
]
_UNIT_VALUES = [float(unit(math)) for unit in UNITS]


class ResidualTerm(NamedTuple):
    """(factor · unit + offset) · term. A factor that is a float was not recognised."""

    term: NaturalTerm
    factor: Fraction | float
    unit: int = 0
    offset: int = 0

    @property
    def coefficient(self) -> float:
        return float(self.factor) * _UNIT_VALUES[self.unit] + self.offset


class Residual(NamedTuple):
    """`expected(rows)` is its value on those rows."""

    parts: tuple[ResidualTerm, ...]
    expected: Expected

    @property
    def is_recognised(self) -> bool:
        """Whether each coefficient is a simple number."""
        return not any(isinstance(part.factor, float) for part in self.parts)

    def is_below(self, limit: float) -> bool:
        """Whether it is a simple formula times a constant this small."""
        small = (part.term is not exact and abs(part.coefficient) < limit for part in self.parts)
        return self.is_recognised and all(small)

    def expression(self, symbols: SymbolicInput) -> Any:
        sympy = symbols.sympy
        total = 0
        for term, factor, unit, offset in self.parts:
            number = (
                sympy.Float(factor, 15) if isinstance(factor, float) else sympy.Rational(factor)
            )
            total += (number * UNITS[unit](symbols) + offset) * term(symbols)
        total = sympy.sympify(total)
        return min(total, sympy.factor_terms(sympy.expand_mul(total)), key=lambda x: len(str(x)))


def _simplest_fraction(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator between two positive ones."""
    if (whole := math.ceil(low)) <= high:
        return Fraction(whole)
    whole -= 1
    return whole + 1 / _simplest_fraction(1 / (high - whole), 1 / (low - whole))


def _fraction(x: float, doubt: float, luck: float) -> Fraction | None:
    """A fraction or a short decimal within the doubt, if one so simple is unlikely to be there."""
    if not 8 * doubt < abs(x) < HUGE:
        return None
    short = Fraction(f"{x:.2g}")
    if abs(short - Fraction(x)) <= doubt <= luck * abs(x) / 100:
        return short
    found = _simplest_fraction(Fraction(abs(x) - doubt), Fraction(abs(x) + doubt))
    return found * (1 if x > 0 else -1) if found.denominator**2 * doubt <= luck else None


def _recognised(term: NaturalTerm, coefficient: float, doubt: float) -> ResidualTerm | None:
    for unit, value in enumerate(_UNIT_VALUES):
        for offset in (0, -1) if term is exact else (0,):
            luck = LUCK * (100 if unit < 2 else 1)
            if factor := _fraction((coefficient - offset) / value, doubt / abs(value), luck):
                return ResidualTerm(term, factor, unit, offset)
    is_constant = term in (one, exact, of_size) and doubt < 1e-4 * abs(coefficient)
    return ResidualTerm(term, coefficient) if is_constant else None


def _unit_columns(matrix: Doubles) -> Doubles:
    """A column that projection has left nothing of becomes 0."""
    norms = np.linalg.norm(matrix, axis=0)
    return matrix / np.where(norms > 1e-7, norms, np.inf)


def _without(column: Doubles, matrix: Doubles, y: Doubles) -> tuple[Doubles, Doubles]:
    """What is left of the unit columns and of y, once a unit column has explained all it can."""
    return _unit_columns(matrix - np.outer(column, column @ matrix)), y - column * (column @ y)


def _subsets(matrix: Doubles, y: Doubles, size: int, first: int = 0) -> Iterator[tuple[int, ...]]:
    """The subsets of the unit columns, from `first` on, that leave at most 1 on each row of y."""
    b, left = y @ matrix, y @ y - 4 * len(y)
    if size == 1:
        yield from ((i,) for i in np.flatnonzero(b * b >= left).tolist() if i >= first)
    elif size == 2:
        gram = matrix.T @ matrix
        sine = 1 - gram * gram
        fits = (b * b)[:, None] + b * b - 2 * gram * np.outer(b, b) >= left * sine
        pairs = np.argwhere(np.triu(fits & (sine > 1e-9), 1)).tolist()
        yield from ((i, j) for i, j in pairs if i >= first)
    else:
        leading = range(first, matrix.shape[1])
        if size > 3:  # Of four terms, the first must be the constant.
            leading = leading[:1]
        for i in leading:
            rest = _subsets(*_without(matrix[:, i], matrix, y), size - 1, i + 1)
            yield from ((i, *subset) for subset in rest)


def fitting_subsets(matrix: Doubles, y: Doubles, size: int) -> list[list[int]]:
    """The earliest subsets of so many columns that may give each y to within about 1."""
    usable = np.flatnonzero((abs(matrix) < 1e100).all(axis=0) & matrix.any(axis=0))
    units = matrix[:, usable] / np.linalg.norm(matrix[:, usable], axis=0)
    subsets = sorted(_subsets(units, y, size), key=sum)[:MOST_SUBSETS]
    return [usable[list(subset)].tolist() for subset in subsets]


def _solved(
    terms: Sequence[NaturalTerm], matrix: Doubles, y: Doubles, noise: Doubles
) -> list[ResidualTerm] | None:
    """The parts, if least squares meets every row within its noise and its figures are simple."""
    allowed = noise + SCREEN * abs(y)
    for _ in range(2):
        norms = np.linalg.norm(matrix / allowed[:, None], axis=0)
        if not np.all(norms > 0):
            return None
        inverse = np.linalg.pinv(matrix / allowed[:, None] / norms, rcond=1e-13) / norms[:, None]
        coefficients = inverse @ (y / allowed)
        coefficients += inverse @ ((y - matrix @ coefficients) / allowed)
        used, allowed = allowed, noise + OWN_ROUNDING * (abs(matrix) @ abs(coefficients))
    if not np.all(abs(matrix @ coefficients - y) <= 2 * used):
        return None
    doubts = abs(inverse).sum(axis=1) + OWN_ROUNDING * abs(coefficients)
    found = map(_recognised, terms, coefficients.tolist(), doubts.tolist())
    parts = [part for part in found if part]
    # A coefficient that is no simple number could fit anything in a long formula, or on few rows.
    most_floats = 1 if len(parts) <= 2 and len(y) > 3 else 0
    floats = sum(isinstance(part.factor, float) for part in parts)
    return parts if len(parts) == len(terms) and floats <= most_floats else None


def _fitted(
    terms: Sequence[NaturalTerm], matrix: Doubles, y: Doubles, noise: Doubles, most: int
) -> list[ResidualTerm] | None:
    """The fewest and plainest terms that fit."""
    weights = 1 / (noise + SCREEN * abs(y))
    distinct = len(np.unique(np.nan_to_num(matrix), axis=0))
    for size in range(1, most + 1):
        for columns in fitting_subsets(matrix * weights[:, None], y * weights, size):
            if columns != [0] and distinct < 3 * size + 2:
                break
            if parts := _solved([terms[i] for i in columns], matrix[:, columns], y, noise):
                return parts
    return None


def _is_near_whole(exact: Doubles, noise: Doubles) -> Mask:
    """Whether rounding could take a value across a whole number. It takes none across 0."""
    is_near: Mask = (abs(exact - np.rint(exact)) <= noise) & (exact != 0)
    return is_near


@np.errstate(all="ignore")
def find_residual(faults: Faults, trigger: Trigger | None = None) -> Residual | None:
    """The formula that the finite errors among the faults follow, if there is one."""
    evidence, quantity = faults.evidence, faults.evidence.quantity
    if quantity.returns is bool:
        return None
    bounds = [condition.value for condition in trigger.conditions] if trigger else []
    counts = [bound for bound in bounds if type(bound) is int and bound > 0]
    terms = terms_for(quantity, len(evidence.space.kinds), counts[:2])
    searches = [(terms, 4), (terms + slipped_terms(quantity), 2)]

    @cache
    def values(row: int) -> NumericInput:
        return NumericInput(quantity, evidence.inputs[row], float(faults.errors.exact[row]))

    @cache
    def value(term: NaturalTerm, row: int) -> float:
        return value_of(term, values(row))

    def matrix(chosen: Sequence[NaturalTerm], rows: Sequence[int]) -> Doubles:
        return np.array([[value(t, row) for t in chosen] for row in rows]).reshape(-1, len(chosen))

    def noise() -> Doubles:
        return faults.noise(faults.errors) + OWN_ROUNDING * faults.errors.gap

    def summands(parts: Sequence[ResidualTerm], rows: Sequence[int]) -> Doubles:
        return matrix([part.term for part in parts], rows) * [part.coefficient for part in parts]

    def expected(parts: Sequence[ResidualTerm], rows: Sequence[int]) -> Doubles:
        total: Doubles = summands(parts, rows).sum(axis=1)
        return total

    def misfits(parts: Sequence[ResidualTerm]) -> list[int]:
        rows = spread(finite.rows, MOST_ROWS)
        allowed = 2 * noise()[rows] + OWN_ROUNDING * abs(summands(parts, rows)).sum(axis=1)
        off = abs(expected(parts, rows) - faults.errors.signed[rows]) > allowed
        return [rows[i] for i in np.flatnonzero(off)]

    finite = faults.only(lambda: (faults.errors.gap < HUGE) & (abs(faults.errors.exact) < HUGE))
    # Code that rounds to whole bits may go either way where the exact value is whole.
    steady = finite.excusing(lambda: _is_near_whole(faults.errors.exact, noise()))
    is_whole = all(float(x) % 1 == 0 for r in finite.rows[:50] for x in evidence.answers[r].values)
    finite = steady if is_whole and steady.mask.sum() > SAMPLE else finite
    visible = finite.only(lambda: faults.errors.gap > VISIBLE * noise()).rows
    # Small inputs come first, as terms near n log n cancel at large ones.
    sample = list(dict.fromkeys(spread(visible[:400], SAMPLE) + spread(visible[:4000], 6)))
    for _ in range(ROUNDS if sample else 0):
        y = faults.errors.signed[sample]
        fits = (_fitted(t, matrix(t, sample), y, noise()[sample], most) for t, most in searches)
        if not (parts := next(filter(None, fits), None)):
            return None
        if not (wrong := misfits(parts)):
            starts = evidence.cheapest(spread(visible, FRESH))
            evidence.neighbours(starts, len(starts), faults.reading)
            wrong = misfits(parts)
        if not wrong:
            return Residual(tuple(parts), partial(expected, parts))
        sample += wrong[:3] + spread(wrong, 5)
    return None
