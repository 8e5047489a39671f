"""Conditions that hold on every failing input, and the choice of the few that say most.

A condition is about one *axis*: a measure of an input, such as its size or its largest count.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactmdl.exact.machine_numbers import ROUND_TRIP_DIGITS
from exactmdl.filters.balls import Mask
from exactmdl.verify.diagnosis.faults import AxisNumber
from exactmdl.verify.inputs.kinds import Axis

# A relation is named by the Python that states it, of the axis x and a value v.
AT_LEAST = "{x} >= {v}"
ABOVE = "{x} > {v}"
AT_MOST = "{x} <= {v}"
BELOW = "{x} < {v}"
EQUAL = "{x} == {v}"
UNEQUAL = "{x} != {v}"
TRUE = "{x}"
FALSE = "not ({x})"
CONTAINS = "{v} in {x}"
AMONG = "{x} in {v}"
MODULO = "{x} % {v[0]} == {v[1]}"

# Whether x is a power of 2 or not, and whether x + 1 is or not.
POWER_TESTS: dict[str, Callable[[int, None], bool]] = {
    "{x} & ({x} - 1) == 0": lambda x, v: x & (x - 1) == 0,
    "{x} & ({x} - 1) != 0": lambda x, v: x & (x - 1) != 0,
    "{x} & ({x} + 1) == 0": lambda x, v: x & (x + 1) == 0,
    "{x} & ({x} + 1) != 0": lambda x, v: x & (x + 1) != 0,
}
TESTS: dict[str, Callable[[Any, Any], object]] = {
    AT_LEAST: lambda x, v: x >= v,
    ABOVE: lambda x, v: x > v,
    AT_MOST: lambda x, v: x <= v,
    BELOW: lambda x, v: x < v,
    EQUAL: lambda x, v: x == v,
    UNEQUAL: lambda x, v: x != v,
    TRUE: lambda x, v: x,
    FALSE: lambda x, v: not x,
    CONTAINS: lambda x, v: v in x,
    AMONG: lambda x, v: x in v,
    MODULO: lambda x, v: x % v[0] == v[1],
    **POWER_TESTS,
}
SIDES = {AT_LEAST: 1, ABOVE: 1, AT_MOST: -1, BELOW: -1}

# So many values must agree with a pattern for it to be one. Five are all even one time in 32.
FEWEST_VALUES = 5
# A condition lists at most so many values, to stay readable. Each must have failed so many times
# on average, or the list would only be that of the inputs which happened to be drawn.
MOST_LISTED = 8
LEAST_REPEATS = 8
# Of the entries that every failing input has, only so many of the largest are tried. Small ones,
# such as 0 and 1, are shared by chance.
MOST_MEMBERS = 3
# As shares of a bound: how far inside it a fault may be too slight to show. The wider doubt is
# allowed only for a bound of one digit, which is unlikely to fall within it by chance.
GRADUAL, ROUND_GRADUAL = 1e-6, 2e-3
# Among many conditions, some pair or triple always excludes a few more passes by chance. So a pair
# must cut the passes that are left by the first factor, and a triple by the second and by a margin
# of so many passes besides.
PAIR_GAIN, TRIPLE_GAIN = 2, 4
TRIPLE_MARGIN = 2


class Condition(NamedTuple):
    """A relation between an axis and a value."""

    axis: Axis[Any]
    relation: str
    value: Any = None

    @property
    def side(self) -> int:
        """For a bound, 1 if the failures lie above it and −1 if below. Otherwise 0."""
        return SIDES.get(self.relation, 0)

    def holds(self, value: object) -> bool:
        """Whether an input with this value on the axis meets the condition."""
        return bool(TESTS[self.relation](value, self.value))

    def meets(self, values: NDArray[np.object_]) -> Mask:
        """Return which of these values on the axis meet the condition."""
        test = TESTS[self.relation]
        if self.relation in (FALSE, CONTAINS, AMONG):  # numpy does not apply these entry by entry.
            return np.array([test(value, self.value) for value in values], bool)
        return np.array(test(values, self.value), bool)


def shortest(low: float, high: float) -> float:
    """Return the number with the fewest digits from low to high, a power of 10 if there is one.

    >>> shortest(0.0098, 0.0102), shortest(1021.3, 1022.4)
    (0.01, 1022.0)
    """
    if low <= 0 <= high:
        return 0.0
    if low > 0:
        power = float(f"1e{math.floor(math.log10(high))}")
        if power >= low:
            return power
    for digits in range(1, ROUND_TRIP_DIGITS["binary64"] + 1):
        for point in (low + high) / 2, low, high:
            rounded = float(f"{point:.{digits}g}")
            if low <= rounded <= high:
                return rounded
    return high


def _bound(axis: Axis[Any], edge: AxisNumber, side: int, passing: NDArray[np.object_]) -> Condition:
    """Return a bound for failures that all lie at the edge or on one side of it.

    On a real axis it is the roundest number between the edge and the nearest pass outside.
    """
    closed, strict = (AT_LEAST, ABOVE) if side > 0 else (AT_MOST, BELOW)
    bound = Condition(axis, closed, edge)
    if type(edge) is int:
        return bound
    outside = passing[~bound.meets(passing)]
    if not len(outside):
        return bound
    nearest = float(max(outside) if side > 0 else min(outside))
    if not (math.isfinite(nearest) and math.isfinite(edge)):
        return bound
    for doubt in ROUND_GRADUAL, GRADUAL:
        value = shortest(*sorted([nearest - side * abs(nearest) * doubt, float(edge)]))
        if value == float(f"{value:.1g}"):
            break
    return Condition(axis, closed if value == edge else strict, value)


def conditions_on(
    axis: Axis[Any], failing: Sequence[Any], passing: NDArray[np.object_]
) -> Iterator[Condition]:
    """Yield conditions that hold for all the failing values on an axis, given the passing ones."""
    if axis.role == "members":
        common = set.intersection(*failing)
        for member in sorted(common)[-MOST_MEMBERS:]:
            yield Condition(axis, CONTAINS, member)
        return
    values = set(failing)
    low, high = min(values), max(values)
    if type(low) is bool:
        if low == high:
            yield Condition(axis, TRUE if low else FALSE)
        return
    is_exact = type(low) is int or axis.to is not None  # A ratio is equal to another by chance.
    if low == high and is_exact:
        yield Condition(axis, EQUAL, low)
    yield _bound(axis, low, 1, passing)
    yield _bound(axis, high, -1, passing)
    [(usual, _)] = Counter(passing.tolist()).most_common(1)
    is_skipped = len(values) > 2 and usual not in values
    if is_exact and is_skipped and low < usual < high:
        yield Condition(axis, UNEQUAL, usual)
    if type(low) is int:
        yield from _integer_patterns(axis, values, len(failing))


def _integer_patterns(axis: Axis[Any], values: set[int], failures: int) -> Iterator[Condition]:
    """Yield any short list, residue class or test for a power of 2 that holds all the values."""
    low, high = min(values), max(values)
    is_repeated = failures >= LEAST_REPEATS * len(values)
    is_scattered = 2 < len(values) <= min(MOST_LISTED, high - low)  # Otherwise it is two bounds.
    if axis.name.endswith("bit_length()") and is_scattered and is_repeated:
        yield Condition(axis, AMONG, tuple(sorted(values)))
    if not axis.name.isidentifier() or len(values) < FEWEST_VALUES:
        return
    modulus = math.gcd(*(value - low for value in values))
    if modulus > 1:
        yield Condition(axis, MODULO, (modulus, low % modulus))
    for relation in POWER_TESTS:
        condition = Condition(axis, relation)
        if all(map(condition.holds, values)):
            yield condition


def chosen_among(meets: Mask, slack: int) -> list[int]:
    """Choose up to three conditions that few passes meet together, and return their indices.

    `meets[i, j]` says whether pass j meets condition i. A further condition gets no credit for the
    first `slack` passes that it excludes.
    """
    singles = meets.sum(axis=1)
    chosen = [int(np.argmin(singles))]
    left = int(singles.min())
    if left <= slack or len(meets) == 1:
        return chosen
    # Each condition's passes become the bits of one integer, which is quick to intersect.
    bits = [int.from_bytes(np.packbits(row).tobytes()) for row in meets]
    pairs = combinations(range(len(bits)), 2)
    left_by_pair, i, j = min(((bits[i] & bits[j]).bit_count(), i, j) for i, j in pairs)
    both = bits[i] & bits[j]
    left_by_triple, k = min(((both & third).bit_count(), k) for k, third in enumerate(bits))
    if PAIR_GAIN * left_by_pair < left - slack:
        chosen = [i, j]
        left = left_by_pair
    if TRIPLE_GAIN * left_by_triple < left - slack - TRIPLE_MARGIN:
        chosen = sorted([i, j, k])
    return chosen
