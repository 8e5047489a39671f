"""Rissanen's universal density q*, and what it charges for a decimal number."""

import math
from decimal import Decimal
from fractions import Fraction

from exactmdl.codes.integers import universal_length
from exactmdl.exact import (
    CodeLength,
    InvalidInput,
    Number,
    Real,
    brief,
    exp,
    limits,
    log,
    read_choice,
    read_integer,
    read_number,
    read_parameter,
)
from exactmdl.exact.reduction import remove


def _density_length(y: Fraction, signed: bool) -> CodeLength:
    """Return −log q*(y), with one more bit if y is signed."""
    signed = bool(read_choice(signed, (True, False), "signed"))
    if y < 0 and not signed:
        raise InvalidInput(f"y is {brief(y)}, which is negative. Ask for a sign bit to code it.")
    cell = max(math.ceil(abs(y)), 1)
    sign_bit = CodeLength(bits=1 if signed else 0)
    return universal_length(cell) + sign_bit


def universal_density(y: Number, *, signed: bool = False) -> Real:
    """Return q*(y) = 2^(−log* ⌈y⌉) / c (4.1), where 0 lies in the first cell.

    With `signed` it is q*(|y|) / 2, a density on the whole line.

    >>> f"{universal_density('0.5'):.6f}"
    '0.349027'
    """
    return exp(-_density_length(read_number(y, "y"), signed).nats)


def decimal_length(
    y: Number, decimals: Number | None = None, *, signed: bool = False
) -> CodeLength:
    """Return r log 10 − log q*(y), the cost of a number with r decimals.

    By default r is the number of decimals written, or the fewest that a fraction needs.

    >>> f"{decimal_length('275.233'):.4f}"
    '24.8795 bits'
    >>> decimal_length("1.50") == decimal_length("3/2", 2)
    True
    """
    value = read_parameter(y, "y")
    needed = _decimals_needed(value)
    if decimals is not None:
        r = read_integer(decimals, "decimals")
        limits.TYPED_DIGITS.check(r)
        if r < needed:
            raise InvalidInput(f"y is {brief(y)}, which needs {needed} decimals, not {r}.")
    elif isinstance(y, str | Decimal) and "/" not in str(y):
        r = _decimals_written(str(y))
    else:
        r = needed
    return CodeLength(nats=r * log(10)) + _density_length(value, signed)


def _decimals_needed(y: Fraction) -> int:
    """Return the fewest decimals that write y exactly. Refuse a y whose decimals never end."""
    rest, twos = remove(y.denominator, 2)
    rest, fives = remove(rest, 5)
    if rest != 1:
        raise InvalidInput(f"y is {brief(y)}, which has no last decimal.")
    return max(twos, fives)


def _decimals_written(text: str) -> int:
    """Count the decimals of a number as it is written, with any zeros at its end."""
    exponent = Decimal(text.replace("−", "-")).as_tuple().exponent
    return max(-int(exponent), 0)
