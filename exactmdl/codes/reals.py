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
    signed = bool(read_choice(signed, (True, False), "signed"))
    if y < 0 and not signed:
        raise InvalidInput(f"y is {brief(y)}, which is negative. Ask for a sign bit to code it.")
    return universal_length(max(math.ceil(abs(y)), 1)) + CodeLength(bits=int(signed))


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
    rest, twos = remove(value.denominator, 2)
    rest, fives = remove(rest, 5)
    if rest != 1:
        raise InvalidInput(f"y is {brief(value)}, which has no last decimal.")
    r = max(twos, fives)
    if decimals is not None:
        needed, r = r, read_integer(decimals, "decimals")
        limits.TYPED_DIGITS.check(r)
        if r < needed:
            raise InvalidInput(f"y is {brief(y)}, which needs {needed} decimals, not {r}.")
    elif isinstance(y, str | Decimal) and "/" not in str(y):
        r = max(-int(Decimal(str(y).replace("−", "-")).as_tuple().exponent), 0)
    return CodeLength(nats=r * log(10)) + _density_length(value, signed)
