"""A floor that is not in doubt is that of the exact line."""

import pytest
from flint import arb, fmpq

from exactmdl.filters.lines import LONGEST_RUN, floors
from tests.truth import finely

HAIR = fmpq(1, 2**70)
LINES = {
    "one point just below a whole number": (5 - HAIR, fmpq(1, 2), 0),
    "a slope that is rounded down": (HAIR, fmpq(1, 3), 300),
    "a slope that is rounded up": (-HAIR, fmpq(2, 3), 300),
    "through whole numbers": (fmpq(-(10**20)), fmpq(3, 7), 300),
    "the longest and steepest": (1 - HAIR, 1 - HAIR, LONGEST_RUN),
}


@pytest.mark.parametrize("case", LINES)
def test_floors(case):
    start, slope, steps = LINES[case]
    whole, rest, doubts = finely(lambda: floors(arb(start), arb(slope), steps))
    for i, (part, in_doubt) in enumerate(zip(rest.tolist(), doubts, strict=True)):
        above_floor = start + i * slope - whole - part
        assert abs(above_floor - 1) < fmpq(1, 2**30) if in_doubt else 0 < above_floor < 1
