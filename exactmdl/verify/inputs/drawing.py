"""The regions of a user's formula, from the kinds of its arguments alone."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice, product
from typing import Any

from exactmdl.verify.inputs.arguments import Arguments, put
from exactmdl.verify.inputs.kinds import Counts, Declared, Float, Integer, Shape
from exactmdl.verify.inputs.regions import ORDINARY, Region, Source, ladder

# Ordinary inputs are small enough for the textbook form of a formula to be accurate on them.
ORDINARY_SIZES = (*range(2, 40), *range(4, 120, 4))
SCALES = [10**k for k in (0, 1, 2, 3, 4, 6, 9, 12, 15)]  # for a domain that has no small inputs
WIDTHS = 2, 2, 3, 4, 6  # The numbers of symbols that are usual.
WIDE = ladder(7, 400)  # The numbers of symbols from there to past 256, where a byte gives out.
MOST_PER_SYMBOL = 100  # The mean count of a wide input stays ordinary, so that it tests the width.
TINY = 3  # The size of an argument that is dwarfed, and the gap between two that are close.
LARGEST_WORD = 10**18  # Past it sizes rise quickly, as no integer type ends there.
FIRST_HUGE_EXPONENT, HUGE_EXPONENT_STEP = 20, 4  # They go on as 10^20, 10^24, …
SHORT_SPAN = 10**9  # A ladder up to less has few sizes, so each is drawn twice.
MOST_ENDS = 256  # combinations of edge cases. It takes in all those of four numbers.

Kinds = Sequence[Declared[Any]]


def _sizes(span: int) -> tuple[int, ...]:
    """Return sizes that rise to the span."""
    sizes = [*ladder(2 * TINY, min(span, LARGEST_WORD)), span]
    sizes += [10**k for k in range(FIRST_HUGE_EXPONENT, len(str(span)), HUGE_EXPONENT_STEP)]
    if span < SHORT_SPAN:
        sizes *= 2
    return tuple(sorted(sizes))


def _alike(kinds: Kinds, source: Source, size: int) -> Arguments:
    """Draw all arguments in one shape. So lists share their length, as they often must."""
    shape = Shape(size, source.choice(WIDTHS))
    return tuple(kind.draw(source, shape) for kind in kinds)


def _lopsided(kinds: Kinds, source: Source, size: int) -> Arguments:
    """Draw one argument of this size, and the others mostly far smaller."""
    sizes = [source.choice([TINY, TINY, source.magnitude(1, size), size]) for _ in kinds[1:]]
    width = source.choice(WIDTHS)
    pairs = zip(kinds, source.shuffled([size, *sizes]), strict=True)
    return tuple(kind.draw(source, Shape(own, width, lopsided=True)) for kind, own in pairs)


def _close(kinds: Kinds, places: list[int], source: Source, size: int) -> Arguments:
    """Draw an input in which two of the numbers in these places are nearly equal."""
    draw = source.choice([_alike, _lopsided])
    arguments = draw(kinds, source, size)
    i, j, *_ = source.shuffled(places)
    near = arguments[j] + source.integer(-TINY, TINY)
    return put(arguments, i, kinds[i].annotation(near))


def _wide(kinds: Kinds, source: Source, width: int) -> Arguments:
    size = source.magnitude(width, MOST_PER_SYMBOL * width)
    return tuple(kind.draw(source, Shape(size, width)) for kind in kinds)


def ordinary_region(kinds: Kinds, scale: int, has_value: Callable[[Arguments], bool]) -> Region:
    """Return the region of small inputs, times `scale`. One that has no value is drawn again."""

    def draw(source: Source, size: int) -> Arguments | None:
        arguments = _alike(kinds, source, size)
        return arguments if has_value(arguments) else None

    return Region(ORDINARY, "the formula itself", draw, [scale * n for n in ORDINARY_SIZES])


def other_regions(kinds: Kinds) -> list[Region]:
    """Return the regions of extreme inputs, which reach to the bounds of the kinds."""
    sizes = _sizes(max(2 * TINY, *(kind.span for kind in kinds)))
    all_ends = product(*(kind.ends() for kind in kinds))
    ends = list(islice(all_ends, MOST_ENDS))
    regions = [
        Region("ends", "a zero or an empty list or a bound", examples=ends),
        Region("large", "overflow or underflow", partial(_alike, kinds), sizes),
        Region("lopsided", "cancellation beside a large number", partial(_lopsided, kinds), sizes),
    ]
    numbers = [i for i, kind in enumerate(kinds) if isinstance(kind, Integer | Float)]
    if len(numbers) > 1:
        draw = partial(_close, kinds, numbers)
        regions.append(Region("close", "two arguments that are nearly equal", draw, sizes))
    if any(isinstance(kind, Counts) for kind in kinds):
        regions.append(Region("wide", "many symbols", partial(_wide, kinds), WIDE))
    return regions
