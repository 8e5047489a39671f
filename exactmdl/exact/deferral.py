"""An atom whose balls, and perhaps whose exact value, are computed elsewhere and on demand."""

from collections.abc import Callable, Hashable
from typing import Any

from flint import arb, ctx

from exactmdl.exact.errors import TooLarge
from exactmdl.exact.forms import Form, Opaque, single
from exactmdl.exact.reduction import expand


class Deferred(Opaque):
    """A long sum or a constant. `exact` runs at most once, and only if balls cannot decide."""

    def __init__(
        self,
        ball: Callable[[int], arb],
        exact: Callable[[], Form] | None,
        name: str,
        key: Hashable,
        size: int,
        written_out: bool,
    ) -> None:
        super().__init__(key)
        self._arguments = ball, exact, name, key, size, written_out
        self._ball, self.exact, self.name, _, self.size, self.written_out = self._arguments
        self.weight = 1000 if exact and written_out else 1  # Unknown until it is built.
        self._known: Form | TooLarge | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Deferred, self._arguments

    def enclose(self) -> arb:
        return self._ball(ctx.prec)

    def value(self) -> Form:
        """Return the exact value where there is one, and else this atom."""
        if self.exact is None:
            return single(self)
        if self._known is None:
            try:
                self._known = self.exact()
            except TooLarge as refusal:
                self._known = TooLarge(*refusal.args)
        if isinstance(self._known, TooLarge):
            raise TooLarge(*self._known.args)
        return self._known

    def expand(self, effort: int) -> Form:
        return single(self) if self.exact is None else expand(self.value(), effort)
