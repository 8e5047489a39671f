"""The regions that every quantity gets. Their inputs are its own, moved along its axes."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, product
from typing import Any

from exactmdl.verify.inputs.arguments import Arguments, leaves, put, refilled
from exactmdl.verify.inputs.kinds import Axis
from exactmdl.verify.inputs.kinds.numbers import plain
from exactmdl.verify.inputs.regions import ORDINARY, Case, Region, Source, evenly
from exactmdl.verify.inputs.space import Space

BOUNDARIES = Region("boundaries", "a slip where the method changes", further=True)
SHAPES = Region("shapes", "a shortcut for equal or empty or ordered entries", further=True)
EVERY_SIZE = Region("every size", "a slip at one size alone", further=True)
DERIVED = (BOUNDARIES, SHAPES, EVERY_SIZE)

# Every value is tried up to these: for n, and on the other axes.
DENSE_SIZES, DENSE_VALUES = 4100, 70
# What one region's references may cost together. The dearest inputs are left out.
BUDGET = 7000
LAST_FACTORIAL = 170  # The last that a double holds.
WHOLE_FLOATS = 300
MANY_ENTRIES, ATTEMPTS = 16, 4

Maker = Callable[[], Arguments]


def boundary_values(most: int) -> list[int]:
    """The integers within 2 of a power of 2 or 10, or of 170.

    >>> boundary_values(20)
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 15, 16, 17, 18]
    """
    powers = [base**k for base in (2, 10) for k in range(most.bit_length() + 1)]
    near = {centre + step for centre in (*powers, LAST_FACTORIAL) for step in range(-2, 3)}
    return sorted(value for value in near if 0 <= value <= most)


def _parameter_values(low: float, high: float) -> list[float]:
    """Up to 150 values that span the range evenly in its logarithm, and the powers of 10."""
    if not 0 < low < high:
        return [plain(low + (high - low) * i / 32) for i in range(33)]
    first, last = math.frexp(low)[1] - 1, math.frexp(high)[1]
    values = [math.ldexp(1 + k % 2 / 2, k) for k in range(first, last, (last - first) // 150 + 1)]
    values += [10.0**k for k in range(23)]
    return sorted({plain(x) for x in values if low <= x <= high})


class _Templates:
    """Drawn inputs to start from. Those with few entries are cheap, and easy to read."""

    def __init__(self, space: Space, source: Source) -> None:
        self.space, self.source = space, source
        own = [case for case in space.drawn if not case.further] or space.drawn
        if space.quantity.is_summed:
            own = [c for c in own if len(leaves(c.arguments[0])) <= MANY_ENTRIES] or own
        self.cases = sorted(own, key=lambda case: case.size)
        self.sizes = [case.size for case in self.cases]
        self.ordinary = [case for case in own if case.region == ORDINARY] or own

    def any(self) -> Arguments:
        return self.source.choice(self.source.choice([self.ordinary, self.cases])).arguments

    def small(self) -> Arguments:
        return self.source.choice(self.ordinary).arguments

    def of_size(self, n: int) -> Arguments:
        """One of the next larger inputs, cut down to this size."""
        at = bisect_left(self.sizes, n) + self.source.integer(0, 7)
        case = self.cases[max(min(at, len(self.cases) - 1 - at % 4), 0)]
        return self.space.move(case.arguments, self.space.n, n)

    def with_count(self, arguments: Arguments, count: int) -> Arguments:
        cells = leaves(arguments[0])
        if cells:
            cells[self.source.integer(0, len(cells) - 1)] = count
        return put(arguments, 0, refilled(arguments[0], cells))

    def small_with_count(self, count: int) -> Arguments:
        return self.with_count(self.small(), count)

    def with_value(self, start: Maker, axis: Axis, value: float) -> Arguments:
        return self.space.move(start(), axis, value)

    def halved(self, n: int) -> Arguments:
        """An input of this size. Half of an even total is one count, so every count occurs too."""
        if not self.space.quantity.is_summed or n % 2:
            return self.of_size(n)
        rest = self.space.move(self.with_count(self.of_size(n), 0), self.space.n, n // 2)
        if cells := leaves(rest[0]):
            cells[cells.index(min(cells))] += n // 2
        return put(rest, 0, refilled(rest[0], cells))


def _largest_whole(space: Space) -> int:
    """A float is probed along its own axis. Only at small whole numbers is it likely to differ."""
    return min(space.largest, WHOLE_FLOATS) if space.is_sized_by_floats else space.largest


def _boundaries(space: Space, start: _Templates) -> Iterator[Iterable[Arguments]]:
    for n in boundary_values(_largest_whole(space)):
        yield _attempts(start.of_size, n)
        if space.quantity.is_summed:
            yield _attempts(start.small_with_count, n)
    for axis in (axis for axis in list(space.spans)[1:] if axis.role == "extent"):
        low, high = space.spans[axis]
        if type(high) is int:
            values: Sequence[float] = sorted(
                {*boundary_values(high), *range(min(high, DENSE_VALUES))}
            )
        else:
            values = [*_parameter_values(float(low), float(high)), *axis.marks]
        for value, template in product(values, (start.small, start.any)):
            yield _attempts(start.with_value, template, axis, value)


def _every_size(space: Space, start: _Templates) -> Iterator[Iterable[Arguments]]:
    return (_attempts(start.halved, n) for n in range(min(_largest_whole(space), DENSE_SIZES) + 1))


def _attempts(make: Callable[..., Arguments], *arguments: Any) -> Iterator[Arguments]:
    """A few tries at one probe, of which the first that is allowed is taken."""
    return (make(*arguments) for _ in range(ATTEMPTS))


def _shapes(space: Space, start: _Templates) -> Iterator[Iterable[Arguments]]:
    n, few = 2, cycle([True, False])
    while n <= space.largest:
        template = space.move(start.small(), space.n, n) if next(few) else start.of_size(n)
        yield from ([shape] for shape in space.shapes(template))
        n += n // 2 + 1 if n < 10**5 else 3 * n


def _dearest_first(costs: dict[Arguments, float]) -> list[Arguments]:
    """Where all cost the same, they are thinned evenly, so that no axis loses all its probes."""
    inputs = list(costs)
    if len(set(costs.values())) == 1:
        return [inputs[place] for place in evenly(len(inputs))]
    return sorted(inputs, key=costs.__getitem__, reverse=True)


def derived_cases(space: Space, seed: int, wanted: Sequence[Region]) -> list[Case]:
    """The inputs of the wanted regions among these, by size. The reference may refuse some."""
    seen, cases = {case.arguments for case in space.drawn}, list[Case]()
    for region, probes in zip(DERIVED, (_boundaries, _shapes, _every_size), strict=True):
        if region not in wanted:
            continue
        start = _Templates(space, Source.seeded(f"{seed}/{region.name}"))
        costs: dict[Arguments, float] = {}
        spent = 0.0
        for attempts in probes(space, start):
            if (arguments := next(filter(space.allows, attempts), None)) and arguments not in seen:
                seen.add(arguments)
                costs[arguments] = space.quantity.work(arguments)
                spent += costs[arguments]
            if region is EVERY_SIZE and spent > BUDGET:
                break
        for arguments in _dearest_first(costs):
            if spent <= BUDGET:
                break
            spent -= costs.pop(arguments)
        found = (Case(region.name, a, space.quantity.size(*a), True) for a in costs)
        cases += sorted(found, key=lambda case: case.size)
    return cases
