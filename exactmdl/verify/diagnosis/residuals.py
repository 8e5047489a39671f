"""Returned − exact as a formula: a few natural terms with simple coefficients, or nothing.

That formula is the *residual*. It is found by weighted least squares over small subsets of the
terms. It is kept only if it meets every failing input to within its noise, fresh ones included.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from exactmdl.filters.balls import Doubles, Mask
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.subsets import MISFIT, fitting_subsets
from exactmdl.verify.diagnosis.terms import (
    NaturalTerm,
    NumericInput,
    SymbolicInput,
    TermValue,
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

if TYPE_CHECKING:
    import sympy

# The first fit is to so many rows from among the smallest faults, since terms near n log n cancel
# at large inputs. That is nine rows for each term of the longest formula. A few rows from further
# out show how the error grows.
SAMPLE, AMONG_SMALLEST = 36, 400
FURTHER_SAMPLE, AMONG_FURTHER = 6, 4000
# Where a fit misses, the smallest such rows and a few spread over the rest join the sample. A
# formula that still misses after so many rounds is unlikely to be there.
SMALLEST_MISFITS, SPREAD_MISFITS = 3, 5
ROUNDS = 5
FRESH = 40  # New inputs that a fit must predict, about as many as it was fitted to.
# These bound the time: the rows on which a fit is checked, and the answers that are looked at to
# tell whether all are whole.
MOST_ROWS = 8000
WHOLE_SAMPLE = 50
# The most terms in a formula. The work grows as a power of the number of candidates, so the
# limit is lower once the many slipped terms are among them.
MOST_TERMS, MOST_SLIPPED_TERMS = 4, 2
MOST_TRIGGER_COUNTS = 2  # Each count in a trigger adds seven terms.
# A fit needs so many distinct rows for each term, and so many more, or it could hold by chance.
ROWS_PER_TERM, SPARE_ROWS = 3, 2

# An error must be this many times its noise to take part in a fit. Almost any terms fit one that is
# barely beyond it.
VISIBLE = 16
SCREEN = 1e-5  # Subsets are screened to this share of each error, which a Gram matrix can resolve.
OWN_ROUNDING = 2.0**-49  # That of the formula in doubles, as a share of its terms.
# Rounding is all that is left of a singular value below this share of the largest.
LEAST_SINGULAR_VALUE = 1e-13

# The chance that a coefficient is recognised though it is arbitrary, for each unit. The first two
# units are far likelier than the others, and so are allowed more.
LUCK = 1e-4
COMMON_UNITS = 2
COMMON_LUCK = 100 * LUCK
LEAST_CERTAINTY = 8  # A coefficient below so many times its doubt has not even one sure digit.
# A coefficient that is no simple number must be known to this share of itself, or four digits. It
# could fit anything in a long formula or on few rows, so it is allowed only within these limits.
FLOAT_DOUBT = 1e-4
MOST_TERMS_WITH_FLOAT, FEWEST_ROWS_WITH_FLOAT = 2, 4
PRINTED_DIGITS = 15  # Those that a double is sure to hold.

# A coefficient is a fraction times one of these. Logarithms are natural, so bits need 1/ln 2.
# `v` is the module `math` for a double, or the symbols for an expression.
UNITS: list[Callable[[ModuleType | SymbolicInput], TermValue]] = [
    lambda v: 1,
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
    """(factor · UNITS[unit] + offset) · term. A factor that is a float was not recognised."""

    term: NaturalTerm
    factor: Fraction | float
    unit: int = 0
    offset: int = 0

    @property
    def coefficient(self) -> float:
        return float(self.factor) * _UNIT_VALUES[self.unit] + self.offset


class Residual(NamedTuple):
    """The sum of its `parts`. `expected(rows)` is its value on those rows."""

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

    def expression(self, symbols: SymbolicInput) -> "sympy.Expr":
        """Return it in sympy, as it stands or with common factors taken out if that is shorter."""
        import sympy

        total = 0
        for term, factor, unit, offset in self.parts:
            if isinstance(factor, float):
                number = sympy.Float(factor, PRINTED_DIGITS)
            else:
                number = sympy.Rational(factor)
            total += (number * UNITS[unit](symbols) + offset) * term(symbols)
        total = sympy.sympify(total)
        return min(total, sympy.factor_terms(sympy.expand_mul(total)), key=lambda x: len(str(x)))


def _simplest_fraction(low: Fraction, high: Fraction) -> Fraction:
    """Return the fraction with the least denominator between two positive ones."""
    whole = math.ceil(low)
    if whole <= high:
        return Fraction(whole)
    whole -= 1  # The two share this term of their continued fractions.
    return whole + 1 / _simplest_fraction(1 / (high - whole), 1 / (low - whole))


def _fraction(x: float, doubt: float, luck: float) -> Fraction | None:
    """Return a short decimal or a fraction within the doubt of x, or None.

    The chance that one so simple lies there by accident must be at most `luck`.
    """
    if not LEAST_CERTAINTY * doubt < abs(x) < HUGE:
        return None
    # Decimals of two digits lie at least |x|/100 apart.
    short = Fraction(f"{x:.2g}")
    if abs(short - Fraction(x)) <= doubt <= luck * abs(x) / 100:
        return short
    # Fractions with denominators up to q lie at least 1/q² apart.
    found = _simplest_fraction(Fraction(abs(x) - doubt), Fraction(abs(x) + doubt))
    if found.denominator**2 * doubt <= luck:
        return found if x > 0 else -found
    return None


def _recognised(term: NaturalTerm, coefficient: float, doubt: float) -> ResidualTerm | None:
    """Write a fitted coefficient as a fraction times a unit, or keep it as a float, or give up."""
    # A function that returns c · exact has the residual (c − 1) · exact.
    offsets = (0, -1) if term is exact else (0,)
    for unit, value in enumerate(_UNIT_VALUES):
        luck = COMMON_LUCK if unit < COMMON_UNITS else LUCK
        for offset in offsets:
            if factor := _fraction((coefficient - offset) / value, doubt / abs(value), luck):
                return ResidualTerm(term, factor, unit, offset)
    may_be_float = term in (one, exact, of_size) and doubt < FLOAT_DOUBT * abs(coefficient)
    return ResidualTerm(term, coefficient) if may_be_float else None


def _least_squares(matrix: Doubles, y: Doubles, allowed: Doubles) -> tuple[Doubles, Doubles] | None:
    """Fit y with each row weighted by 1/allowed. Return the coefficients and their doubts.

    A doubt is how far a coefficient can move if each row moves by as much as it is allowed.
    """
    weighted = matrix / allowed[:, None]
    norms = np.linalg.norm(weighted, axis=0)
    if not np.all(norms > 0):
        return None
    inverse = np.linalg.pinv(weighted / norms, rcond=LEAST_SINGULAR_VALUE) / norms[:, None]
    coefficients = inverse @ (y / allowed)
    coefficients += inverse @ ((y - matrix @ coefficients) / allowed)  # Iterative refinement.
    return coefficients, abs(inverse).sum(axis=1) + OWN_ROUNDING * abs(coefficients)


def _solved(
    terms: Sequence[NaturalTerm], matrix: Doubles, y: Doubles, noise: Doubles
) -> list[ResidualTerm] | None:
    """Return these terms with their coefficients, if those are simple and meet every row."""
    # A rough fit gives the size of each summand, and so the rounding to allow in the final one.
    rough = _least_squares(matrix, y, noise + SCREEN * abs(y))
    if rough is None:
        return None
    rough_coefficients, _ = rough
    allowed = noise + OWN_ROUNDING * (abs(matrix) @ abs(rough_coefficients))
    final = _least_squares(matrix, y, allowed)
    if final is None:
        return None
    coefficients, doubts = final
    if not np.all(abs(matrix @ coefficients - y) <= MISFIT * allowed):
        return None
    found = map(_recognised, terms, coefficients.tolist(), doubts.tolist())
    parts = [part for part in found if part]
    if len(parts) < len(terms):
        return None
    may_have_float = len(parts) <= MOST_TERMS_WITH_FLOAT and len(y) >= FEWEST_ROWS_WITH_FLOAT
    most_floats = 1 if may_have_float else 0
    floats = sum(isinstance(part.factor, float) for part in parts)
    return parts if floats <= most_floats else None


def _fitted(
    terms: Sequence[NaturalTerm], matrix: Doubles, y: Doubles, noise: Doubles, most: int
) -> list[ResidualTerm] | None:
    """Return the fewest and plainest terms that fit, or None if the `most` allowed do not."""
    weights = 1 / (noise + SCREEN * abs(y))
    distinct_rows = len(np.unique(np.nan_to_num(matrix), axis=0))
    for size in range(1, most + 1):
        has_enough_rows = distinct_rows >= ROWS_PER_TERM * size + SPARE_ROWS
        for columns in fitting_subsets(matrix * weights[:, None], y * weights, size):
            is_constant = columns == [0]
            if not (has_enough_rows or is_constant):
                break
            if parts := _solved([terms[i] for i in columns], matrix[:, columns], y, noise):
                return parts
    return None


def _is_near_whole(exact: Doubles, noise: Doubles) -> Mask:
    """Whether rounding could take a value across a whole number. It takes none across 0."""
    is_near: Mask = (abs(exact - np.rint(exact)) <= noise) & (exact != 0)
    return is_near


class _Fitter:
    """Fits terms to the errors of the faults. Each term is evaluated once on each row."""

    def __init__(self, faults: Faults, terms: list[NaturalTerm]) -> None:
        self.faults = faults
        self.terms = terms
        self.slipped = slipped_terms(faults.evidence.quantity)
        self._input = cache(self._numeric_input)
        self._value = cache(lambda term, row: value_of(term, self._input(row)))
        self.targets = self._targets()

    def _numeric_input(self, row: int) -> NumericInput:
        evidence, value = self.faults.evidence, float(self.faults.errors.exact[row])
        return NumericInput(evidence.quantity, evidence.inputs[row], value)

    def _targets(self) -> Faults:
        """Return the faults that a residual must meet."""
        faults = self.faults
        finite = faults.only(lambda: (faults.errors.gap < HUGE) & (abs(faults.errors.exact) < HUGE))
        answers = [faults.evidence.answers[row] for row in finite.rows[:WHOLE_SAMPLE]]
        if not all(float(x) % 1 == 0 for answer in answers for x in answer.values):
            return finite
        # Code that rounds to whole bits may go either way where the exact value is whole.
        steady = finite.without(lambda: _is_near_whole(faults.errors.exact, self.noise()))
        return steady if steady.mask.sum() > SAMPLE else finite

    def noise(self) -> Doubles:
        """Return the noise of each row, with the rounding of its error."""
        errors = self.faults.errors
        return self.faults.noise(errors) + OWN_ROUNDING * errors.gap

    def _matrix(self, terms: Sequence[NaturalTerm], rows: Sequence[int]) -> Doubles:
        value = self._value
        return np.array([[value(t, row) for t in terms] for row in rows]).reshape(-1, len(terms))

    def _summands(self, parts: Sequence[ResidualTerm], rows: Sequence[int]) -> Doubles:
        matrix = self._matrix([part.term for part in parts], rows)
        return matrix * [part.coefficient for part in parts]

    def expected(self, parts: Sequence[ResidualTerm], rows: Sequence[int]) -> Doubles:
        """Return the sum of the parts on each of these rows."""
        total: Doubles = self._summands(parts, rows).sum(axis=1)
        return total

    def fit(self, rows: list[int]) -> list[ResidualTerm] | None:
        """Fit the natural terms to these rows, or failing that the slipped ones too."""
        y, noise = self.faults.errors.signed[rows], self.noise()[rows]
        searches = (self.terms, MOST_TERMS), (self.terms + self.slipped, MOST_SLIPPED_TERMS)
        for terms, most in searches:
            if parts := _fitted(terms, self._matrix(terms, rows), y, noise, most):
                return parts
        return None

    def misfits(self, parts: Sequence[ResidualTerm]) -> list[int]:
        """Return the rows whose error the parts do not give, from the smallest up."""
        rows = spread(self.targets.rows, MOST_ROWS)
        summands = self._summands(parts, rows)
        allowed = MISFIT * self.noise()[rows] + OWN_ROUNDING * abs(summands).sum(axis=1)
        off = abs(summands.sum(axis=1) - self.faults.errors.signed[rows]) > allowed
        return [rows[i] for i in np.flatnonzero(off)]


@np.errstate(all="ignore")
def find_residual(faults: Faults, trigger: Trigger | None = None) -> Residual | None:
    """Return the formula that the finite errors among the faults follow, if there is one."""
    evidence, quantity = faults.evidence, faults.evidence.quantity
    if quantity.returns is bool:
        return None
    bounds = [condition.value for condition in trigger.conditions] if trigger else []
    counts = [bound for bound in bounds if type(bound) is int and bound > 0]
    terms = terms_for(quantity, len(evidence.space.kinds), counts[:MOST_TRIGGER_COUNTS])
    fitter = _Fitter(faults, terms)
    visible = fitter.targets.only(lambda: faults.errors.gap > VISIBLE * fitter.noise()).rows
    if not visible:
        return None
    small = spread(visible[:AMONG_SMALLEST], SAMPLE)
    further = spread(visible[:AMONG_FURTHER], FURTHER_SAMPLE)
    sample = list(dict.fromkeys(small + further))
    for _ in range(ROUNDS):
        parts = fitter.fit(sample)
        if not parts:
            return None
        misfits = fitter.misfits(parts)
        if not misfits:  # It must also predict inputs that are tried only after the fit.
            starts = evidence.cheapest(spread(visible, FRESH))
            evidence.neighbours(starts, len(starts), faults.reading)
            misfits = fitter.misfits(parts)
        if not misfits:
            return Residual(tuple(parts), partial(fitter.expected, parts))
        sample += misfits[:SMALLEST_MISFITS] + spread(misfits, SPREAD_MISFITS)
    return None
