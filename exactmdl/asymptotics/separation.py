"""The expansion of a gap in two counts a and b, on a cone of directions.

A *form* is a linear form p a + q b, such as a, b or a + b. First each function is expanded in its
own argument, with each form as a variable by itself. The large terms then cancel exactly. What is
left is written in the cone's own variables, x and the ratio r = (a + b)/x, by expanding each form
in 1/r. Both x and r run to infinity.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, reduce
from typing import NamedTuple, TypeAlias

import sympy
from flint import fmpq, fmpq_poly

from exactmdl.asymptotics.boxes import Range
from exactmdl.asymptotics.expansions import AsymptoticExpansion, term
from exactmdl.asymptotics.gaps import Gap
from exactmdl.asymptotics.monomials import (
    ONE,
    Monomial,
    RealCoefficient,
    Terms,
    collected,
    exponential,
    is_small,
    level,
)
from exactmdl.asymptotics.obstacles import Clock, Unreachable
from exactmdl.asymptotics.special import SpecialExpander
from exactmdl.exact import Real, to_fmpq
from exactmdl.exact.polynomials import Exponent

IntegerPair: TypeAlias = tuple[int, int]  # a point (a, b), or the form p a + q b

X, R = "x", "r"
_ORDER = 8  # of each Taylor series. More terms are slow in two variables; fewer leave wider errors.
_START = 6  # of a form that is a variable. Each smaller count costs a proof in one symbol.
_LEAST_X = 3  # Here ln x > 1.
_LATEST_START = 2**64  # It only ends the search for a start. No proof could check so many lines.


class Cone(NamedTuple):
    """The points y · edge + x · inward, for whole y ≥ x ≥ 0.

    Its edges are x = 0 and the far edge x = y. The determinant of the two vectors is ±1, so every
    pair of integers between the edges is such a point.
    """

    edge: IntegerPair
    inward: IntegerPair

    @property
    def far_edge(self) -> IntegerPair:
        return self.point(1, 1)

    @property
    def least_ratio(self) -> int:
        """r on the far edge."""
        return sum(self.far_edge)

    def point(self, x: int, y: int) -> IntegerPair:
        a, b = self.edge
        c, d = self.inward
        return y * a + x * c, y * b + x * d

    def halves(self) -> tuple["Cone", "Cone"]:
        """The parts y ≥ 2x and y ≤ 2x. The second has the far edge as its own."""
        return Cone(self.edge, self.far_edge), Cone(self.far_edge, self.edge)

    def sign(self, form: IntegerPair) -> int:
        """The sign that a form has wherever x > 0, or 0 if it has none."""
        near, far = _applied(form, self.edge), _applied(form, self.far_edge)
        if near >= 0 and far > 0:
            return 1
        if near <= 0 and far < 0:
            return -1
        return 0


def _applied(form: IntegerPair, point: IntegerPair) -> int:
    """Return the value of a form at a point."""
    return form[0] * point[0] + form[1] * point[1]


class _PairExpander(SpecialExpander):
    """Expands in two variables. There an exponential must come to a product of powers."""

    def exp(self, x: AsymptoticExpansion) -> AsymptoticExpansion:
        growing = {m: c for m, c in x.terms.items() if m != ONE and not is_small(m)}
        if exponential(growing).growing:
            raise Unreachable("in two symbols, exponentials compare only as factors of whole sides")
        return super().exp(x)


class _FormExpander(_PairExpander):
    """Expands with a variable for each form that is met. Each must be positive on the cone."""

    def __init__(self, cone: Cone, clock: Clock) -> None:
        super().__init__(_ORDER, _START, _LATEST_START, clock)
        self._cone = cone
        self.forms = {(1, 0), (0, 1)}

    def add(self, parts: Iterable[AsymptoticExpansion]) -> AsymptoticExpansion:
        """Add, and merge the terms that differ only by a rational function of degree 0.

        The forms are not independent: a/(a + b) + b/(a + b) is 1.
        """
        terms, errors = super().add(parts)
        alike: defaultdict[tuple[Monomial, Exponent], Terms] = defaultdict(dict)
        for m, c in terms.items():
            rational = _rational_part(m)
            alike[m / rational, rational.degrees[0]][rational] = c
        merged = [
            (rest * m, c)
            for (rest, _), group in alike.items()
            for m, c in self._merged(group).items()
        ]
        return AsymptoticExpansion(collected(merged), errors)

    def _merged(self, group: Terms) -> Terms:
        """Write a homogeneous rational function as 0 or as one term, or else return it as it is.

        Over a common denominator and at a = 1, the numerator is a polynomial in b. It gives one
        term if it factors into linear forms that each keep one sign on the cone.
        """
        if len(group) == 1:
            return group
        levels = {key for m in group for key in m.powers}
        divisor = Monomial({key: min(m.powers.get(key, 0) for m in group) for key in levels})
        numerator = _in_powers_of_b({m / divisor: c for m, c in group.items()})
        if not numerator:
            return {}
        lead = Real(numerator[max(numerator)])
        ratios = {k: (c / lead).short_fraction() for k, c in numerator.items()}
        if None in ratios.values():
            return group
        polynomial = fmpq_poly([to_fmpq(ratios.get(k) or 0) for k in range(max(ratios) + 1)])
        content, factors = polynomial.factor()
        degree = (next(iter(group)) / divisor).degrees[0]
        # The powers of a, which were set to 1, make up the degree.
        product = divisor * level((1, 0)) ** (degree - polynomial.degree())
        for factor, times in factors:
            form = int(factor.numer()[0]), int(factor.numer()[1])
            sign = self._cone.sign(form)
            if factor.degree() > 1 or sign == 0:
                return group
            positive = sign * form[0], sign * form[1]
            self.forms.add(positive)
            content *= fmpq(sign, factor.denom()) ** times
            product *= level(positive) ** times
        return {product: lead * content}


def _rational_part(m: Monomial) -> Monomial:
    """Return the factor of m that has whole powers of the forms themselves, and no logarithm."""
    return Monomial(
        {(form, depth): math.floor(e) for (form, depth), e in m.powers.items() if depth == 0}
    )


def _in_powers_of_b(polynomial: Terms) -> dict[int, RealCoefficient]:
    """Multiply out a polynomial in the forms, at a = 1."""
    sums: defaultdict[int, RealCoefficient] = defaultdict(fmpq)
    for m, c in polynomial.items():
        powers = (fmpq_poly(list(map(int, form))) ** int(e) for (form, _), e in m.powers.items())
        for k, d in enumerate(math.prod(powers, start=fmpq_poly([1])).coeffs()):
            sums[k] += c * d
    return {k: c for k, c in sums.items() if c}


class _RatioExpander(_PairExpander):
    """Expands in the cone's own variables. The start of x may move up, but r has a fixed range."""

    def __init__(self, cone: Cone, start: int, clock: Clock) -> None:
        latest = start * _START**2  # Each x below the start costs a proof in one symbol.
        super().__init__(_ORDER, start, latest, clock, {R: Range(cone.least_ratio)})
        self._cone = cone
        self.of_level = cache(self._of_level)
        self.of_power = cache(lambda key, e: self.power(self.of_level(*key), to_fmpq(e)))

    def _of_level(self, form: IntegerPair, depth: int) -> AsymptoticExpansion:
        """ℓ_depth of a form. The form itself is α r x + β x, as a + b = r x."""
        if depth:
            return self.log(self.of_level(form, depth - 1))
        edge, inward = self._cone
        alpha = fmpq(_applied(form, edge), sum(edge))
        beta = _applied(form, inward) - alpha * sum(inward)
        return self.add([term(alpha, level(R) * level(X)), term(beta, level(X))])

    def rewritten(self, by_forms: AsymptoticExpansion) -> AsymptoticExpansion:
        """Rewrite an expansion in the forms as one in x and r."""

        def of(m: Monomial) -> AsymptoticExpansion:
            return reduce(
                self.multiply, (self.of_power(*item) for item in m.powers.items()), term(1)
            )

        terms = (of(m).times(c) for m, c in by_forms.terms.items())
        errors = (of(m).as_error(bound) for m, bound in by_forms.errors.items())
        return self.add([*terms, *errors])


def on_cone(
    gap: Gap, symbols: tuple[sympy.Symbol, ...], cone: Cone, clock: Clock
) -> tuple[AsymptoticExpansion, int]:
    """Return the gap's expansion in x and r, and the x from which it holds."""
    axes = dict(zip(symbols, [(1, 0), (0, 1)], strict=True))
    by_forms = _FormExpander(cone, clock)
    try:
        first = gap.evaluate(by_forms, {s: term(1, level(form)) for s, form in axes.items()})
    except Unreachable:  # It may have no largest term in the forms, as ln(a² + b²) has none.
        by_ratio = _RatioExpander(cone, _LEAST_X, clock)
        expansion = gap.evaluate(by_ratio, {s: by_ratio.of_level(f, 0) for s, f in axes.items()})
        return expansion, by_ratio.start_of(X)
    # For a given x, a form is least on the far edge.
    starts = (
        int(fmpq(by_forms.start_of(form), _applied(form, cone.far_edge)).ceil())
        for form in by_forms.forms
    )
    by_ratio = _RatioExpander(cone, max(_LEAST_X, *starts), clock)
    expansion = by_ratio.rewritten(first)
    return expansion, by_ratio.start_of(X)
