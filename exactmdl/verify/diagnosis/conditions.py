"""Conditions that hold on every failing input, and the choice of the few that say most."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from exactmdl.filters.balls import Mask
from exactmdl.verify.inputs.kinds import Axis

# Each relation is the Python that states it, of the axis x and a value v, with its test.
RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "{x} >= {v}": lambda x, v: x >= v,
    "{x} > {v}": lambda x, v: x > v,
    "{x} <= {v}": lambda x, v: x <= v,
    "{x} < {v}": lambda x, v: x < v,
    "{x} == {v}": lambda x, v: x == v,
    "{x} != {v}": lambda x, v: x != v,
    "{x}": lambda x, v: x,
    "not ({x})": lambda x, v: not x,
    "{v} in {x}": lambda x, v: v in x,
    "{x} in {v}": lambda x, v: x in v,
    "{x} % {v[0]} == {v[1]}": lambda x, v: x % v[0] == v[1],
    "{x} & ({x} - 1) == 0": lambda x, v: x & (x - 1) == 0,
    "{x} & ({x} - 1) != 0": lambda x, v: x & (x - 1) != 0,
    "{x} & ({x} + 1) == 0": lambda x, v: x & (x + 1) == 0,
    "{x} & ({x} + 1) != 0": lambda x, v: x & (x + 1) != 0,
}
AT_LEAST, ABOVE, AT_MOST, BELOW, EQUAL, UNEQUAL, TRUE, FALSE, HOLDS, AMONG, MODULO, *POWERS = (
    RELATIONS
)
SIDES = {AT_LEAST: 1, ABOVE: 1, AT_MOST: -1, BELOW: -1}

FEWEST_VALUES = 5  # So many must agree with a pattern, such as being even, for it to be one.
MOST_LISTED = 8
# As shares of a bound: how far inside it a fault may be too slight to show. The wider doubt is
# allowed only for a bound of one digit.
GRADUAL, ROUND_GRADUAL = 1e-6, 2e-3


class Condition(NamedTuple):
    """A relation between an axis and a value."""

    axis: Axis
    relation: str
    value: Any = None

    @property
    def side(self) -> int:
        """For a bound, 1 if the failures lie above it and −1 if below. Otherwise 0."""
        return SIDES.get(self.relation, 0)

    def holds(self, value: Any) -> bool:
        return bool(RELATIONS[self.relation](value, self.value))

    def meets(self, values: Any) -> Mask:
        """The same for an array of values."""
        test = RELATIONS[self.relation]
        if self.relation in (FALSE, HOLDS, AMONG):
            return np.array([test(value, self.value) for value in values], bool)
        return np.array(test(values, self.value), bool)


def shortest(low: float, high: float) -> float:
    """The number with the fewest digits from low to high, a power of 10 if there is one.

    >>> shortest(0.0098, 0.0102), shortest(1021.3, 1022.4)
    (0.01, 1022.0)
    """
    if low <= 0 <= high:
        return 0.0
    if low > 0 and (power := float(f"1e{math.floor(math.log10(high))}")) >= low:
        return power
    for digits in range(1, 18):
        for end in (low + high) / 2, low, high:
            if low <= (rounded := float(f"{end:.{digits}g}")) <= high:
                return rounded
    return high


def _bound(axis: Axis, edge: Any, side: int, passing: Any) -> Condition:
    """All failures lie at the edge or on its one side. A real bound is the roundest that fits."""
    closed, strict = (AT_LEAST, ABOVE) if side > 0 else (AT_MOST, BELOW)
    bound = Condition(axis, closed, edge)
    if type(edge) is int or not len(outside := passing[~bound.meets(passing)]):
        return bound
    nearest = float(max(outside) if side > 0 else min(outside))
    if not (math.isfinite(nearest) and math.isfinite(edge)):
        return bound
    for doubt in ROUND_GRADUAL, GRADUAL:
        value = shortest(*sorted([nearest - side * abs(nearest) * doubt, float(edge)]))
        if value == float(f"{value:.1g}"):
            break
    return Condition(axis, closed if value == edge else strict, value)


def conditions_on(axis: Axis, failing: Sequence[Any], passing: Any) -> Iterator[Condition]:
    """Those that hold for all the failing values. The passing ones are an array of objects."""
    if axis.role == "members":
        common = set.intersection(*failing)
        yield from (Condition(axis, HOLDS, member) for member in sorted(common)[-3:])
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
    if is_exact and len(values) > 2 and usual not in values and low < usual < high:
        yield Condition(axis, UNEQUAL, usual)
    if type(low) is not int:
        return
    is_repeated = len(failing) >= MOST_LISTED * len(values)
    is_scattered = 2 < len(values) <= min(MOST_LISTED, high - low)  # Otherwise it is two bounds.
    if axis.name.endswith("bit_length()") and is_scattered and is_repeated:
        yield Condition(axis, AMONG, tuple(sorted(values)))
    if axis.name.isidentifier() and len(values) >= FEWEST_VALUES:
        if (step := math.gcd(*(value - low for value in values))) > 1:
            yield Condition(axis, MODULO, (step, low % step))
        powers = (Condition(axis, relation) for relation in POWERS)
        yield from (power for power in powers if all(map(power.holds, values)))


def chosen_among(meets: Mask, slack: int) -> list[int]:
    """Up to three rows of a table that says which passes meet each condition, which few meet all.

    A second condition must halve the passes that are left, and a third must quarter them, each
    beyond the `slack`.
    """
    singles = meets.sum(axis=1)
    chosen, left = [int(np.argmin(singles))], int(singles.min())
    if left <= slack or len(meets) == 1:
        return chosen
    bits = [int.from_bytes(np.packbits(row).tobytes()) for row in meets]
    pairs = combinations(range(len(bits)), 2)
    fewest, i, j = min(((bits[i] & bits[j]).bit_count(), i, j) for i, j in pairs)
    least, k = min(((bits[i] & bits[j] & third).bit_count(), k) for k, third in enumerate(bits))
    if 2 * fewest < left - slack:
        chosen, left = [i, j], fewest
    if 4 * least < left - slack - 2:
        chosen = sorted([i, j, k])
    return chosen
