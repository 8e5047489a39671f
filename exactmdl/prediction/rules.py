"""The six prediction rules and the tie rules, for any class and any kind of number.

They are `definitions.predict` and `definitions.selected`, in terms of what a class can tell
quickly. tests/prediction/classes/test_finite.py compares them with those.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol, Self, TypeAlias, TypeVar

from exactmdl.exact import InvalidInput, brief, read_choice


class SupportsArithmetic(Protocol):
    """What the rules need of a number. Fractions, balls and sympy's expressions all have it."""

    def __add__(self, other: Any, /) -> Self: ...
    def __radd__(self, other: int, /) -> Self: ...
    def __mul__(self, other: Any, /) -> Self: ...
    def __truediv__(self, other: Any, /) -> Any: ...


class Ordered(SupportsArithmetic, Protocol):
    """A single such number, which can be the largest of several."""

    def __lt__(self, other: Any, /) -> bool: ...


N = TypeVar("N", bound=SupportsArithmetic)
N_co = TypeVar("N_co", bound=SupportsArithmetic, covariant=True)
TieRule: TypeAlias = str | Callable[[tuple[int, ...], int], int]


class JointMasses(Protocol[N_co]):
    """What a class knows after a history x. A rule asks only for what it needs.

    The first three may all be scaled by one positive factor.
    """

    def mixture(self) -> SupportsArithmetic:
        """ξ(x) = Σ w ν(x)."""

    def two_part(self) -> SupportsArithmetic:
        """ρ(x) = max w ν(x)."""

    def likelihood(self) -> SupportsArithmetic:
        """νˣ(x), where νˣ is the model selected on x."""

    def selected_row(self) -> Sequence[N_co]:
        """νˣ(·|x), or zeros if ρ(x) = 0."""


class Rule(NamedTuple):
    """q(a) = joint(xa)/joint(x), or the selected model's row if `joint` is None."""

    joint: Callable[[JointMasses[SupportsArithmetic]], SupportsArithmetic] | None
    normalized: bool = False


def _mixture(evidence: JointMasses[SupportsArithmetic]) -> SupportsArithmetic:
    return evidence.mixture()


def _two_part(evidence: JointMasses[SupportsArithmetic]) -> SupportsArithmetic:
    return evidence.two_part()


def _likelihood(evidence: JointMasses[SupportsArithmetic]) -> SupportsArithmetic:
    return evidence.likelihood()


RULES = {
    "bayes": Rule(_mixture),
    "dynamic": Rule(_two_part),
    "dynamic-normalized": Rule(_two_part, normalized=True),
    "static": Rule(None),
    "static-normalized": Rule(None, normalized=True),
    "hybrid": Rule(_likelihood),
}

TIE_RULES = ("weight", "index", "alternate")


def read_rule(rule: str) -> Rule:
    """Return the rule of this name."""
    return RULES[read_choice(rule, RULES, "rule")]


def predicted_row(
    rule: Rule, here: JointMasses[N], after: Iterable[tuple[N, JointMasses[N]]]
) -> Sequence[N]:
    """Return a rule's prediction for each symbol. A quotient with denominator 0 is 0.

    `after` gives, for each symbol a, a factor and the masses after xa. The factor brings those
    masses to the scale of `here`, so it is 1 if neither is scaled. Static rules never read it.
    """
    joint = rule.joint
    if joint is None:
        row = here.selected_row()
        return divided(row, sum(row)) if rule.normalized else row
    return from_joints(rule, joint(here), [factor * joint(evidence) for factor, evidence in after])


def from_joints(rule: Rule, before: SupportsArithmetic, after: Sequence[N]) -> Sequence[N]:
    """Return the row of a rule that is not static, from joint(x) and each joint(xa)."""
    return divided(after, sum(after) if rule.normalized else before)


def divided(row: Sequence[N], whole: SupportsArithmetic) -> Sequence[N]:
    """Divide each entry by `whole`. Wherever a rule's whole is 0, its row is zeros already."""
    return row if whole == 0 else [q / whole for q in row]


def read_tie_rule(tie: TieRule) -> TieRule:
    """Check a tie rule: a name, or a function of the tied indices and the history's length."""
    return tie if callable(tie) else read_choice(tie, TIE_RULES, "tie")


def break_tie(tie: TieRule, ties: tuple[int, ...], weights: Sequence[Ordered], length: int) -> int:
    """Return the index that a tie rule takes from the ascending `ties`.

    >>> [break_tie(tie, (0, 1, 2), [1, 2, 2], length=1) for tie in TIE_RULES]
    [1, 0, 2]
    """
    if len(ties) == 1 or tie == "index":
        return ties[0]
    if tie == "weight":
        return max(ties, key=weights.__getitem__)
    if not callable(tie):  # It is "alternate".
        return ties[-1] if length % 2 else ties[0]
    chosen = tie(ties, length)
    if chosen not in ties:
        raise InvalidInput(f"The tie rule returned {brief(chosen)}, not one of {brief(ties)}.")
    return ties[ties.index(chosen)]  # `chosen` may be an equal number of another type.
