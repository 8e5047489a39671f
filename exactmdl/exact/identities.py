"""Identities between products: write the value as a polynomial, and see whether it is constant.

Every rewriting is an equality, so a constant is a proof. Anything else proves nothing.
"""

import math
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, product

from flint import arb, fmpq

from exactmdl.exact.composite import Composite
from exactmdl.exact.deferral import cancel_spans
from exactmdl.exact.errors import TooLarge
from exactmdl.exact.forms import (
    GAMMA,
    LOG,
    ONE,
    OPAQUE,
    SQRT,
    Form,
    Opaque,
    TermKey,
    add,
    constant,
    evaluate,
    rational,
    scale,
)
from exactmdl.exact.operations import Exp, Log, ProductOfForms, Sqrt
from exactmdl.exact.polynomials import (
    BITS_PER_STEP,
    EMPTY,
    Exponent,
    Polynomial,
    PolynomialArithmetic,
    PowerProduct,
    Sum,
    monomial,
)
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.exact.rationals import to_fraction
from exactmdl.exact.reduction import common_base, reduce, remove
from exactmdl.exact.telescoping import telescope

# Steps grow as the root of the effort, so they double with the precision. The most take a second.
_STEPS_PER_ROOT = 20
_MOST_ROOTS = 3  # k nested roots have 2^k conjugates.
_MOST_EXPONENT = 2**16  # A higher power, such as 2^−n for long data, is not multiplied out.
# The effort spent on writing one gamma through the next lower one. More would put long integers
# into the polynomials, and less would miss identities between gammas that lie further apart.
_NEIGHBOUR_BITS = 2**12


@dataclass(frozen=True)
class _Logarithm:
    """The generator ln x, for an integer or a polynomial x."""

    of: int | Sum


@dataclass(frozen=True)
class _Exponential:
    """The generator e^m, for a monomial m."""

    of: PowerProduct


def simplify(form: Form, effort: int, *, insist: bool = False) -> Form:
    """Return a form of the same value, which is rational if the algebra can show that."""
    form = cancel_spans(form)
    steps = _STEPS_PER_ROOT * math.isqrt(effort)
    # An identity that holds whatever the atoms are is cheapest before they are written out.
    value = _rational_value(form, steps)
    if value is not None:
        return constant(value)
    reduced = reduce(form, effort, insist=insist)
    if reduced == form:
        return reduced
    value = _rational_value(reduced, steps)
    return reduced if value is None else constant(value)


def _rational_value(form: Form, steps: int) -> fmpq | None:
    """Return the value if so many steps of polynomial arithmetic prove it rational."""
    # One atom alone has nothing to cancel against, unless it is a product.
    kinds = Composite if len(form) > 1 else ProductOfForms
    if not any(isinstance(atom, kinds) for _, atom, _ in form):
        return rational(form)
    with suppress(TooLarge):
        writer = _Writer(form, steps)
        if (value := writer.constant(writer.write(form))) is not None:
            return value
        if (
            writer.has_zero_norm(form)
            or writer.has_equal_powers(form)
            or writer.is_log_of_one(form)
        ):
            return fmpq()
    return None


def _ball(form: Form) -> arb:
    return at_precision(FIRST_PRECISION, evaluate, form)


def _nested_keys(form: Form, seen: set[Composite]) -> Iterator[TermKey]:
    """Yield the keys of the form's terms, and those of all its operands."""
    for key in form:
        yield key
        _, atom, _ = key
        if isinstance(atom, Composite) and atom not in seen:
            seen.add(atom)
            for operand in atom.operands:
                yield from _nested_keys(operand, seen)


def _neighbours(gammas: set[tuple[int, int]]) -> dict[tuple[int, int], Form]:
    """Write each ln Γ through the next lower one of its class mod 1, where that is near."""
    written: dict[tuple[int, int], Form] = {}
    highest: dict[tuple[int, int], tuple[int, int]] = {}
    for p, q in sorted(gammas):
        if lower := highest.get((p % q, q)):
            step = telescope({(GAMMA, (p, q), 0): 1, (GAMMA, lower, 0): -1}, _NEIGHBOUR_BITS)
            if all(kind != GAMMA for kind, _, _ in step):
                written[p, q] = add([step, written.get(lower, {(GAMMA, lower, 0): 1})])
        highest[p % q, q] = p, q
    return written


