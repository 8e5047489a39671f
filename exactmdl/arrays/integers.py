"""The codes of positive integers, entry by entry."""

from collections.abc import Callable
from operator import attrgetter

import numpy as np

from exactmdl import codes
from exactmdl.arrays.closed_forms import in_bits
from exactmdl.arrays.inputs import ArrayInput, read_array, read_whole
from exactmdl.arrays.rounding import InputRows, Job, doubles
from exactmdl.codes.constant import TOWERS
from exactmdl.codes.integers import iterated_logs
from exactmdl.exact import LN2, CodeLength, Number, Real
from exactmdl.filters import logarithms
from exactmdl.filters.balls import Ball, Doubles, table

_INT64_DIGITS = 63  # the most binary digits of a positive int64


def _job(n: ArrayInput, stage: Callable[[InputRows], Ball], exact: Callable[[Number], Real]) -> Job:
    """Make a job with one stage, which gets positive int64. Other entries take the exact path."""
    rows, shape = read_array(n, "n", 0)

    def checked(chunk: InputRows) -> Ball:
        whole, valid = read_whole(chunk)
        ball = stage(np.maximum(whole, 1))
        return Ball(ball.high, ball.low, np.where(valid & (whole > 0), ball.radius, np.inf))

    return Job(rows, shape, [checked], exact)


def _log_star(n: InputRows) -> Ball:
    towers = TOWERS[:-1]  # The last is no int64.
    log2_e = Ball.of(1 / LN2)
    iterates = iterated_logs(Ball.of(n), lambda x: logarithms.log(x) * log2_e, len(towers))
    total = Ball.of(0)
    for iterate, tower in zip(iterates, towers, strict=True):
        is_positive = n > tower
        total += Ball(*(np.where(is_positive, part, 0.0) for part in iterate))
    return total


def _in_unit(unit: str) -> Callable[[CodeLength], Real]:
    """Return the function that gives a length as a number in this unit."""
    return attrgetter("bits" if in_bits(unit) else "nats")


def log_star_job(n: ArrayInput, unit: str = "bits") -> Job:
    """Return the job of `log_star`. It has no unit, and ignores the one that `enclose` passes."""
    return _job(n, _log_star, codes.log_star)


def universal_job(n: ArrayInput, constant: Number | None = None, unit: str = "bits") -> Job:
    """Return the job of `universal_length`."""
    number = _in_unit(unit)
    bit = Ball.of(number(CodeLength(bits=1)))
    log_c = number(codes.universal_length(1, constant))
    return _job(
        n,
        lambda whole: _log_star(whole) * bit + log_c,
        lambda one: number(codes.universal_length(one, constant)),
    )


def _elias_job(code: Callable[[Number], CodeLength]) -> Callable[..., Job]:
    def job(n: ArrayInput, unit: str = "bits") -> Job:
        number = _in_unit(unit)
        # Elias's lengths depend only on the number of binary digits.
        powers = 1 << np.arange(_INT64_DIGITS)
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


def log_star(n: ArrayInput) -> Doubles:
    """log* n = log n + log log n + …, base 2, positive terms only.

    >>> log_star([1, 16])
    array([0., 7.])
    """
    return doubles(log_star_job(n))


def universal_length(
    n: ArrayInput, constant: Number | None = None, *, unit: str = "bits"
) -> Doubles:
    """L*(n) = log* n + log c (2.3).

    >>> universal_length([1, 17]).round(6)
    array([1.51859 , 8.691464])
    """
    return doubles(universal_job(n, constant, unit))


def elias_gamma(n: ArrayInput, *, unit: str = "bits") -> Doubles:
    """The length of Elias's gamma code, 2⌊log n⌋ + 1 bits.

    >>> elias_gamma([1, 17])
    array([1., 9.])
    """
    return doubles(JOBS["elias_gamma"](n, unit))


def elias_delta(n: ArrayInput, *, unit: str = "bits") -> Doubles:
    """The length of Elias's delta code: ⌊log n⌋ bits, and the gamma code of ⌊log n⌋ + 1.

    >>> elias_delta([1, 2**49 - 1])
    array([ 1., 59.])
    """
    return doubles(JOBS["elias_delta"](n, unit))


def elias_omega(n: ArrayInput, *, unit: str = "bits") -> Doubles:
    """The length of Elias's omega code: n in binary after the code of ⌊log n⌋, and a 0.

    >>> elias_omega([1, 17])
    array([ 1., 11.])
    """
    return doubles(JOBS["elias_omega"](n, unit))
