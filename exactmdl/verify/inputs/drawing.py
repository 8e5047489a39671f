"""The regions of a formula, from the kinds of its arguments alone."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice, product

from exactmdl.verify.inputs.arguments import Arguments, put
from exactmdl.verify.inputs.kinds import Counts, Declared, Float, Integer, Shape
from exactmdl.verify.inputs.regions import ORDINARY, Region, Source, ladder

ORDINARY_SIZES = (*range(2, 40), *range(4, 120, 4))
SCALES = [10**k for k in (0, 1, 2, 3, 4, 6, 9, 12, 15)]  # for a domain that has no small inputs
WIDTHS = 2, 2, 3, 4, 6  # The numbers of symbols that are usual.
WIDE = ladder(7, 400)
TINY = 3  # The size of an argument that is dwarfed, and the gap between two that are close.
LARGEST_WORD = 10**18  # Past it sizes rise quickly, as no integer type ends there.
MOST_ENDS = 256

Kinds = Sequence[Declared]


def _sizes(span: int) -> tuple[int, ...]:
    """Sizes that rise to the span. A short span is gone through several times."""
    sizes = [*ladder(2 * TINY, min(span, LARGEST_WORD)), span]
    sizes += [10**digits for digits in range(20, len(str(span)), 4)]
    return tuple(sorted(sizes * (1 if span >= 10**9 else 2)))


def _alike(kinds: Kinds, source: Source, size: int) -> Arguments:
    """Lists share their length, as those of one formula often must."""
    shape = Shape(size, source.choice(WIDTHS))
    return tuple(kind.draw(source, shape) for kind in kinds)


def _lopsided(kinds: Kinds, source: Source, size: int) -> Arguments:
    sizes = [source.choice([TINY, TINY, source.magnitude(1, size), size]) for _ in kinds[1:]]
    width = source.choice(WIDTHS)
    pairs = zip(kinds, source.shuffled([size, *sizes]), strict=True)
    return tuple(kind.draw(source, Shape(own, width, lopsided=True)) for kind, own in pairs)


def _close(kinds: Kinds, places: list[int], source: Source, size: int) -> Arguments:
    arguments = source.choice([_alike, _lopsided])(kinds, source, size)
    i, j, *_ = source.shuffled(places)
    near = arguments[j] + source.integer(-TINY, TINY)
    return put(arguments, i, kinds[i].annotation(near))


def _wide(kinds: Kinds, source: Source, width: int) -> Arguments:
    size = source.magnitude(width, 100 * width)
    return tuple(kind.draw(source, Shape(size, width)) for kind in kinds)


def ordinary_region(kinds: Kinds, scale: int, has_value: Callable[[Arguments], bool]) -> Region:
    """Small inputs, or `scale` times those. One that has no value is drawn again."""

    def draw(source: Source, size: int) -> Arguments | None:
        arguments = _alike(kinds, source, size)
        return arguments if has_value(arguments) else None

    return Region(ORDINARY, "the formula itself", draw, [scale * n for n in ORDINARY_SIZES])


def other_regions(kinds: Kinds) -> list[Region]:
    """Those that reach to the ends of the kinds."""
    sizes = _sizes(max(2 * TINY, *(kind.span for kind in kinds)))
    ends = [*islice(product(*(kind.ends() for kind in kinds)), MOST_ENDS)]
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
