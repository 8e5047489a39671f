"""Elias's codes for the positive integers.

Each length is written in terms of ⌊log n⌋, so that `symbolic` can pass its own function for that.
"""

from collections.abc import Callable

from exactmdl.codes.constant import TOWERS
from exactmdl.codes.integers import iterated_logs
from exactmdl.codes.vectors import Value
from exactmdl.exact import CodeLength, Number, read_integer

FloorLog = Callable[[Value], Value]


def floor_log(n: int) -> int:
    """Return ⌊log₂ n⌋, and 0 at 0."""
    return max(n.bit_length() - 1, 0)


def gamma_bits(n: Value, floor_log: FloorLog = floor_log) -> Value:
    """Count the bits of the gamma code: n in binary, after a 0 for each digit but the first."""
    return 2 * floor_log(n) + 1


def delta_bits(n: Value, floor_log: FloorLog = floor_log) -> Value:
    """Count the bits of the delta code: n's length in the gamma code, then its later digits."""
    return floor_log(n) + gamma_bits(floor_log(n) + 1, floor_log)


def omega_bits(n: Value, floor_log: FloorLog = floor_log, min: Callable[..., Value] = min) -> Value:
    """Count the bits of the omega code: k + 1 for each iterate k > 0 of ⌊log n⌋, and a final 0."""
    return 1 + sum(k + min(k, 1) for k in iterated_logs(n, floor_log, len(TOWERS)))


def elias_gamma(n: Number) -> CodeLength:
    """Return the length of Elias's gamma code, 2⌊log n⌋ + 1 bits.

    >>> elias_gamma(17)
    CodeLength(9 bits)
    """
    return CodeLength(bits=gamma_bits(read_integer(n, "n", 1)))


def elias_delta(n: Number) -> CodeLength:
    """Return the length of Elias's delta code: ⌊log n⌋ bits, and the gamma code of ⌊log n⌋ + 1.

    >>> elias_delta(2**49 - 1)
    CodeLength(59 bits)
    """
    return CodeLength(bits=delta_bits(read_integer(n, "n", 1)))


def elias_omega(n: Number) -> CodeLength:
    """Return the length of Elias's omega code: n in binary after the code of ⌊log n⌋, and a 0.

    >>> elias_omega(17)
    CodeLength(11 bits)
    """
    return CodeLength(bits=omega_bits(read_integer(n, "n", 1)))
