"""The normal form of a Real: a rational combination of atoms, each times a power of ln 2.

A form maps (kind, argument, power of ln 2) to a coefficient that is not zero. Once a form has been
returned it is never changed, so forms are shared freely.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpz

from exactmdl.exact.gamma import log_gamma_ball

Coefficient: TypeAlias = int | fmpq
Key: TypeAlias = tuple[int, Any, int]
Form: TypeAlias = dict[Key, Coefficient]

ONE = 0  # 1. ln 2 is this atom to the power 1.
LOG = 1  # ln n for an odd n > 1
GAMMA = 2  # ln Γ(p/q) for (p, q) in lowest terms
LOG_PI = 3  # ln π
SQRT = 4  # √n for an n that is not a square
OPAQUE = 5  # an Opaque

UNIT: Key = (ONE, 1, 0)
_ZERO = arb()


class Opaque(ABC):
    """An atom known by its balls. Equal identities prove equal values; nothing else is assumed."""

    depth = 1  # of the opaque atoms nested in it
    weight = 1  # the terms that it takes to write out
    size = 0  # bits of the longest integer in it

    def __init__(self, identity: Hashable) -> None:
        self._identity = (type(self), identity)
        self._hash = hash(self._identity)
        self._best: tuple[int, arb] = (0, arb.nan())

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
        if self._best[0] < ctx.prec:
            self._best = (ctx.prec, self.enclose())
        return self._best[1]

    @abstractmethod
    def enclose(self) -> arb:
        """Compute a ball at the current precision."""

    @abstractmethod
    def expand(self, effort: int) -> Form:
        """Return the value in plainer atoms where possible, building about `effort` bits at most.

        May raise TooLarge.
        """

    @abstractmethod
    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the operands alone: balls do not pickle, and hashes differ between processes."""


_BALLS: tuple[Callable[[Any], arb], ...] = (
    arb,
    lambda n: arb(n).log(),
    log_gamma_ball,
    lambda _: arb.pi().log(),
    lambda n: arb(n).sqrt(),
    lambda atom: atom.ball(),
)


@lru_cache(maxsize=64)
def _power_of_ln2(power: int, precision: int) -> arb:
    return arb.const_log2() ** power


def evaluate(form: Form) -> arb:
    """Enclose the value at the current precision."""
    sums: dict[int, arb] = {}
    for (kind, argument, power), c in form.items():
        term = _BALLS[kind](argument)
        if power not in sums:
            sums[power] = term if c == 1 else term * c
        elif c == -1:
            sums[power] -= term
        else:
            sums[power] += term if c == 1 else term * c
    ball = sums.pop(0, _ZERO)
    for power, part in sums.items():
        ball += part * _power_of_ln2(power, ctx.prec)
    return ball


def add_term(form: Form, key: Key, coefficient: Coefficient) -> None:
    """Add to a form that is still being built."""
    if key in form:
        coefficient = form.pop(key) + coefficient
    if coefficient:
        form[key] = coefficient


def add_log(form: Form, n: int | fmpz, coefficient: Coefficient, power: int = 0) -> None:
    """Add coefficient · ln n · (ln 2)^power, with the twos in n split off."""
    n = int(n)
    twos = (n & -n).bit_length() - 1
    if twos:
        add_term(form, (ONE, 1, power + 1), coefficient * twos)
    if n >> twos != 1:
        add_term(form, (LOG, n >> twos, power), coefficient)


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
    """Return form · factor · (ln 2)^shift."""
    if not factor:
        return {}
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
    """Return the value if the form is visibly rational."""
    if len(form) > 1:
        return None
    if not form:
        return fmpq()
    return fmpq(form[UNIT]) if UNIT in form else None


def size(form: Form) -> int:
    """Return the bits of the longest integer in the form."""
    longest = 0
    for (kind, argument, _), coefficient in form.items():
        if kind == OPAQUE:
            bits = argument.size
        else:
            bits = (max(argument) if kind == GAMMA else argument).bit_length()
        longest = max(longest, bits, fmpq(coefficient).height_bits())
    return longest


def weight(form: Form) -> int:
    """Return the number of terms that it takes to write the form out."""
    return sum(atom.weight if kind == OPAQUE else 1 for kind, atom, _ in form)
