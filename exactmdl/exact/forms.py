"""The normal form of a Real: a rational combination of atoms, each times a power of ln 2.

An atom is a number such as ln 3 or √5, given by its kind and its argument. A form maps (kind,
argument, power of ln 2) to a coefficient that is not zero. Once a form has been returned it is
never changed, so forms are shared freely.

A ball is flint's interval, a midpoint and a radius. An effort is the number of bits that a
rewriting of a form may build.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpz

from exactmdl.exact import limits
from exactmdl.exact.gamma import log_gamma_ball
from exactmdl.exact.rationals import check_fraction_bits, height

Coefficient: TypeAlias = int | fmpq
TermKey: TypeAlias = tuple[int, Any, int]  # The type of the argument depends on the kind.
Form: TypeAlias = dict[TermKey, Coefficient]

ONE = 0  # 1. ln 2 is this atom to the power 1.
LOG = 1  # ln n for an odd n > 1
GAMMA = 2  # ln Γ(p/q) for (p, q) in lowest terms
LOG_PI = 3  # ln π
SQRT = 4  # √n for an n that is not a square
OPAQUE = 5  # an Opaque

UNIT: TermKey = (ONE, 1, 0)
ANY_SIGN = frozenset([-1, 0, 1])
NOT_NEGATIVE = frozenset([0, 1])
NEGATIVE = frozenset([-1])
_POSITIVE = frozenset([1])

_ZERO, _ONE = arb(0), arb(1)
_WORD_BITS = 64  # A factor of one word adds no more to a term than the memory that any term takes.
_LONG_BITS = 2**12  # From here on flint multiplies faster than Python does.
# A value has few powers of ln 2, and a question tries few precisions. The cache has room for
# several questions, and is bounded because a ball may be long.
_CACHED_POWERS = 64


class Opaque(ABC):
    """An atom of no other kind, such as ln ln 3, which is known by the balls that enclose it.

    Equal identities prove equal values; nothing else is assumed.
    """

    depth = 1  # of the opaque atoms nested in it
    term_count = 1  # the terms that it takes to write out
    size = 0  # bits of the longest integer in it
    signs = ANY_SIGN  # those that the value may have
    _best: tuple[int, arb] | None = None  # the highest precision so far, and its ball

    def __init__(self, identity: Hashable) -> None:
        self._identity = (type(self), identity)
        self._hash = hash(self._identity)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Opaque) or self._hash != other._hash:
            return False
        if self._identity is other._identity or self._identity == other._identity:
            other._identity = self._identity  # Shared operands are then compared only once.
            return True
        return False

    def ball(self) -> arb:
        """Enclose the value at the current precision, or reuse a finer ball."""
        if self._best is None or self._best[0] < ctx.prec:
            self._best = (ctx.prec, self.enclose())
        return self._best[1]

    def minus_one(self) -> arb | None:
        """Enclose value − 1 for a value near 1, if that can be done without cancellation."""
        return None

    @abstractmethod
    def enclose(self) -> arb:
        """Compute a ball at the current precision."""

    @abstractmethod
    def expand(self, effort: int) -> Form:
        """Return the value in plainer atoms where possible, building about `effort` bits at most.

        May raise TooLarge.
        """

    @abstractmethod
    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the operands alone: balls do not pickle, and hashes differ between processes."""


@lru_cache(maxsize=_CACHED_POWERS)
def power_of_ln2(power: int, precision: int) -> arb:
    """Enclose (ln 2)^power at the current precision, which is passed as the cache's key."""
    return arb.const_log2() ** power


def evaluate(form: Form) -> arb:
    """Enclose the value at the current precision."""
    precision = ctx.prec
    ball = _ZERO
    for (kind, argument, power), c in form.items():
        if kind == LOG:
            term = arb(argument).log()
        elif kind == GAMMA:
            term = log_gamma_ball(argument[0], argument[1], precision)
        elif kind == OPAQUE:
            term = argument.ball()
        elif kind == SQRT:
            term = arb(argument).sqrt()
        elif kind == ONE:
            term = _ONE
        else:
            term = arb.pi().log()
        if power:
            term = term * power_of_ln2(power, precision)
        ball += term * c
    return ball


def evaluate_closely(form: Form) -> arb:
    """Like `evaluate`, but take the 1 out of each atom near 1 exactly, as in e^ε − 1."""
    rest = dict(form)
    ball = _ZERO
    for (kind, atom, power), c in form.items():
        if kind == OPAQUE and (small := atom.minus_one()) is not None:
            del rest[kind, atom, power]
            add_term(rest, (ONE, 1, power), c)
            ball += small * c * power_of_ln2(power, ctx.prec)
    return ball + evaluate(rest)


