"""From rows of input to correctly rounded doubles.

A row is *settled* once both ends of its ball round to the same double. Each *stage* gives finer
balls to the rows that are still open. Those that no stage settles take the *exact path*: the
function of `codes`, one row at a time.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactmdl.arrays.evaluation import BLOCK
from exactmdl.exact import InvalidInput, Real
from exactmdl.exact.float_mode import check_defaults, two_to
from exactmdl.filters.balls import Ball, Doubles, Indices, U, of_rounded_pair

InputRows: TypeAlias = NDArray[Any]  # integers, floats or objects, as the caller gave them
RowPlaces: TypeAlias = slice | Indices

FEW_ROWS = 32  # The exact path answers this many in the time that numpy takes to start.
FEW_CELLS = 500  # or this many entries of wide rows
CHUNK_CELLS = 2**21  # 16 MB of input at a time
# The rows go through all stages in rounds of this many. That gathers enough open rows to be worth
# a later stage, and bounds the memory for their places.
ROUND_ROWS = 2**20
# `enclose` promises a thousandth of an ulp. An ulp of x is at least U|x|.
_ENCLOSURE_RADIUS = two_to(-10) * U


class Job(NamedTuple):
    """One function on many inputs. `rows` has one input along each entry of its first axis."""

    rows: InputRows
    shape: tuple[int, ...]  # of the result
    stages: Sequence[Callable[[InputRows], Ball]]
    exact: Callable[[Any], Real]
    passes: int = 1  # A stage passes over the rows once for each distinct α.


def _are_few(job: Job, rows: int) -> bool:
    """Tell whether so many rows take less time on the exact path than in a stage."""
    return rows < FEW_ROWS and rows * job.rows[0].size < FEW_CELLS * job.passes


def _answers(job: Job, keep_balls: bool) -> Iterator[tuple[RowPlaces, Doubles, Ball]]:
    """Yield rows' places, doubles and balls. A later answer for a place replaces an earlier one.

    With `keep_balls`, a row is settled only once its ball is as narrow as `enclose` promises.
    """
    check_defaults()
    for start in range(0, len(job.rows), ROUND_ROWS):
        stop = min(start + ROUND_ROWS, len(job.rows))
        yield from _answers_in_round(job, start, stop, keep_balls)


def _answers_in_round(
    job: Job, start: int, stop: int, keep_balls: bool
) -> Iterator[tuple[RowPlaces, Doubles, Ball]]:
    has_machine_numbers = job.rows.size > 0 and job.rows.dtype != object
    stages = job.stages if has_machine_numbers else ()
    width = max(job.rows[:1].size, 1)
    step = min(max(CHUNK_CELLS // width, FEW_ROWS), BLOCK)
    # The first stage takes slices, which copy no rows.
    chunks: list[RowPlaces] = [slice(i, min(i + step, stop)) for i in range(start, stop, step)]
    open_rows = None  # None stands for all of them.
    for stage in stages:
        if _are_few(job, stop - start if open_rows is None else len(open_rows)):
            break
        still_open = []
        for chunk in chunks:
            with np.errstate(all="ignore"):  # A NaN or an infinity settles nothing.
                ball = stage(job.rows[chunk])
                values, is_settled = ball.rounded()
                if keep_balls:
                    is_settled &= ball.radius <= _ENCLOSURE_RADIUS * abs(values)
            yield chunk, values, ball
            missed = np.flatnonzero(~is_settled)
            still_open.append(missed + chunk.start if isinstance(chunk, slice) else chunk[missed])
        open_rows = np.concatenate(still_open)
        chunks = [open_rows[i : i + step] for i in range(0, len(open_rows), step)]
    if open_rows is None:
        open_rows = np.arange(start, stop)
    if len(open_rows):
        yield open_rows, *_exactly(job, open_rows, keep_balls)


def _exactly(job: Job, places: Indices, keep_balls: bool) -> tuple[Doubles, Ball]:
    """Take the exact path for the rows at these places, once for each distinct row."""
    rows = job.rows[places]
    first = inverse = np.arange(len(rows))
    if rows.dtype != object and len(rows) >= FEW_ROWS:
        _, first, inverse = np.unique(rows, axis=0, return_index=True, return_inverse=True)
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
    highs, lows = highs[inverse.ravel()], lows[inverse.ravel()]
    return highs, of_rounded_pair(highs, lows)


def doubles(job: Job) -> Doubles:
    """Return the correctly rounded value of each row."""
    result = np.empty(len(job.rows))
    for places, values, _ in _answers(job, keep_balls=False):
        result[places] = values
    return result.reshape(job.shape)


class Enclosures(NamedTuple):
    """|exact − (high + low)| ≤ radius, where `high` is the correctly rounded double."""

    high: Doubles
    low: Doubles
    radius: Doubles


def enclosures(job: Job) -> Enclosures:
    """Return the correctly rounded value of each row, and a ball around what it leaves out."""
    result = Ball(*np.empty((3, len(job.rows))))
    for places, values, ball in _answers(job, keep_balls=True):
        with np.errstate(all="ignore"):
            result[places] = _centred_on(values, ball)
    return Enclosures(*(part.reshape(job.shape) for part in result))


def _centred_on(values: Doubles, ball: Ball) -> Ball:
    """Return the same ball with `values`, the doubles that it rounds to, as its high parts."""
    if ball.high is values:  # as on the exact path
        return ball
    # Where a row is settled, its midpoint rounds to its value too, which so becomes `high`.
    return Ball(values, ball.normalized().low, ball.safe_radius())
