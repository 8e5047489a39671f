"""The expansion of a gap in two counts a and b, on a cone of directions.

First each function is expanded in its own argument: a, b, a + b or any such form is a variable by
itself. The large terms then cancel exactly. What is left is written in the cone's own variables, x
and the ratio r = (a + b)/x, by expanding each form in 1/r. Both x and r run to infinity.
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
_ORDER = 8
_START = 6  # of a form that is a variable. Each smaller count costs a proof in one symbol.
_LEAST_X = 3  # Here ln x > 1.
_LATEST_START = 2**64


class Cone(NamedTuple):
    """The points y · edge + x · inward, for whole y ≥ x ≥ 0. The two vectors span all points."""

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
        (a, b), (c, d) = self
        return y * a + x * c, y * b + x * d

    def halves(self) -> tuple["Cone", "Cone"]:
        """The parts y ≥ 2x and y ≤ 2x. The second has the far edge as its own."""
        return Cone(self.edge, self.far_edge), Cone(self.far_edge, self.edge)

    def sign(self, form: IntegerPair) -> int:
        """The sign that a form has wherever x > 0, or 0 if it has none."""
        near, far = _applied(form, self.edge), _applied(form, self.far_edge)
        return 1 if near >= 0 < far else -1 if near <= 0 > far else 0


def _applied(form: IntegerPair, point: IntegerPair) -> int:
    return form[0] * point[0] + form[1] * point[1]


class _TwoCounts(SpecialExpander):
    def exp(self, x: AsymptoticExpansion) -> AsymptoticExpansion:
        if exponential({m: c for m, c in x.terms.items() if m != ONE and not is_small(m)}).growing:
            raise Unreachable("in two symbols, exponentials compare only as factors of whole sides")
        return super().exp(x)


class _ByForms(_TwoCounts):
    """Each variable is a form that is positive on the cone."""

    def __init__(self, cone: Cone, clock: Clock) -> None:
        super().__init__(_ORDER, _START, _LATEST_START, clock)
        self._cone, self.forms = cone, {(1, 0), (0, 1)}

    def add(self, parts: Iterable[AsymptoticExpansion]) -> AsymptoticExpansion:
        """The forms are not independent, as a/(a + b) + b/(a + b) = 1. So like terms are merged."""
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
        """A homogeneous rational function as no term or as one, where that can be done."""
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
        product = divisor * level((1, 0)) ** (degree - polynomial.degree())
        for factor, times in factors:
            form = int(factor.numer()[0]), int(factor.numer()[1])
            if factor.degree() > 1 or not (sign := self._cone.sign(form)):
                return group
            self.forms.add(positive := (sign * form[0], sign * form[1]))
            content *= fmpq(sign, factor.denom()) ** times
            product *= level(positive) ** times
        return {product: lead * content}


def _rational_part(m: Monomial) -> Monomial:
    """The whole powers of the forms themselves."""
    return Monomial({key: math.floor(e) for key, e in m.powers.items() if key[1] == 0})


def _in_powers_of_b(polynomial: Terms) -> dict[int, RealCoefficient]:
    """Multiply out a polynomial in the forms, at a = 1."""
    sums: defaultdict[int, RealCoefficient] = defaultdict(fmpq)
    for m, c in polynomial.items():
        powers = (fmpq_poly(list(map(int, form))) ** int(e) for (form, _), e in m.powers.items())
        for k, d in enumerate(math.prod(powers, start=fmpq_poly([1])).coeffs()):
            sums[k] += c * d
    return {k: c for k, c in sums.items() if c}


class _ByRatio(_TwoCounts):
    """The variables are x and r."""

    def __init__(self, cone: Cone, start: int, clock: Clock) -> None:
        super().__init__(_ORDER, start, start * _START**2, clock, {R: Range(cone.least_ratio)})
        self._cone, self.of_level = cone, cache(self._of_level)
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
    """The gap's expansion in x and r, and the x from which it holds."""
    axes = dict(zip(symbols, [(1, 0), (0, 1)], strict=True))
    by_forms = _ByForms(cone, clock)
    try:
        first = gap.evaluate(by_forms, {s: term(1, level(form)) for s, form in axes.items()})
    except Unreachable:  # It may have no largest term in the forms, as ln(a² + b²) has none.
        by_ratio = _ByRatio(cone, _LEAST_X, clock)
        expansion = gap.evaluate(by_ratio, {s: by_ratio.of_level(f, 0) for s, f in axes.items()})
        return expansion, by_ratio.start_of(X)
    # For a given x, a form is least on the far edge.
    starts = (-(-by_forms.start_of(f) // _applied(f, cone.far_edge)) for f in by_forms.forms)
    by_ratio = _ByRatio(cone, max(_LEAST_X, *starts), clock)
    expansion = by_ratio.rewritten(first)
    return expansion, by_ratio.start_of(X)