class _Writer(PolynomialArithmetic):
    """Writes forms as polynomials, with all their integers over one coprime base."""

    def __init__(self, form: Form, steps: int) -> None:
        super().__init__(steps)
        atoms = {key[:2] for key in _nested_keys(form, set())}
        gammas = {argument for kind, argument in atoms if kind == GAMMA}
        self.spend(len(gammas) ** 2)
        self._gammas = _neighbours(gammas)
        atoms.update(key[:2] for gamma in self._gammas.values() for key in gamma)
        integers = {2} | {n for kind, n in atoms if kind in (LOG, SQRT)}
        self.spend(len(integers) * sum(1 + n.bit_length() // BITS_PER_STEP for n in integers))
        self._base = common_base(integers)
        self._written: dict[tuple[int, Hashable], Polynomial] = {}

    def write(self, form: Form) -> Polynomial:
        """Return a polynomial with the value of the form."""
        return self.add(self._terms(form))

    def _terms(self, form: Form) -> Iterator[Polynomial]:
        for key, c in form.items():
            _, _, power = key
            yield self.multiply(self._atom(key), monomial(_Logarithm(2), power), {EMPTY: fmpq(c)})

    def _atom(self, key: TermKey) -> Polynomial:
        """Write the atom of a term, without its power of ln 2. Each atom is written once."""
        kind, x, _ = key
        if (kind, x) not in self._written:
            self._written[kind, x] = self._opaque(x) if kind == OPAQUE else self._plain(key)
        return self._written[kind, x]

    def _plain(self, key: TermKey) -> Polynomial:
        kind, x, _ = key
        if kind == ONE:
            return {EMPTY: fmpq(1)}
        if kind == LOG:
            return self._log(x, fmpq(1))
        if kind == SQRT:
            return self._exp(self._log(x, fmpq(1, 2)))
        if kind == GAMMA and x in self._gammas:
            return self.write(self._gammas[x])
        return monomial((kind, x))

    def _opaque(self, atom: Opaque) -> Polynomial:
        if isinstance(atom, ProductOfForms):
            powers = (self.power(self.write(dict(f)), e) for f, e in atom.exponents.items())
            return self.multiply(*powers)
        if isinstance(atom, Sqrt):
            return self.power(self.write(atom.argument), Fraction(1, 2))
        if isinstance(atom, Exp):
            return self._exp(self.write(atom.argument))
        if isinstance(atom, Log):
            return monomial(_Logarithm(Sum(frozenset(self.write(atom.argument).items()))))
        return monomial(atom)

    def _log(self, n: int, c: fmpq) -> Polynomial:
        """Return c ln n."""
        times = {b: remove(n, b)[1] for b in self._base}
        return {frozenset([(_Logarithm(b), 1)]): c * k for b, k in times.items() if k}

    def _exp(self, argument: Polynomial) -> Polynomial:
        """Return e^(Σ c m) = Π (e^m)^c, where e^(ln x) is x."""
        powers: list[Polynomial] = []
        for key, c in argument.items():
            generator: Hashable = _Exponential(key)
            match list(key):
                case [(_Logarithm(of=x), 1)] if abs(c) <= _MOST_EXPONENT:
                    generator = x
            exponent: Exponent = int(c.p) if c.q == 1 else to_fraction(c)
            powers.append(monomial(generator, exponent))
        return self.multiply(*powers)

    def _root_orders(self, form: Form) -> dict[TermKey, int]:
        """Return, for each term that holds roots of sums, the power that removes them."""
        orders = {}
        for key in form:
            powers = chain.from_iterable(self._atom(key))
            order = math.lcm(*(e.denominator for x, e in powers if isinstance(x, Sum)))
            if order > 1:
                orders[key] = order
        return orders

    def has_zero_norm(self, form: Form) -> bool:
        """Try to prove 0 by conjugates: a − √b is 0 if a² − b is, and a + √b is not."""
        roots = [key for key, order in self._root_orders(form).items() if order == 2][:_MOST_ROOTS]
        norm = self.write(form)
        for signs in product((1, -1), repeat=len(roots)):
            conjugate = form | {key: s * form[key] for key, s in zip(roots, signs, strict=True)}
            if -1 in signs and not _ball(conjugate).contains(0):
                norm = self.multiply(norm, self.write(conjugate))
        return bool(roots) and self.constant(norm) == 0

    def has_equal_powers(self, form: Form) -> bool:
        """Try to prove 0 by powers: a − b^(1/k) is 0 if a^k is b, and both terms have one sign."""
        orders = self._root_orders(form)
        if max(orders.values(), default=1) <= 2:
            return False
        key = max(orders, key=orders.__getitem__)
        root = {key: -form[key]}
        rest = {other: c for other, c in form.items() if other != key}
        k = math.lcm(*orders.values())
        left = self.power(self.write(root), k)
        right = self.power(self.write(rest), k)
        difference = self.add([left, self.multiply(right, {EMPTY: fmpq(-1)})])
        return _ball(root) * _ball(rest) > 0 and self.constant(difference) == 0

    def is_log_of_one(self, form: Form) -> bool:
        """Try to prove 0 by exponentials: Σ c ln x is 0 if Π x^c is 1."""
        powers = [power for _, atom, power in form if isinstance(atom, Log)]
        if not powers:
            return False
        # Any multiple will do, so take the least one in nats that needs no roots.
        whole = math.lcm(*(int(c.denominator) for c in form.values()))
        common = math.gcd(*(int(c.numerator) for c in form.values()))
        least = scale(form, fmpq(whole, common), -powers[0])
        return self.constant(self._exp(self.write(least))) == 1
