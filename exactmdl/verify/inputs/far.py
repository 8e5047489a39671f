"""Inputs far beyond the drawn ones: past 2^16 in each length, and past 2^32 in each count.

They come in *ladders*: inputs that grow along one axis by a fixed factor, from *rung* to rung. So a
function that cannot afford them is seen to slow down before it hangs.
"""

from collections.abc import Iterator

from exactmdl.verify.inputs.arguments import Arguments, entry_count, leaves
from exactmdl.verify.inputs.kinds import Axis
from exactmdl.verify.inputs.kinds.kind import FAR_LENGTH
from exactmdl.verify.inputs.regions import ORDINARY, Case, Region
from exactmdl.verify.inputs.space import MOVE_ERRORS, Space

FAR = Region("far", "a table or an integer type that is too small", further=True)
STEP = 4  # from one rung to the next. A method of quadratic cost gets only 16 times slower.
LEAST_RUNG = 1000  # A ladder starts above this. Lower rungs would add calls and warn of nothing.
MOST_COST = 40_000  # of one input, in the quantity's cost: about a second of the reference's time


def far_ladders(space: Space) -> Iterator[Iterator[Case]]:
    """Yield a ladder for each length or size on which the drawn inputs do not go far."""
    for axis, (_, most) in space.spans.items():
        top = space.size_kind.far if axis is space.n else FAR_LENGTH
        top = int(min(top, space.narrowing.max_size))
        if axis.role == "extent" and type(most) is int and most < top:
            ladder = _ladder(space, axis, max(most, LEAST_RUNG), top)
            yield (Case(FAR.name, a, space.quantity.size(*a), further=True) for a in ladder)


def _ladder(space: Space, axis: Axis[Arguments], reached: int, top: int) -> Iterator[Arguments]:
    """Yield one ordinary input, stretched along the axis from above `reached` up to `top`."""
    rungs = [top]
    while rungs[0] // STEP > reached:
        rungs.insert(0, rungs[0] // STEP)
    ordinary = [case.arguments for case in space.drawn if case.region == ORDINARY]
    starts = sorted(ordinary, key=lambda a: (entry_count(a), -_variety(a[0])))
    start = next((a for a in starts if _stretched(space, a, axis, rungs[0])), None)
    if start is None:
        return
    for value in rungs:
        arguments = _stretched(space, start, axis, value)
        if arguments is None:
            return
        yield arguments
    if arguments and entry_count(arguments) < 2 * FAR_LENGTH:
        # Equal entries: every symbol is then seen, or one count within the data is as large.
        for patterned in space.shapes(arguments):
            if _is_usable(space, patterned):
                yield patterned
                return


def _variety(value: object) -> int:
    """Count the different entries other than 0. Equal ones, or zeros, would hide many a fault."""
    return len(set(value if isinstance(value, str) else leaves(value)) - {0})


def _stretched(
    space: Space, start: Arguments, axis: Axis[Arguments], value: int
) -> Arguments | None:
    """Return the input with this value on the axis, or None if it has no usable such form."""
    try:
        full = axis.to(start, value) if axis.to else start
    except MOVE_ERRORS:
        return None
    if axis.of(full) != value:
        return None
    changed = tuple(kind.for_far(x) for kind, x in zip(space.kinds, full, strict=True))
    return next((a for a in (changed, full) if _is_usable(space, a)), None)


def _is_usable(space: Space, arguments: Arguments) -> bool:
    """Tell whether the reference can afford the input, and it lies in the domain."""
    return space.quantity.work(arguments) <= MOST_COST and space.in_domain(arguments)
