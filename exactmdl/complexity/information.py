"""Information in an experiment (Section 4): what a class of models saves over no model at all.

This computes the functions of the same names in `definitions`; tests/complexity/test_information.py
holds it to them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

from flint import arb

from exactmdl.codes import decimal_length, log_star, universal_length
from exactmdl.exact import (
    CodeLength,
    InvalidInput,
    Number,
    Real,
    ball_of,
    brief,
    deferred,
    limits,
    read_integer,
    total,
)
from exactmdl.inputs import read_values

_MANY_CELLS = 100_000  # Each takes 2 kB as a Real. More than this are added up as balls.


def neutral_length(
    x: Iterable[Number], *, decimals: Number | None = None, signed: bool = False
) -> CodeLength:
    """−log q*(x) = −Σ log q*(x_t), the length of the data with no model (4.1).

    By default it is the length of a density, to set beside that of a regression or an ARMA
    process. With `decimals` it is that of the probability of values with so many decimals, to
    set beside a code for such values. `signed` allows negative values, at one bit for each value.

    >>> f"{neutral_length(['275.233'], decimals=3):.4f}"
    '24.8795 bits'
    """
    values = read_values(x, "x")
    places = 0 if decimals is None else read_integer(decimals, "decimals")
    limits.TYPED_DIGITS.check(places)
    unit = 10**places
    for i, value in enumerate(values):
        if value.numerator < 0 and not signed:
            raise InvalidInput(f"x[{i}] is {brief(value)}, which is negative. Pass signed=True.")
        if decimals is not None and unit % value.denominator:
            raise InvalidInput(
                f"x[{i}] is {brief(value)}, which has more than {places} decimals. "
                'A float means its stored value, so write a decimal as text, such as "0.1".'
            )
    # The cell of x is ⌈|x|⌉. Every cell costs what the first does, and log* of its number more.
    cells = Counter(-(-abs(value.numerator) // value.denominator) for value in values)
    in_first_cell = decimal_length(1, places, signed=signed) * len(values)
    return in_first_cell + CodeLength(bits=_log_stars(cells))


def _log_stars(cells: Counter[int]) -> Real:
    """Σ log* over the cells, each as often as it occurs."""
    if len(cells) <= _MANY_CELLS:
        return total(_terms(cells))
    key = ("log* of cells", frozenset(cells.items()))
    return deferred(partial(_ball, cells), name="L", key=key)


def _terms(cells: Counter[int]) -> Iterator[Real]:
    return (log_star(cell) * count for cell, count in cells.items() if cell > 1)


def _ball(cells: Counter[int], precision: int) -> arb:
    return sum(map(ball_of, _terms(cells)), arb(0))


def useful_information(
    x: Iterable[Number], length: CodeLength, *, decimals: Number | None = None, signed: bool = False
) -> CodeLength:
    """−log q*(x) − l(x) of (4.2), where `length` is one of the complexities l(x).

    `decimals` and `signed` are those of `neutral_length`, and must describe `length` too.

    >>> from exactmdl.codes import laplace
    >>> f"{useful_information([1] * 7, laplace([7, 0]), decimals=0):.4f}"
    '7.6301 bits'
    """
    return neutral_length(x, decimals=decimals, signed=signed) - _read_length(length, "length")


def prior_information(
    x: Iterable[Number],
    prior: CodeLength,
    parameters: Number,
    *,
    decimals: Number | None = None,
    signed: bool = False,
) -> CodeLength:
    """log(f0(x)/q*(x)) − L*(k0) of (4.3), for a guess f0 made before the data, with k0 parameters.

    `prior` is −log f0(x). A guess with no parameters pays no L*.

    >>> from exactmdl.exact import code_length
    >>> f"{prior_information([1] * 7, code_length('1/128'), 0, decimals=0):.4f}"
    '3.6301 bits'
    """
    return neutral_length(x, decimals=decimals, signed=signed) - _guess_length(prior, parameters)


def likelihood_information(length: CodeLength, prior: CodeLength, parameters: Number) -> CodeLength:
    """−log f0(x) − l(x) + L*(k0) of (4.4): the useful information less the prior information.

    >>> from exactmdl.codes import laplace
    >>> likelihood_information(laplace([7, 0]), CodeLength(bits=7), 0)
    CodeLength(4 bits)
    """
    return _guess_length(prior, parameters) - _read_length(length, "length")


def _guess_length(prior: CodeLength, parameters: Number) -> CodeLength:
    k = read_integer(parameters, "parameters")
    return _read_length(prior, "prior") + (universal_length(k) if k else 0)


def _read_length(length: CodeLength, name: str) -> CodeLength:
    if not isinstance(length, CodeLength):
        raise InvalidInput(
            f"{name} is {brief(length)}, but it must be a CodeLength, "
            "such as a Complexity's .predictive or CodeLength(bits=3)."
        )
    return length
