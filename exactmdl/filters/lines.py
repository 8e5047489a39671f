"""The whole numbers that a straight line passes, in 64-bit fixed point."""

import numpy as np
from flint import arb
from numpy.typing import NDArray

from exactmdl.exact import Undecided
from exactmdl.filters.fixed_point import in_fixed_point

LONGEST_RUN = 2**12  # With a slope of at most 1, this many steps fit 64 bits.
_PLACES = 48  # after the point. The line then stays below 2^61 units.


def floors(start: arb, slope: arb, steps: int) -> tuple[int, NDArray[np.int64], NDArray[np.bool_]]:
    """Return ⌊start + i · slope⌋ for i = 0, …, steps, and where that is in doubt.

    The floors come as one integer of any size, and an array that is to be added to it.

    Where a floor is in doubt, the line is at or near the next whole number. Elsewhere it lies
    strictly between the floor and that number. The slope must lie between 0 and 1.
    """
    first, rise = in_fixed_point(start, _PLACES), in_fixed_point(slope, _PLACES)
    if first is None or rise is None:
        raise Undecided("The line between two coins could not be found at this precision.")
    assert steps <= LONGEST_RUN
    whole, part = divmod(first, 1 << _PLACES)
    line = part + np.arange(steps + 1) * rise
    error = 1 + steps  # The start and each rise are off by less than 1.
    lower = (line - error) >> _PLACES
    upper = (line + error) >> _PLACES
    return whole, lower, lower != upper
