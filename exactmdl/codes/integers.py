"""Rissanen's code for the positive integers, and Kraft's sum."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import TypeVar

from flint import arb

from exactmdl.codes.constant import depth, log_star_constant
from exactmdl.exact import (
    LN2,
    CodeLength,
    InvalidInput,
    Number,
    Real,
    brief,
    deferred,
    exp,
    log,
    log2,
    read_integer,
    read_parameter,
    total,
)
from exactmdl.exact.forms import power_of_ln2
from exactmdl.inputs import read_list

T = TypeVar("T")
_ZERO = arb()


def iterated_logs(x: T, log2: Callable[[T], T], terms: int) -> list[T]:
    """Return the first `terms` of log x, log log x, …, for any kind of number."""
    iterates = []
    for _ in range(terms):
        x = log2(x)
        iterates.append(x)
    return iterates


def _log_star_ball(n: int, precision: int) -> arb:
    ln2 = power_of_ln2(1, precision)
    return sum(iterated_logs(arb(n), lambda x: x.log() / ln2, depth(n)), _ZERO)


def _log_star_terms(n: int) -> Real:
    return total(iterated_logs(Real(n), log2, depth(n)))


def log_star(n: Number) -> Real:
    """Return log* n = log n + log log n + …, base 2, positive terms only.

    >>> log_star(1), log_star(16), log_star(17)
    (Real(0), Real(7), Real(7.1728745809893702))
    """
    n = read_integer(n, "n", 1)
    return deferred(
        partial(_log_star_ball, n),
        partial(_log_star_terms, n),
        key=("log*", n),
        size=n.bit_length(),
    )


@cache
def _log_constant() -> Real:
    return log(log_star_constant())


def universal_length(n: Number, constant: Number | None = None) -> CodeLength:
    """Return L*(n) = log* n + log c (2.3). Another constant than the true c may be named.

    >>> f"{universal_length(17):.6f}", f"{universal_length(17, '2.865064'):.6f}"
    ('8.691464 bits', '8.691442 bits')
    """
    if constant is None:
        return CodeLength(nats=log_star(n) * LN2 + _log_constant())
    c = constant if isinstance(constant, Real) else Real(read_parameter(constant, "constant"))
    if c <= 0:
        raise InvalidInput(f"constant is {c}, but it must be positive.")
    return CodeLength(bits=log_star(n)) + CodeLength(nats=log(c))


def kraft_sum(lengths: Iterable[CodeLength]) -> Real:
    """Return Σ 2^(−length). A prefix code with these lengths needs it to be at most 1.

    >>> from exactmdl.codes import elias_gamma
    >>> kraft_sum(elias_gamma(n) for n in range(1, 8)).as_fraction()
    Fraction(7, 8)
    """
    lengths = read_list(lengths, "lengths")
    for i, length in enumerate(lengths):
        if not isinstance(length, CodeLength):
            raise InvalidInput(
                f"lengths[{i}] is {brief(length)}. Name its unit, as in CodeLength(bits=3)."
            )
    return total(exp(-length.nats) for length in lengths)
