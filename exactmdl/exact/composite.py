"""What all atoms that are computed from other forms have in common."""

from abc import abstractmethod
from typing import Any

from flint import arb

from exactmdl.exact import limits
from exactmdl.exact.forms import OPAQUE, UNIT, Form, Opaque, evaluate, size, weight


class Composite(Opaque):
    """An atom computed from other forms."""

    _expanded: tuple[int, Form] | None = None  # the best expansion so far, after its effort

    def __init__(self, identity: frozenset[Any], operands: list[Form]) -> None:
        super().__init__(identity)
        self.operands = operands
        self.depth = 1 + max(map(depth_of, operands))
        limits.NESTING.check(self.depth, "Sums and plain products may have any length.")
        self.size = max(map(size, operands))
        self.weight = 1 + sum(map(weight, operands))

    def expand(self, effort: int) -> Form:
        # Atoms share operands, so without this a deep value would cost exponential time.
        if self._expanded is None or self._expanded[0] < effort:
            self._expanded = (effort, self.simplify(effort))
        return self._expanded[1]

    def less_one(self) -> arb | None:
        small = self.log_ball().expm1() if abs(self.ball() - 1) < 0.5 else arb.nan()
        return small if small.is_finite() else None

    def log_ball(self) -> arb:
        """Enclose ln of the value, from the operands where that is more accurate."""
        return self.ball().log()

    @abstractmethod
    def simplify(self, effort: int) -> Form:
        """Compute `expand`."""


class UnaryFunction(Composite):
    """A function of one form."""

    def __init__(self, argument: Form) -> None:
        self.argument = argument
        super().__init__(frozenset(argument.items()), [argument])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.argument,)


def depth_of(form: Form) -> int:
    """Return how deeply opaque atoms are nested in the form."""
    return max((atom.depth for kind, atom, _ in form if kind == OPAQUE), default=0)


def split_off_tiny(form: Form) -> tuple[Form, Form]:
    """Split a sum into its head and the terms that a ball would lose beside it.

    Those terms are far too few to make up the sum, so if there are any, the head is not 0.
    """
    tiny = abs(evaluate(form)) / 2 ** (limits.SPARE_BITS // 2)
    tail = {key: c for key, c in form.items() if abs(evaluate({key: c})) < tiny}
    return {key: c for key, c in form.items() if key not in tail}, tail


def log_ball_of(form: Form) -> arb:
    """Enclose ln of a form. In 1 + ε the 1 is left out, so that ε may be of any smallness."""
    if form.get(UNIT) == 1:
        return evaluate({key: c for key, c in form.items() if key != UNIT}).log1p()
    return evaluate(form).log()
