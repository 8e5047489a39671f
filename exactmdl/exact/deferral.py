"""An atom whose balls, and perhaps whose exact value, are computed elsewhere and on demand."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeAlias

from flint import arb, ctx, fmpz

from exactmdl.exact.errors import InvalidInput, TooLarge
from exactmdl.exact.forms import Coefficient, Form, Opaque, TermKey, add, evaluate, rational, single
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.exact.reduction import FULL_EFFORT, expand

Span: TypeAlias = tuple[int, float]  # the terms first ≤ t < last of a series; last may be ∞
_MantissaAndExponent: TypeAlias = tuple[fmpz, fmpz]
_PickledBall: TypeAlias = tuple[_MantissaAndExponent, _MantissaAndExponent]  # midpoint and radius

# The terms of a sum cannot be counted until it is built. This is far more than `Real.latex` writes
# out, so that displaying a value does not build it.
_PRESUMED_TERMS = 1000


class Deferred(Opaque):
    """A long sum or a constant. `exact` runs at most once, and only if balls cannot decide.

    Both callables may run a user's code, which may have changed since it last ran. So each result
    must meet all the earlier ones. Intervals that meet in pairs share a point, and every answer
    ever given is true of that one point. `functions.deferred` describes the arguments.
    """

    _known: Form | None = None  # what `exact` returned
    _refusal: str | None = None  # the message of the TooLarge that `exact` raised
    _seen: tuple[arb, ...] = ()  # every finite ball so far

    def __init__(
        self,
        ball: Callable[[int], arb],
        exact: Callable[[], Form] | None,
        name: str,
        key: Hashable,
        size: int,
        written_out: bool,
        span: Span | None,
        signs: frozenset[int],
        first: arb | None = None,
    ) -> None:
        Opaque.__init__(self, (key, span))
        self._ball = ball
        self.exact = exact
        self.name = name
        self.key = key
        self.size = size
        self.written_out = written_out
        self.span = span
        self.signs = signs
        self.term_count = _PRESUMED_TERMS if exact and written_out else 1
        if first is not None:
            self._best = (FIRST_PRECISION, self._checked(first))

    def __reduce__(self) -> tuple[object, ...]:
        seen = [(ball.mid().man_exp(), ball.rad().man_exp()) for ball in self._seen]
        given = self._ball, self.exact, self.name, self.key, self.size, self.written_out, self.span
        return type(self), (*given, self.signs), (seen, self._known)

    def __setstate__(self, state: tuple[Iterable[_PickledBall], Form | None]) -> None:
        seen, self._known = state
        self._seen = tuple(arb(middle, radius) for middle, radius in seen)

    def _checked(self, ball: arb) -> arb:
        """Record the ball and return it, or raise InvalidInput if it misses an earlier one."""
        if ball.is_finite():
            if self._seen and not all(map(ball.overlaps, self._seen)):
                raise InvalidInput(
                    "A function, model or tie rule that this value rests on now gives other "
                    "answers than it did at first. It must not change, nor what it reads."
                )
            self._seen += (ball,)
        return ball

    def enclose(self) -> arb:
        if self._known is not None:
            ball = self._checked(evaluate(self._known))
            if rational(self._known) is not None:  # Other forms may cancel where `_ball` does not.
                return ball
        return self._checked(self._ball(ctx.prec))

    def value(self) -> Form:
        """Return the exact value where there is one, and else this atom."""
        if self.exact is None:
            return single(self)
        if self._known is not None:
            return self._known
        if self._refusal is not None:
            raise TooLarge(self._refusal)
        try:
            form = self.exact()
        except TooLarge as refusal:
            self._refusal = str(refusal)
            raise
        # Twice as fine as any ball so far, so that it cannot meet them by its mere width.
        precision = 2 * max([FIRST_PRECISION, *(ball.bits() for ball in self._seen)])
        self._checked(at_precision(precision, evaluate, form))
        self._known = form
        return form

    def expand(self, effort: int) -> Form:
        return single(self) if self.exact is None else expand(self.value(), effort)


class Abbreviation(Deferred):
    """A long sum whose terms are easy to list, kept whole so that many forms share its ball."""


def write_out(form: Form) -> Form:
    """Replace each abbreviation by its terms, so that equal terms of different sums cancel."""
    sums = {key: c for key, c in form.items() if isinstance(key[1], Abbreviation)}
    if not sums:
        return form
    rest = {key: c for key, c in form.items() if key not in sums}
    return add([rest, expand(sums, FULL_EFFORT, insist=True)])


def cancel_spans(form: Form) -> Form:
    """Drop the partial sums of a series where together they count each of its terms 0 times."""
    members: defaultdict[Hashable, set[TermKey]] = defaultdict(set)
    steps: defaultdict[Hashable, dict[float, Coefficient]] = defaultdict(lambda: defaultdict(int))
    for key, c in form.items():
        _, atom, power = key
        if isinstance(atom, Deferred) and atom.span:
            series = atom.key, power
            first, last = atom.span
            members[series].add(key)
            steps[series][first] += c  # The count rises where a span starts, and falls at its end.
            steps[series][last] -= c
    cancelled: set[TermKey] = set()
    for name, keys in members.items():
        if not any(steps[name].values()):
            cancelled |= keys
    return {key: c for key, c in form.items() if key not in cancelled}
