"""The scale on which growth is measured.

Write ℓ₀ = n, ℓ₁ = ln n, ℓ₂ = ln ln n and so on. A monomial is a product of rational powers of the
ℓ_d, perhaps times the exponential of a sum of growing monomials, as n! has e^(n ln n − n). Of two
different monomials in one variable, one is infinitely larger than the other as n grows. In several
variables, each of which grows on its own, neither need be.

Each monomial has just one form, so that like terms always meet: a rational power is never written
as an exponential.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from flint import fmpq

from exactmdl.asymptotics.obstacles import Unreachable
from exactmdl.exact import Real, to_fmpq, to_fraction, visible_rational
from exactmdl.exact.polynomials import Exponent

Variable: TypeAlias = str | tuple[int, int]  # a name, or the linear form p a + q b
IteratedLog: TypeAlias = tuple[Variable, int]  # (n, d) stands for ℓ_d
RealCoefficient: TypeAlias = fmpq | Real  # A rational is kept as one, which is ten times as fast.
Terms: TypeAlias = dict["Monomial", RealCoefficient]  # a sum, with no coefficient 0

_DEEPEST = 6  # ℓ₅ is positive only from a number of 1,656,521 digits on.
# Only if the denominators of powers are bounded can a number be proved not to be such a power. The
# test takes twice the digits of this bound, so a far larger one would be slow.
_LONGEST_DENOMINATOR = 10**100
# A proof meets the same monomials again and again. The bound keeps a long run from filling memory.
_CACHED_MONOMIALS = 2**16


class Monomial:
    """Π ℓ^e over `powers`, times e to the sum `growing`."""

    def __init__(
        self, powers: Mapping[IteratedLog, Exponent], growing: Terms | None = None
    ) -> None:
        self.powers = {key: e for key, e in powers.items() if e}
        if any(e.denominator > _LONGEST_DENOMINATOR for e in self.powers.values()):
            raise Unreachable("the denominator of an exponent is over 10^100")
        self.growing = growing or {}
        self._hash = hash((frozenset(self.powers.items()), frozenset(self.growing)))
        self.degrees = tuple(_degrees(self.powers.items()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Monomial):
            return NotImplemented
        return self.powers == other.powers and self.growing == other.growing

    def __mul__(self, other: "Monomial") -> "Monomial":
        return _product(self, other, 1)

    def __truediv__(self, other: "Monomial") -> "Monomial":
        return _product(self, other, -1)

    def __pow__(self, exponent: Exponent) -> "Monomial":
        return _product(ONE, self, exponent)

    def __lt__(self, other: "Monomial") -> bool:
        """The order of growth. In several variables it goes by the total degree."""
        if self.growing or other.growing:
            return is_small(self / other)
        return self.degrees < other.degrees

    def variables(self) -> set[Variable]:
        inner = (m.variables() for m in self.growing)
        return {variable for variable, _ in self.powers}.union(*inner)

    def by_variable(self) -> dict[Variable, dict[int, Exponent]]:
        """The exponents of each variable, by rising depth."""
        found: defaultdict[Variable, dict[int, Exponent]] = defaultdict(dict)
        for (variable, depth), e in sorted(self.powers.items(), key=lambda item: item[0][1]):
            found[variable][depth] = e
        return found

    def log(self) -> Terms:
        """Its logarithm, as ln ℓ_d = ℓ_(d+1)."""
        logs = (
            (level(variable, depth + 1), to_fmpq(e)) for (variable, depth), e in self.powers.items()
        )
        return collected([*logs, *self.growing.items()])


def _degrees(powers: Iterable[tuple[IteratedLog, Exponent]]) -> list[Exponent]:
    """The sum of the exponents at each depth."""
    degrees: list[Exponent] = [0] * (_DEEPEST + 1)
    for (_, depth), e in powers:
        degrees[depth] += e
    return degrees


ONE = Monomial({})


def level(variable: Variable, depth: int = 0) -> Monomial:
    """ℓ_depth of a variable."""
    if depth > _DEEPEST:
        raise Unreachable("its logarithms are nested too deeply")
    return Monomial({(variable, depth): 1})


def as_coefficient(x: RealCoefficient) -> RealCoefficient:
    """Return the same number, as flint's rational if its formula shows it to be rational."""
    rational = visible_rational(x) if isinstance(x, Real) else None
    return x if rational is None else rational


