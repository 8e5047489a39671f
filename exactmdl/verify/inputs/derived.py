"""The regions that every quantity gets.

Their inputs are derived from those that the quantity drew itself, by setting a size, a length or a
parameter to a value of interest. Each such value is a *probe*.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence

from exactmdl.verify.inputs.arguments import Arguments, leaves, put, refilled
from exactmdl.verify.inputs.kinds import Axis
from exactmdl.verify.inputs.kinds.numbers import plain
from exactmdl.verify.inputs.regions import ORDINARY, Case, Region, Source, evenly
from exactmdl.verify.inputs.space import Space

BOUNDARIES = Region("boundaries", "a slip where the method changes", further=True)
SHAPES = Region("shapes", "a shortcut for equal or empty or ordered entries", further=True)
EVERY_SIZE = Region("every size", "a slip at one size alone", further=True)
DERIVED = (BOUNDARIES, SHAPES, EVERY_SIZE)

DENSE_SIZES = 4100  # Every n is tried up to this, which is just past a table of 2^12 entries.
DENSE_VALUES = 70  # On the other axes every value is tried up to this, which is just past 64.
# What the references of one region may cost together, in units of `Quantity.cost`. It pays for
# about DENSE_SIZES short lists of counts. The dearest inputs are left out.
BUDGET = 7000
LAST_FACTORIAL = 170  # The last that a double holds.
BOUNDARY_REACH = 2  # It takes in a test that is off by one, on n or on n ± 1.
WHOLE_FLOATS = 300  # The whole values of a float are tried up to this, past both 171 and 256.

# The values of a real parameter. More of them would only be thinned out to fit the budget.
LINEAR_STEPS = 32  # A power of 2, so that the values between round bounds are short in binary.
MOST_LOGARITHMIC_STEPS = 150
EXACT_POWERS_OF_TEN = 23  # A double holds 10^0 to 10^22 exactly.

MANY_ENTRIES = 16  # A template with more counts would spend the budget on fewer probes.
ATTEMPTS = 4  # at one probe, as a template that has been changed may lie outside the domain
# A template is one of the next so many larger inputs, or of the last few if there are none.
# Always taking the nearest would give all probes of similar size the same proportions.
NEXT_LARGER = 8
LAST_FEW = 4
# Patterns are tried at sizes that grow by half up to this, and fourfold after it, so that the
# range up to 10^18 stays within the budget.
SPARSE_SHAPES = 10**5


def boundary_values(most: int) -> list[int]:
    """Return the integers up to `most` that lie within 2 of a power of 2 or 10, or of 170.

    >>> boundary_values(20)
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 15, 16, 17, 18]
    """
    powers = [base**k for base in (2, 10) for k in range(most.bit_length() + 1)]
    steps = range(-BOUNDARY_REACH, BOUNDARY_REACH + 1)
    near = {centre + step for centre in (*powers, LAST_FACTORIAL) for step in steps}
    return sorted(value for value in near if 0 <= value <= most)


def _parameter_values(low: float, high: float) -> list[float]:
    """Return values that span the range evenly, in its logarithm if it is positive.

    A positive range gets the powers of 10 too.
    """
    if not 0 < low < high:
        return [plain(low + (high - low) * i / LINEAR_STEPS) for i in range(LINEAR_STEPS + 1)]
    first, last = math.frexp(low)[1] - 1, math.frexp(high)[1]
    exponents = range(first, last, (last - first) // MOST_LOGARITHMIC_STEPS + 1)
    values = [math.ldexp(1.5 if k % 2 else 1.0, k) for k in exponents]
    values += [10.0**k for k in range(EXACT_POWERS_OF_TEN)]
    return sorted({plain(x) for x in values if low <= x <= high})


class _Templates:
    """Drawn inputs to start from. Those with few entries are cheap, and easy to read."""

    def __init__(self, space: Space, source: Source) -> None:
        self.space, self.source = space, source
        # Each preference is dropped if it would leave no input.
        cases = [case for case in space.drawn if not case.further] or space.drawn
        if space.quantity.is_summed:
            cases = [c for c in cases if len(leaves(c.arguments[0])) <= MANY_ENTRIES] or cases
        self.ordinary = [case for case in cases if case.region == ORDINARY] or cases
        self.by_size = sorted(cases, key=lambda case: case.size)
        self.sizes = [case.size for case in self.by_size]

    def any(self) -> Arguments:
        """Return any template. At least half the time it is an ordinary one."""
        cases = self.source.choice([self.ordinary, self.by_size])
        return self.source.choice(cases).arguments

    def small(self) -> Arguments:
        return self.source.choice(self.ordinary).arguments

    def of_size(self, n: int) -> Arguments:
        """Return one of the next larger inputs, cut down to this size."""
        place = bisect_left(self.sizes, n) + self.source.integer(0, NEXT_LARGER - 1)
        near_end = len(self.by_size) - 1 - place % LAST_FEW
        case = self.by_size[max(min(place, near_end), 0)]
        return self.space.move(case.arguments, self.space.n, n)

    def with_count(self, arguments: Arguments, count: int) -> Arguments:
        """Return the input with one of its counts, picked at random, set to this."""
        cells = leaves(arguments[0])
        if cells:
            cells[self.source.integer(0, len(cells) - 1)] = count
        return put(arguments, 0, refilled(arguments[0], cells))

    def small_with_count(self, count: int) -> Arguments:
        return self.with_count(self.small(), count)

    def with_value(
        self, template: Callable[[], Arguments], axis: Axis[Arguments], value: float
    ) -> Arguments:
        return self.space.move(template(), axis, value)

    def with_half_in_one_count(self, n: int) -> Arguments:
        """Return an input of size n. If it has counts and n is even, one of them is n/2.

        So the inputs of every size also try every count.
        """
        if not self.space.quantity.is_summed or n % 2:
            return self.of_size(n)
        with_zero = self.with_count(self.of_size(n), 0)
        other_half = self.space.move(with_zero, self.space.n, n // 2)
        cells = leaves(other_half[0])
        if cells:
            cells[cells.index(min(cells))] += n // 2
        return put(other_half, 0, refilled(other_half[0], cells))


def _largest_size(space: Space) -> int:
    """Return the largest size to probe.

    A float is probed along its own axis. Only at small whole numbers is it likely to differ.
    """
    return min(space.largest, WHOLE_FLOATS) if space.is_sized_by_floats else space.largest


def _attempts(make: Callable[..., Arguments], *arguments: object) -> Iterator[Arguments]:
    """Yield a few attempts at one probe. The first that the space allows is taken."""
    return (make(*arguments) for _ in range(ATTEMPTS))


def _values_to_probe(space: Space, axis: Axis[Arguments]) -> Sequence[float]:
    low, high = space.spans[axis]
    if type(high) is int:
        return sorted({*boundary_values(high), *range(min(high, DENSE_VALUES))})
    return [*_parameter_values(float(low), float(high)), *axis.marks]


def _boundaries(space: Space, templates: _Templates) -> Iterator[Iterable[Arguments]]:
    for n in boundary_values(_largest_size(space)):
        yield _attempts(templates.of_size, n)
        if space.quantity.is_summed:
            yield _attempts(templates.small_with_count, n)
    for axis in space.spans:
        if axis is not space.n and axis.role == "extent":
            for value in _values_to_probe(space, axis):
                yield _attempts(templates.with_value, templates.small, axis, value)
                yield _attempts(templates.with_value, templates.any, axis, value)


def _every_size(space: Space, templates: _Templates) -> Iterator[Iterable[Arguments]]:
    for n in range(min(_largest_size(space), DENSE_SIZES) + 1):
        yield _attempts(templates.with_half_in_one_count, n)


def _shapes(space: Space, templates: _Templates) -> Iterator[Iterable[Arguments]]:
    n = 2
    starts_small = True  # Small inputs that are scaled up take turns with large ones cut down.
    while n <= space.largest:
        if starts_small:
            template = space.move(templates.small(), space.n, n)
        else:
            template = templates.of_size(n)
        for shape in space.shapes(template):
            yield [shape]
        starts_small = not starts_small
        n = n + n // 2 + 1 if n < SPARSE_SHAPES else 4 * n


def _dearest_first(costs: dict[Arguments, float]) -> list[Arguments]:
    """Return the inputs in the order in which to drop them.

    Where all cost the same, they are thinned evenly, so that no axis loses all its probes.
    """
    inputs = list(costs)
    if len(set(costs.values())) == 1:
        return [inputs[place] for place in evenly(len(inputs))]
    return sorted(inputs, key=costs.__getitem__, reverse=True)


def _within_budget(
    space: Space, region: Region, probes: Iterable[Iterable[Arguments]], seen: set[Arguments]
) -> list[Arguments]:
    """Return an unseen input for each probe that the budget pays for. `seen` gains all it meets."""
    costs: dict[Arguments, float] = {}
    spent = 0.0
    for attempts in probes:
        arguments = next(filter(space.allows, attempts), None)
        if arguments and arguments not in seen:
            seen.add(arguments)
            costs[arguments] = space.quantity.work(arguments)
            spent += costs[arguments]
        if region is EVERY_SIZE and spent > BUDGET:
            break  # Its sizes rise, so the rest would be the first to be dropped.
    for arguments in _dearest_first(costs):
        if spent <= BUDGET:
            break
        spent -= costs.pop(arguments)
    return list(costs)


def derived_cases(space: Space, seed: int, wanted: Sequence[Region]) -> list[Case]:
    """Return the inputs of the `wanted` derived regions, each by size. Some may have no value."""
    seen = {case.arguments for case in space.drawn}
    cases: list[Case] = []
    for region, probes in (BOUNDARIES, _boundaries), (SHAPES, _shapes), (EVERY_SIZE, _every_size):
        if region not in wanted:
            continue
        templates = _Templates(space, Source.seeded(f"{seed}/{region.name}"))
        inputs = _within_budget(space, region, probes(space, templates), seen)
        found = (Case(region.name, a, space.quantity.size(*a), further=True) for a in inputs)
        cases += sorted(found, key=lambda case: case.size)
    return cases
