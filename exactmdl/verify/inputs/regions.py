"""Seeded inputs by named region. They depend on SHAKE-256 and integer arithmetic alone."""

import hashlib
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise
from typing import Any, NamedTuple, TypeAlias, TypeVar

from exactmdl.exact import InvalidInput, brief
from exactmdl.verify.inputs.arguments import Arguments, frozen

T = TypeVar("T")

ORDINARY = "ordinary"
ATTEMPTS = 40  # Draws for each size, before the domain is taken to hold no input of that size.
# A random integer is the remainder of a number with so many more bytes than the whole ones of its
# range. That is over 64 spare bits, which keeps the bias below 2^−64.
SPARE_BYTES = 9

SMALL_SIZE = 64  # Below this, a method of exponential cost may still finish.
# Each size of a ladder exceeds the last by a share of it: an eighth among small sizes, and then a
# half. From 10^9, where a method of linear cost gives out, sizes double, and from 10^11 quadruple.
# A pair holds a size, and the share in eighths that applies below it.
LADDER_STEPS = ((SMALL_SIZE, 1), (10**9, 4), (10**11, 8), (math.inf, 24))
JITTER = 8  # A size is raised by up to an eighth, which is less than a step of the ladder there.


class Case(NamedTuple):
    """One input. `size` is its n: the sum of its counts, its length, or the integer itself.

    An input that is `further` is optional: it is skipped if the function is too slow.
    """

    region: str
    arguments: Arguments
    size: int
    further: bool = False


class Source:
    """The random choices of a region's `draw`. `integer(low, high)` includes both ends.

    >>> source = Source.seeded("example")
    >>> sum(source.split(10, 3)), source.integer(7, 7)
    (10, 7)
    """

    def __init__(self, integer: Callable[[int, int], int]) -> None:
        self.integer = integer

    @classmethod
    def seeded(cls, key: str) -> "Source":
        """Return the stream of choices that this key names."""
        counter = count()

        def integer(low: int, high: int) -> int:
            span = high - low + 1
            digest = hashlib.shake_256(f"{key}/{next(counter)}".encode())
            noise = digest.digest(span.bit_length() // 8 + SPARE_BYTES)
            return low + int.from_bytes(noise) % span

        return cls(integer)

    def integers(self, low: int, high: int, length: int) -> list[int]:
        """A list of independent integers."""
        return [self.integer(low, high) for _ in range(length)]

    def choice(self, items: Sequence[T]) -> T:
        """One of the items."""
        return items[self.integer(0, len(items) - 1)]

    def magnitude(self, low: int, high: int) -> int:
        """An integer between the two, with each number of binary digits equally likely."""
        digits = self.integer(low.bit_length(), high.bit_length())
        return self.integer(max(low, 2**digits // 2), min(high, 2**digits - 1))

    def shuffled(self, items: Sequence[T]) -> list[T]:
        """The items in any order."""
        rest = list(items)
        return [rest.pop(self.integer(0, len(rest) - 1)) for _ in items]

    def split(self, total: int, parts: int) -> list[int]:
        """Counts that add up to the total."""
        cuts = [0, *sorted(self.integers(0, total, parts - 1)), total]
        return [b - a for a, b in pairwise(cuts)]


# It returns the arguments of an input of about the given size, or None to be called again.
RegionDraw: TypeAlias = Callable[[Source, int], Sequence[object] | None]


def evenly(count: int) -> list[int]:
    """Return the indices below `count` in bit-reversed order, so any first part is spread evenly.

    >>> evenly(8)
    [0, 4, 2, 6, 1, 5, 3, 7]
    """
    return sorted(range(count), key=lambda place: f"{place:040b}"[::-1])


def ladder(smallest: int, largest: int) -> tuple[int, ...]:
    """Sizes that rise gently enough for a slow function to show itself before it hangs.

    Steps are shortest where exponential methods give out, and long past the reach of linear ones.

    >>> ladder(50, 300)
    (50, 56, 63, 70, 105, 157, 235)
    """
    sizes = []
    size = smallest
    while size <= largest:
        sizes.append(size)
        eighths = next(share for end, share in LADDER_STEPS if size < end)
        size += max(1, size * eighths // 8)
    return tuple(sizes)


@dataclass(frozen=True)
class Region:
    """A kind of input, and the fault that it `targets`.

    Its inputs are the `examples`, and for each of the `sizes` one result of `draw(source, size)`.
    Each is a tuple of arguments. A draw of None is rejected and made again. A `further` region is
    optional: its inputs are skipped if the function is too slow for them.

    >>> Region("even", "parity", lambda source, size: (2 * source.integer(1, size),), [10, 100])
    Region('even')
    """

    name: str
    targets: str
    draw: RegionDraw | None = None
    sizes: Sequence[int] = ()
    examples: Sequence[Sequence[Any]] = ()
    further: bool = False

    def __post_init__(self) -> None:
        # Both go into CSV files, where a leading = or + would be a formula.
        for text in self.name, self.targets:
            if not re.match(r"\w", text):
                raise InvalidInput(f"A region's {brief(text)} must start with a letter or digit.")

    def __repr__(self) -> str:
        return f"Region({self.name!r})"

    def inputs(self, seed: int, keep: Callable[[Arguments], bool]) -> Iterator[Arguments]:
        """The region's inputs for this seed, among those that `keep` accepts."""
        yield from filter(keep, map(frozen, self.examples))
        for i, size in enumerate(self.sizes):
            source = Source.seeded(f"{seed}/{self.name}/{i}")
            for _ in range(ATTEMPTS):
                arguments = self.sample(source, size)
                if arguments is not None and keep(arguments):
                    yield arguments
                    break

    def sample(self, source: Source, size: int) -> Arguments | None:
        """One draw, up to an eighth larger than `size` so that seeds differ in their sizes too."""
        jitter = source.integer(0, size // JITTER) if size >= SMALL_SIZE else 0
        if self.draw is None:
            return None
        arguments: Arguments | None = frozen(self.draw(source, size + jitter))
        return arguments

    def where(self, keep: Callable[..., bool]) -> "Region":
        """The part of the region whose arguments `keep` accepts."""

        def draw(source: Source, size: int) -> Sequence[object] | None:
            arguments = self.draw(source, size) if self.draw else None
            return arguments if arguments and keep(*arguments) else None

        return replace(self, draw=draw, examples=[e for e in self.examples if keep(*e)])


def converted_draw(region: Region, convert: Callable[..., Sequence[object]]) -> RegionDraw:
    """Return a draw that takes an input of the region, and gives `convert(source, *arguments)`."""

    def draw(source: Source, size: int) -> Sequence[object] | None:
        arguments = region.draw(source, size) if region.draw else None
        return convert(source, *arguments) if arguments else None

    return draw