def as_exponent(x: fmpq) -> Exponent:
    return int(x.p) if x.q == 1 else to_fraction(x)


def collected(terms: Iterable[tuple[Monomial, RealCoefficient]]) -> Terms:
    """Add like terms, and drop those that are exactly 0."""
    sums: Terms = {}
    for m, c in terms:
        sums[m] = sums[m] + c if m in sums else c
    return {m: as_coefficient(c) for m, c in sums.items() if c}


def exponential(growing: Terms) -> Monomial:
    """e to a sum of growing terms. A rational multiple of ℓ_(d+1) gives a power of ℓ_d."""
    powers: dict[IteratedLog, Exponent] = {}
    rest: Terms = {}
    for m, c in growing.items():
        e = _as_power(c) if _is_logarithm(m) else None
        if e:
            [(variable, depth)] = m.powers
            powers[variable, depth - 1] = e
        else:
            rest[m] = c
    return Monomial(powers, rest)


def _is_logarithm(m: Monomial) -> bool:
    """Whether the monomial is just one ℓ_d, with d ≥ 1."""
    if m.growing or len(m.powers) != 1:
        return False
    [((_, depth), e)] = m.powers.items()
    return depth > 0 and e == 1


def _as_power(c: RealCoefficient) -> Exponent | None:
    """Return c as a rational exponent, even if it is spelt ln 9/ln 3, or None if it is not one."""
    if isinstance(c, fmpq):
        return as_exponent(c)
    # Two such exponents differ by at least 2/scale, so only the nearest can equal c.
    scale = 2 * _LONGEST_DENOMINATOR**2
    nearest = Fraction(math.floor(c * scale), scale).limit_denominator(_LONGEST_DENOMINATOR)
    return as_exponent(to_fmpq(nearest)) if c == nearest else None


@lru_cache(maxsize=_CACHED_MONOMIALS)
def _product(left: Monomial, right: Monomial, exponent: Exponent) -> Monomial:
    """left · right^exponent."""
    if left.growing or right.growing:
        scaled = ((m, c * to_fmpq(exponent)) for m, c in right.log().items())
        return exponential(collected([*left.log().items(), *scaled]))
    powers = dict(left.powers)
    for key, e in right.powers.items():
        total = powers.get(key, 0) + e * exponent
        powers[key] = total.numerator if total.denominator == 1 else total
    return Monomial(powers)


@lru_cache(maxsize=_CACHED_MONOMIALS)
def is_small(m: Monomial) -> bool:
    """Whether it tends to 0 as the variables grow, and stays bounded as any one of them does."""
    if m.growing:
        logarithm = m.log()
        return bool(logarithm[max(logarithm)] < 0)
    leading = [next(iter(exponents.values())) for exponents in m.by_variable().values()]
    return len(leading) > 0 and max(leading) < 0


def dominant(monomials: Iterable[Monomial]) -> Monomial | None:
    """The one that all the others are small beside, if there is one."""
    listed = list(monomials)
    largest = max(listed, default=None)
    if largest is None or not all(m == largest or is_small(m / largest) for m in listed):
        return None
    return largest


def derivative(terms: Terms) -> Terms:
    """The derivative of a sum in one variable. That of ln ℓ_d is 1/(ℓ₀ ℓ₁ ⋯ ℓ_d)."""
    found: list[tuple[Monomial, RealCoefficient]] = []
    for m, c in terms.items():
        for (variable, depth), e in m.powers.items():
            inner = Monomial({(variable, d): -1 for d in range(depth + 1)})
            found.append((m * inner, c * to_fmpq(e)))
        found += ((m * inner, c * d) for inner, d in derivative(m.growing).items())
    return collected(found)
