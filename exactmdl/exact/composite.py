"""What all atoms that are computed from other forms have in common."""

from abc import abstractmethod
from collections.abc import Hashable

from flint import arb

from exactmdl.exact import limits
from exactmdl.exact.forms import OPAQUE, UNIT, Form, Opaque, evaluate, size, term_count

# A term is tiny if it is this many bits below the whole sum. Seeing it beside the rest would take
# half of the spare precision that a question gets.
_TINY_BITS = limits.SPARE_BITS // 2


class Composite(Opaque):
    """An atom computed from other forms."""

    _expanded: tuple[int, Form] | None = None  # the greatest effort so far, and its expansion

    def __init__(self, identity: frozenset[Hashable], operands: list[Form]) -> None:
        super().__init__(identity)
        self.operands = operands
        self.depth = 1 + max(map(depth_of, operands))
        limits.NESTING.check(self.depth, "Sums and plain products may have any length.")
        self.size = max(map(size, operands))
        self.term_count = 1 + sum(map(term_count, operands))

    def expand(self, effort: int) -> Form:
        # Atoms share operands, so without this a deep value would cost exponential time.
        if self._expanded is None or self._expanded[0] < effort:
            self._expanded = (effort, self.simplify(effort))
        return self._expanded[1]

    def minus_one(self) -> arb | None:
        is_near_one = abs(self.ball() - 1) < 0.5
        if not is_near_one:
            return None
        small = self.log_ball().expm1()
        return small if small.is_finite() else None

    def log_ball(self) -> arb:
        """Enclose ln of the value, from the operands where that is more accurate."""
        return self.ball().log()

    @abstractmethod
    def simplify(self, effort: int) -> Form:
        """Compute the form that `expand` keeps and returns."""


class UnaryFunction(Composite):
    """A function of one form."""

    def __init__(self, argument: Form) -> None:
        self.argument = argument
        super().__init__(frozenset(argument.items()), [argument])

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.argument,)


def depth_of(form: Form) -> int:
    """Return how deeply opaque atoms are nested in the form."""
    return max((atom.depth for kind, atom, _ in form if kind == OPAQUE), default=0)


def split_off_tiny(form: Form) -> tuple[Form, Form]:
    """Split a sum into its head and its tail, the terms that a ball would lose beside the head.

    Those terms are far too few to make up the sum, so if there are any, the head is not 0.
    """
    tiny = abs(evaluate(form)) / 2**_TINY_BITS
    tail = {key: c for key, c in form.items() if abs(evaluate({key: c})) < tiny}
    head = {key: c for key, c in form.items() if key not in tail}
    return head, tail


def log_ball_of(form: Form) -> arb:
    """Enclose ln of a form. In 1 + ε the 1 is left out, so that ε may be of any smallness."""
    if form.get(UNIT) == 1:
        return evaluate({key: c for key, c in form.items() if key != UNIT}).log1p()
    return evaluate(form).log()
