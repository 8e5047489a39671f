"""`prove`, and its result."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING

from sympy.logic.boolalg import Boolean

from exactmdl.asymptotics import explanation
from exactmdl.asymptotics.claims import read_domain, read_parts
from exactmdl.asymptotics.cones import cover_by_cones
from exactmdl.asymptotics.covers import Cover
from exactmdl.asymptotics.domains import Domain, Point
from exactmdl.asymptotics.obstacles import Clock, Unreachable, as_clause
from exactmdl.asymptotics.plots import plot_gaps
from exactmdl.asymptotics.wording import format_integer
from exactmdl.exact import InvalidInput, TooLarge, Undecided

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# In several symbols, the points with a sum up to this are tried first, as most false claims fail at
# small counts. Each is an exact evaluation, and in three symbols there are already 84.
_NEAR = 6


class Proof:
    """A proof or a refutation. It is true if the claim holds, and it prints as its argument."""

    def __init__(self, claim: Boolean, domain: Domain, covers: Sequence[Cover]) -> None:
        self._claim, self._domain, self._covers = claim, domain, covers

    @property
    def holds(self) -> bool:
        """Whether the claim holds on its whole domain."""
        return self.counterexample is None

    def __bool__(self) -> bool:
        return self.holds

    @property
    def counterexample(self) -> Point | None:
        """A point at which the claim fails, or None. With one symbol it is the least."""
        failures = (dict(point) for cover in self._covers for point in cover.failures)
        return min(failures, key=_rank, default=None)

    @property
    def equalities(self) -> tuple[Point, ...]:
        """The isolated points at which the sides of an inequality are equal.

        If the claim fails and could not be followed to the end, there may be more.
        """
        found = {_rank(point): point for cover in self._covers for point in self._isolated(cover)}
        return tuple(found[rank] for rank in sorted(found))

    def _isolated(self, cover: Cover) -> Iterator[Point]:
        """Yield a gap's isolated zeros, if the other parts of the same inequality hold there."""
        siblings = [other for other in self._covers if other.part.source == cover.part.source]
        for point in cover.zeros():
            is_isolated = not any(other.adjoins_an_identity(point) for other in siblings)
            if is_isolated and all(other.part.gap.sign_at(point) >= 0 for other in siblings):
                yield point

    @property
    def holds_from(self) -> int | None:
        """With one symbol, the least n from which on the claim always holds, or None."""
        if len(self._domain.symbols) > 1:
            return None
        low, high = self._domain.whole_range()
        last_failures = [
            within.high
            for cover in self._covers
            for within, sign in cover.lines[self._domain.axis].runs()
            if cover.part.fails_at(sign)
        ]
        if high in last_failures:
            return None
        _require_complete(self._covers, self._domain)
        return max((n + 1 for n in last_failures if n is not None), default=low)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the size of the gap between the sides on logarithmic axes, and return the Axes."""
        return plot_gaps(self._covers, ax)

    def _explained(self, style: explanation.Notation) -> str:
        return explanation.explain(
            self._claim, self._covers, self.counterexample, self.equalities, style
        )

    def __repr__(self) -> str:
        return self._explained(explanation.TEXT)

    def _repr_markdown_(self) -> str | None:
        # Any other name could end its formula, and be read as markup.
        is_safe = all(symbol.name.isidentifier() for symbol in self._domain.symbols)
        return self._explained(explanation.MARKDOWN) if is_safe else None


def prove(claim: Boolean, *conditions: Boolean) -> Proof:
    """Prove or refute an inequality for all integers from 0 on that meet some linear conditions.

    It may have one symbol or two. If the method cannot reach it, `Undecided` is raised.

    >>> import sympy
    >>> n = sympy.Symbol("n")
    >>> result = prove(2**n >= n**2)
    >>> result.holds, result.counterexample, result.holds_from, result.equalities
    (False, {n: 3}, 4, ({n: 2}, {n: 4}))
    """
    clock = Clock()
    parts = read_parts(claim)
    domain = read_domain(claim, conditions)
    covers = [Cover(part, domain, clock) for part in parts]
    for cover in covers:
        _fill(cover)
    proof = Proof(claim, domain, covers)
    failure = proof.counterexample
    if failure is None:
        _require_complete(covers, domain)
        if not any(cover.points or cover.lines or cover.cones for cover in covers):
            raise InvalidInput("No integers from 0 on meet the conditions.")
    elif len(failure) == 1:  # It must be the least, so every smaller n must have been decided.
        [n] = failure.values()
        _require_complete([cover for cover in covers if _first_undecided(cover) < n], domain)
    return proof


def _fill(cover: Cover) -> None:
    """Decide an inequality on its whole domain, or else note the obstacle in the cover."""
    symbols = len(cover.domain.symbols)
    if symbols == 1:
        cover.obstacle = cover.add_line(cover.domain.axis)
        return
    try:
        for total in range(_NEAR + 1):
            for values in _with_sum(total, symbols):
                cover.add_point(values)
        if symbols > 2:
            raise Unreachable("it has more than two symbols")
        cover_by_cones(cover)
    except (Undecided, TooLarge) as error:
        cover.obstacle = cover.obstacle or as_clause(error)


def _with_sum(total: int, size: int) -> Iterator[tuple[int, ...]]:
    """Yield all tuples of `size` counts that add up to the total."""
    for chosen in combinations_with_replacement(range(size), total):
        yield tuple(map(chosen.count, range(size)))


def _rank(point: Point) -> tuple[int, ...]:
    """Return a key that orders points by their sum, and then by their values."""
    return sum(point.values()), *point.values()


def _first_undecided(cover: Cover) -> int:
    """With one symbol, the least n that was not decided, if there is an obstacle."""
    end = cover.lines[cover.domain.axis].end
    return cover.domain.whole_range().low if end is None else end + 1


def _require_complete(covers: Sequence[Cover], domain: Domain) -> None:
    """Raise Undecided if a cover met an obstacle, and say how far the claim was checked."""
    unfinished = [cover for cover in covers if cover.obstacle]
    if not unfinished:
        return
    if len(domain.symbols) == 1:
        [n] = domain.symbols
        cover = min(unfinished, key=_first_undecided)
        low = domain.whole_range().low
        end = _first_undecided(cover) - 1
        if low <= end:
            checked = f"for {format_integer(low)} <= {n} <= {format_integer(end)}"
        else:
            checked = f"at no {n}"
    else:
        cover = unfinished[0]
        lines = sum(1 for chart in cover.lines.values() if not chart.obstacle)
        checked = f"at {len(cover.points)} points and along {lines} lines"
    raise Undecided(f"The claim is out of reach: {cover.obstacle}. It was checked {checked}.")