def add_term(form: Form, key: TermKey, coefficient: Coefficient) -> None:
    """Add to a form that is still being built."""
    if key in form:
        coefficient = form.pop(key) + coefficient
        if type(coefficient) is fmpq and coefficient.height_bits() > _LONG_BITS:
            check_fraction_bits(coefficient.height_bits())  # Denominators multiply in a sum.
    if coefficient:
        form[key] = coefficient


def add_log(form: Form, n: int | fmpz, coefficient: Coefficient, power: int = 0) -> None:
    """Add coefficient · ln n · (ln 2)^power."""
    add_logs(form, [(int(n), coefficient)], power)


def add_logs(form: Form, terms: Iterable[tuple[int, Coefficient]], power: int = 0) -> None:
    """Add Σ c ln n · (ln 2)^power over pairs (n, c), with the twos in each n split off."""
    of_two: Coefficient = 0
    for n, c in terms:
        if not n & 1:
            twos = (n & -n).bit_length() - 1  # n & −n is the lowest bit that is set.
            n >>= twos
            of_two += c * twos
        if (LOG, n, power) in form:
            add_term(form, (LOG, n, power), c)
        elif c and n != 1:
            form[LOG, n, power] = c
    if of_two:
        add_term(form, (ONE, 1, power + 1), of_two)


def add_sqrt(form: Form, n: int | fmpz, coefficient: Coefficient, power: int = 0) -> None:
    """Add coefficient · √n · (ln 2)^power."""
    root, rest = fmpz(n).sqrtrem()
    if rest:
        add_term(form, (SQRT, int(n), power), coefficient)
    else:
        add_term(form, (ONE, 1, power), coefficient * fmpq(root))


def add(forms: Iterable[Form]) -> Form:
    """Return the sum."""
    remaining = iter(forms)
    result = dict(next(remaining, {}))
    for form in remaining:
        for key, coefficient in form.items():
            add_term(result, key, coefficient)
    return result


def scale(form: Form, factor: Coefficient, shift: int = 0) -> Form:
    """Return form · factor · (ln 2)^shift. Every product passes here, so here sizes are checked."""
    if not factor:
        return {}
    bits = height(factor)
    if bits > _WORD_BITS:
        heights = [height(c) + bits for c in form.values()]
        check_fraction_bits(max(heights, default=0))
        limits.FORM_BITS.check(sum(heights), "Round the long sum first, or take logarithms.")
        if bits > _LONG_BITS:
            factor = fmpq(factor)
    result = {}
    for (kind, argument, power), c in form.items():
        result[kind, argument, power + shift] = c * factor
    return result


def constant(value: Coefficient) -> Form:
    """Return the form of a rational."""
    return {UNIT: value} if value else {}


def single(atom: Opaque) -> Form:
    """Return the form of one opaque atom."""
    return {(OPAQUE, atom, 0): 1}


def rational(form: Form) -> fmpq | None:
    """Return the value if the form has no atom but 1, and else None. This does no algebra."""
    if len(form) > 1:
        return None
    if not form:
        return fmpq()
    return fmpq(form[UNIT]) if UNIT in form else None


def possible_signs(form: Form) -> frozenset[int]:
    """Return the signs that the value may have, as far as those of its terms show them."""
    terms = []
    for (kind, atom, _), coefficient in form.items():
        if kind == OPAQUE:
            signs = atom.signs
        elif kind == GAMMA:
            signs = ANY_SIGN
        else:
            signs = _POSITIVE
        terms.append({sign if coefficient > 0 else -sign for sign in signs})
    sides = frozenset().union(*terms) - {0}
    if len(sides) > 1:
        return ANY_SIGN
    may_be_zero = all(0 in signs for signs in terms)
    return sides | {0} if may_be_zero else sides


def size(form: Form) -> int:
    """Return the bits of the longest integer in the form."""
    longest = 0
    for (kind, argument, _), coefficient in form.items():
        if kind == OPAQUE:
            bits = argument.size
        elif kind == GAMMA:
            bits = max(argument).bit_length()
        else:
            bits = argument.bit_length()
        longest = max(longest, bits, height(coefficient))
    return longest


def term_count(form: Form) -> int:
    """Return the number of terms that it takes to write the form out."""
    return sum(atom.term_count if kind == OPAQUE else 1 for kind, atom, _ in form)
