"""From rows of input to correctly rounded doubles: ever finer balls, and last the exact value."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactmdl.arrays.evaluation import BLOCK
from exactmdl.exact import InvalidInput, Real
from exactmdl.exact.float_mode import check_defaults, two_to
from exactmdl.filters.balls import Ball, Doubles, U, of_rounded_pair

InputRows = NDArray[Any]

FEW_ROWS = 32  # The exact path answers this many in the time that numpy takes to start.
FEW_CELLS = 500  # or this many entries of wide rows
CHUNK_CELLS = 2**21  # 16 MB of input at a time
ROUND_ROWS = 2**20  # The rows that one stage leaves are gathered over this many.


class Job(NamedTuple):
    """One function on many inputs. `rows` has one input along each entry of its first axis."""

    rows: InputRows
    shape: tuple[int, ...]
    stages: Sequence[Callable[[InputRows], Ball]]
    exact: Callable[[Any], Real]
    passes: int = 1  # A stage passes over the rows once for each distinct α.


def _are_few(job: Job, rows: int) -> bool:
    """Whether the exact path is the faster."""
    return rows < FEW_ROWS and rows * job.rows[0].size < FEW_CELLS * job.passes


def _settled(job: Job, keep_balls: bool) -> Iterator[tuple[Any, Doubles, Ball]]:
    """Yield rows' places, doubles and balls. A later answer for a place replaces an earlier one."""
    check_defaults()
    width = job.rows[:1].size or 1
    stages = job.stages if job.rows.size and job.rows.dtype != object else ()
    step = min(max(CHUNK_CELLS // width, FEW_ROWS), BLOCK)
    for start in range(0, len(job.rows), ROUND_ROWS):
        stop = min(start + ROUND_ROWS, len(job.rows))
        chunks: list[Any] = [slice(i, min(i + step, stop)) for i in range(start, stop, step)]
        left = None  # all of them
        for stage in stages:
            if _are_few(job, stop - start if left is None else len(left)):
                break
            unsettled = []
            for chunk in chunks:
                with np.errstate(all="ignore"):  # A NaN or an infinity settles nothing.
                    ball = stage(job.rows[chunk])
                    doubles, certain = ball.rounded()
                    if keep_balls:
                        certain &= ball.radius <= two_to(-10) * U * abs(doubles)
                yield chunk, doubles, ball
                places = np.flatnonzero(~certain)
                unsettled.append(places + chunk.start if left is None else chunk[places])
            left = np.concatenate(unsettled)
            chunks = [left[i : i + step] for i in range(0, len(left), step)]
        left = np.arange(start, stop) if left is None else left
        if len(left):
            yield left, *_exactly(job, left, keep_balls)


def _exactly(job: Job, places: Any, keep_balls: bool) -> tuple[Doubles, Ball]:
    """The exact path, once for each distinct row."""
    rows = job.rows[places]
    first = again = np.arange(len(rows))
    if rows.dtype != object and len(rows) >= FEW_ROWS:
        _, first, again = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    highs, lows = np.zeros((2, len(first)))
    for i, row in enumerate(rows[first].tolist()):
        try:
            value = job.exact(row)
        except InvalidInput as error:
            where = ", ".join(map(str, np.unravel_index(places[first[i]], job.shape)))
            raise InvalidInput(f"At [{where}]: {error}" if where else str(error)) from None
        highs[i] = high = float(value)
        if keep_balls and math.isfinite(high):
            lows[i] = float(value - high)
    highs, lows = highs[again.ravel()], lows[again.ravel()]
    return highs, of_rounded_pair(highs, lows)


def doubles(job: Job) -> Doubles:
    """The correctly rounded value of each row."""
    result = np.empty(len(job.rows))
    for places, values, _ in _settled(job, keep_balls=False):
        result[places] = values
    return result.reshape(job.shape)


class Enclosures(NamedTuple):
    """|exact − (high + low)| ≤ radius, where `high` is the correctly rounded double."""

    high: Doubles
    low: Doubles
    radius: Doubles


def enclosures(job: Job) -> Enclosures:
    """The correctly rounded value of each row, and what is known of the rest."""
    result = Ball(*np.empty((3, len(job.rows))))
    for places, values, ball in _settled(job, keep_balls=True):
        with np.errstate(all="ignore"):
            result[places] = _about(values, ball)
    return Enclosures(*(part.reshape(job.shape) for part in result))


def _about(values: Doubles, ball: Ball) -> Ball:
    if ball.high is values:
        return ball
    # Where a row is settled, its midpoint rounds to its value too, which so becomes `high`.
    return Ball(values, ball.normalized().low, ball.safe_radius())
