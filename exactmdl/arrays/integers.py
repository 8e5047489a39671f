"""The codes of positive integers, entry by entry."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exactmdl import codes
from exactmdl.arrays.closed_forms import in_bits
from exactmdl.arrays.inputs import read_array, read_whole
from exactmdl.arrays.rounding import InputRows, Job, doubles
from exactmdl.codes.constant import TOWERS
from exactmdl.codes.integers import iterated_logs
from exactmdl.exact import LN2, CodeLength, Number, Real
from exactmdl.filters import logarithms
from exactmdl.filters.balls import Ball, Doubles, table


def _job(n: Any, stage: Callable[[InputRows], Ball], exact: Callable[[Any], Real]) -> Job:
    rows, shape = read_array(n, "n", 0)

    def checked(chunk: InputRows) -> Ball:
        whole, valid = read_whole(chunk)
        ball = stage(np.maximum(whole, 1))
        return Ball(ball.high, ball.low, np.where(valid & (whole > 0), ball.radius, np.inf))

    return Job(rows, shape, [checked], exact)


def _log_star(n: InputRows) -> Ball:
    towers, log2_e = TOWERS[:-1], Ball.of(1 / LN2)  # The last is no int64.
    iterates = iterated_logs(Ball.of(n), lambda x: logarithms.log(x) * log2_e, len(towers))
    positive = (
        Ball(*(np.where(n > tower, part, 0.0) for part in iterate))
        for iterate, tower in zip(iterates, towers, strict=True)
    )
    return sum(positive, Ball.of(0))


def _in_unit(unit: str) -> Callable[[CodeLength], Real]:
    return (lambda length: length.bits) if in_bits(unit) else (lambda length: length.nats)


def log_star_job(n: Any, unit: str = "bits") -> Job:
    """The work of `log_star`, which has no unit."""
    return _job(n, _log_star, codes.log_star)


def universal_job(n: Any, constant: Number | None = None, unit: str = "bits") -> Job:
    """The work of `universal_length`."""
    number = _in_unit(unit)
    bit, log_c = Ball.of(number(CodeLength(bits=1))), number(codes.universal_length(1, constant))
    return _job(
        n,
        lambda whole: _log_star(whole) * bit + log_c,
        lambda one: number(codes.universal_length(one, constant)),
    )


def _elias_job(code: Callable[[Number], CodeLength]) -> Callable[..., Job]:
    def job(n: Any, unit: str = "bits") -> Job:
        number, powers = _in_unit(unit), 1 << np.arange(63)
        # Elias's lengths depend only on the number of binary digits.
        lengths = table([number(code(power)) for power in powers.tolist()])
        return _job(
            n,
            lambda whole: lengths[np.searchsorted(powers, whole, side="right") - 1],
            lambda one: number(code(one)),
        )

    return job


JOBS: dict[str, Callable[..., Job]] = {
    "log_star": log_star_job,
    "universal_length": universal_job,
    "elias_gamma": _elias_job(codes.elias_gamma),
    "elias_delta": _elias_job(codes.elias_delta),
    "elias_omega": _elias_job(codes.elias_omega),
}


def log_star(n: Any) -> Doubles:
    """log* n = log n + log log n + …, base 2, positive terms only.

    >>> log_star([1, 16])
    array([0., 7.])
    """
    return doubles(log_star_job(n))


def universal_length(n: Any, constant: Number | None = None, *, unit: str = "bits") -> Doubles:
    """L*(n) = log* n + log c (2.3).

    >>> universal_length([1, 17]).round(6)
    array([1.51859 , 8.691464])
    """
    return doubles(universal_job(n, constant, unit))


def elias_gamma(n: Any, *, unit: str = "bits") -> Doubles:
    """2⌊log n⌋ + 1 bits.

    >>> elias_gamma([1, 17])
    array([1., 9.])
    """
    return doubles(JOBS["elias_gamma"](n, unit))


def elias_delta(n: Any, *, unit: str = "bits") -> Doubles:
    """⌊log n⌋ bits, and the gamma code of ⌊log n⌋ + 1.

    >>> elias_delta([1, 2**49 - 1])
    array([ 1., 59.])
    """
    return doubles(JOBS["elias_delta"](n, unit))


def elias_omega(n: Any, *, unit: str = "bits") -> Doubles:
    """n in binary after the omega code of ⌊log n⌋, and a 0.

    >>> elias_omega([1, 17])
    array([ 1., 11.])
    """
    return doubles(JOBS["elias_omega"](n, unit))
