"""The inputs that may be derived from a quantity's own, and random steps among them."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from exactmdl.verify.inputs.arguments import Arguments, leaves
from exactmdl.verify.inputs.axes import Axis, axes_of, plain, put, refilled, value_on
from exactmdl.verify.inputs.regions import Case, Source

if TYPE_CHECKING:
    from exactmdl.verify.quantities.quantity import Narrowing, Quantity


class Space:
    """The inputs within the reach of the drawn ones.

    None is larger, on any axis that can be set, than the largest drawn: nothing says that a
    reference or a function could cope with more. Only a count may grow, up to the largest size.
    """

    def __init__(self, quantity: "Quantity", drawn: Sequence[Case], narrowing: "Narrowing") -> None:
        self.quantity, self.drawn, self.narrowing = quantity, drawn, narrowing
        self.axes = axes_of(quantity, len(drawn[0].arguments))
        self.n, self.largest = self.axes[0], max(case.size for case in drawn)
        self.spans: dict[Axis, tuple[Any, Any]] = {}
        for axis in self.axes:
            if axis.to:
                values = [value_on(axis, case.arguments) for case in drawn]
                most = self.largest if quantity.is_counted and not axis.probed else max(values)
                self.spans[axis] = (min(0, *values) if type(most) is int else min(values), most)
        sizes = [case.size for case in drawn]
        for axis in list(self.spans)[1:]:
            if sizes == [value_on(axis, case.arguments) for case in drawn]:
                del self.spans[axis]  # It is n under another name.
        self._limits = [(a.of, most) for a, (_, most) in self.spans.items() if most != self.largest]

    def allows(self, arguments: Arguments) -> bool:
        """Whether the input lies within the limits, the quantity's domain and the caller's."""
        try:
            if self.quantity.size(*arguments) > self.largest or any(
                of(arguments) > most for of, most in self._limits
            ):
                return False
            if not self.quantity.domain(*arguments):
                return False
            return self.narrowing.keep(arguments)
        except (IndexError, ValueError, ArithmeticError):  # An empty list, or the like.
            return False

    def move(self, arguments: Arguments, axis: Axis, value: Any) -> Arguments:
        """A like input with this value on the axis. One that grows too large is scaled back."""
        try:
            moved = axis.to(arguments, value) if axis.to else arguments
            if axis is not self.n and self.quantity.size(*moved) > self.largest:
                return self.move(moved, self.n, self.quantity.size(*arguments))
        except (IndexError, ValueError, ArithmeticError):
            return arguments
        return moved

    def neighbour(self, arguments: Arguments, source: Source) -> Arguments:
        """The input after one random change, small or large."""
        if source.integer(0, 1):
            axis = source.choice(list(self.spans))
            value = _nudged(value_on(axis, arguments), *self.spans[axis], source)
            return self.move(arguments, axis, value)
        i = 0 if self.quantity.is_summed else source.integer(0, len(arguments) - 1)
        if not isinstance(value := arguments[i], tuple | str) or not value:
            return self.move(
                arguments, self.n, _nudged(self.n.of(arguments), 0, self.largest, source)
            )
        cells = list(value) if isinstance(value, str) else leaves(value)
        if not cells:
            return arguments
        j, k = source.integers(0, len(cells) - 1, 2)
        if self.quantity.is_summed:
            step = _nudged(cells[j], 0, self.largest, source) - cells[j]
            # One count, or all alike, which keeps their differences, or at a fixed total.
            how = source.choice(["one", "one", "all", "total"])
            cells[k] -= step * (how == "total")
            cells = [max(c + step * (how == "all" or at == j), 0) for at, c in enumerate(cells)]
        else:
            cells[j] = cells[k]
        changed = "".join(cells) if isinstance(value, str) else refilled(value, cells)
        return put(arguments, i, changed)


def _nudged(value: Any, low: Any, high: Any, source: Source) -> Any:
    """A value between the two: next to this one, a share of it away, an end, or anywhere."""
    how, sign = source.integer(0, 7), source.choice([-1, 1])
    if how == 0:
        return high if sign > 0 else low
    if type(value) is not int:
        factor = Fraction(source.integer(9, 16), 8) * 2 ** source.choice([0, 0, 1, 4, 16])
        moved = float(min(max(value * factor**sign, low), high))
        return plain(moved) if isinstance(value, float) else moved
    if how == 1:
        return source.integer(low, high) if low < 0 else source.magnitude(low, high)
    step = (
        source.magnitude(1, abs(value) + 1) if how < 5 else source.integer(1, abs(value) // 2 + 2)
    )
    return min(max(value + sign * step, low), high)
