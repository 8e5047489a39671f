"""Step functions on the real line, and their distances."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise

from exactmdl.exact import (
    InvalidInput,
    Number,
    Real,
    brief,
    read_choice,
    read_number,
    read_parameter,
    to_fmpq,
    total,
)
from exactmdl.inputs import read_list, read_unlabelled
from exactmdl.models import Row
from exactmdl.models.finite import row_text
from exactmdl.prediction.losses import LOSSES

_ZERO = Fraction(0)


class StepDensity:
    """The function that is heights[i] on [edges[i], edges[i + 1]), and 0 elsewhere.

    A model's density has integral 1, but a dynamic MDL prediction need not. Edges at which
    the height does not change are dropped, so equal functions compare equal.

    >>> f = StepDensity([0, 1, 2, 4], ["1/4", "1/4", "1/4"])
    >>> f, f("3.5"), f(4), f.integral
    (StepDensity([0, 4], [1/4]), Fraction(1, 4), Fraction(0, 1), Fraction(1, 1))
    """

    __slots__ = ("_edges", "_levels")

    def __init__(self, edges: Iterable[Number], heights: Iterable[Number]):
        heights = read_unlabelled(heights, "heights", "the cells")
        points = [read_parameter(edge, "An edge") for edge in read_list(edges, "edges")]
        values = [read_parameter(height, "A height") for height in heights]
        cells = list(pairwise(points))
        if len(values) != len(cells) or any(a >= b for a, b in cells):
            raise InvalidInput(
                f"edges={brief(points)} must increase, with one of heights={brief(values)} "
                "between each two."
            )
        if any(value.numerator < 0 for value in values):
            raise InvalidInput(f"heights has the negative entry {brief(min(values))}.")
        sides = zip(points, pairwise([_ZERO, *values, _ZERO]), strict=False)
        jumps = [(point, right) for point, (left, right) in sides if left != right]
        self._edges = tuple([point for point, _ in jumps])
        # The value before the first edge, and then the value from each edge on.
        self._levels = (_ZERO, *[right for _, right in jumps])

    @classmethod
    def uniform(cls, low: Number, high: Number) -> "StepDensity":
        """The uniform density on [low, high)."""
        width = read_parameter(high, "high") - read_parameter(low, "low")
        if width <= 0:
            raise InvalidInput(f"low={brief(low)} must be less than high={brief(high)}.")
        return cls([low, high], [1 / width])

    @property
    def edges(self) -> tuple[Fraction, ...]:
        """The points at which the function jumps."""
        return self._edges

    @property
    def heights(self) -> tuple[Fraction, ...]:
        """The function's value between each two neighbouring edges."""
        return self._levels[1:-1]

    @property
    def integral(self) -> Fraction:
        """The integral of the function over the real line."""
        steps = zip(self.heights, pairwise(self._edges), strict=True)
        return sum([height * (b - a) for height, (a, b) in steps], _ZERO)

    def __call__(self, y: Number) -> Fraction:
        return self._levels[bisect_right(self._edges, read_number(y, "y"))]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, StepDensity):
            return NotImplemented
        return (self._edges, self._levels) == (other._edges, other._levels)

    def __hash__(self) -> int:
        return hash((self._edges, self._levels))

    def __repr__(self) -> str:
        return f"StepDensity({row_text(self.edges)}, {row_text(self.heights)})"


def common_cells(densities: Sequence[StepDensity]) -> tuple[list[Fraction], list[Row]]:
    """Return the coarsest grid on whose cells all are constant, and their integrals by cell."""
    grid = sorted({edge for f in densities for edge in f.edges})
    cells = [(a, b - a) for a, b in pairwise(grid)]
    return grid, [tuple([f(a) * width for a, width in cells]) for f in densities]


def density_distance(f: StepDensity, g: StepDensity, loss: str = "hellinger") -> Real:
    """Return ∫(√f − √g)², equation (34), or ∫|f − g|, ∫ f ln(f/g) or ∫(f − g)², as `loss` says.

    Only "square" depends on the unit in which the outcomes are measured.

    >>> f = StepDensity(["-1/9", 0, "1/9"], [3, 6])
    >>> g = StepDensity(["-1/9", 0, "1/9"], [6, 3])
    >>> density_distance(f, g, "square"), density_distance(f, g, "absolute")
    (Real(2), Real(2/3))
    """
    formula = LOSSES[read_choice(loss, LOSSES, "loss")]
    grid, _ = common_cells([check_density(f, "f"), check_density(g, "g")])
    # Each loss is a sum over symbols, so on one symbol it is the integrand.
    return total(
        Real(formula.exact([to_fmpq(f(a))], [to_fmpq(g(a))])) * (b - a) for a, b in pairwise(grid)
    )


def check_density(density: object, name: str) -> StepDensity:
    """Return the density, or raise InvalidInput if it is none."""
    if not isinstance(density, StepDensity):
        raise InvalidInput(f"{name} is {brief(density)}, but it must be a StepDensity.")
    return density
