"""An inequality as a result: both sides, the slack and an exact verdict."""

from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from exactmdl.exact import ExactMDLError, Real


class Cap(NamedTuple):
    """An upper bound, the right side of a theorem. `ours` marks one that is not in the paper."""

    source: str
    formula: str
    value: Real
    ours: bool = False


@dataclass(frozen=True, eq=False)
class Bound:
    """The inequality left ≤ bound on one class, truth and horizon.

    >>> from exactmdl.prediction import example_8, loss_bounds
    >>> paper, ours = loss_bounds(*example_8(4), 10, rule="bayes", loss="kl")
    >>> paper
    Bound(Theorem 1: kl loss of bayes = 1.38629 ≤ 1.38629 = ln(1/w))
    >>> paper.holds, paper.attained, paper.slack == 0
    (True, True, True)
    """

    source: str
    quantity: str
    left: Real
    formula: str
    bound: Real
    ours: bool

    @classmethod
    def of(cls, quantity: str, left: Real, caps: list[Cap]) -> tuple["Bound", ...]:
        """Return the inequality between one quantity and each of its upper bounds."""
        return tuple(cls(c.source, quantity, left, c.formula, c.value, c.ours) for c in caps)

    @property
    def slack(self) -> Real:
        """bound − left."""
        return self.bound - self.left

    @property
    def holds(self) -> bool:
        """Whether left ≤ bound, decided exactly."""
        return self.left <= self.bound

    @property
    def attained(self) -> bool:
        """Whether left = bound, decided exactly."""
        return self.left == self.bound

    def _statement(self) -> tuple[str, str]:
        """Return the source and the inequality as text. It is not decided, as that can be slow."""
        source = f"ours, after {self.source}" if self.ours else self.source
        left, bound = _shown(self.left), _shown(self.bound)
        return source, f"{self.quantity} = {left} ≤ {bound} = {self.formula}"

    def __repr__(self) -> str:
        return "Bound({}: {})".format(*self._statement())

    def _repr_html_(self) -> str:
        return "<p><b>{}:</b> {}</p>".format(*map(escape, self._statement()))


def _shown(value: Real) -> str:
    try:
        return format(value, ".6g")
    except ExactMDLError as error:
        return f"<{type(error).__name__}>"
