"""The gap between the sides of a claim, on logarithmic axes. A picture proves nothing."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, NamedTuple

from exactmdl.asymptotics.boxes import Range
from exactmdl.asymptotics.covers import Cover
from exactmdl.asymptotics.domains import Line
from exactmdl.asymptotics.gaps import Gap
from exactmdl.asymptotics.wording import along
from exactmdl.exact import ExactMDLError, InvalidInput, Real, exp, log

_SAMPLES = 60
_DECADES = 6  # are shown at the least, and half as many past the last change of sign.
_LINES = 6
_LARGEST_EXPONENT = 250  # of ten, that logarithmic axes can hold


class _Sample(NamedTuple):
    """The decimal logarithms of the point's size and of the gap's."""

    x: float
    y: float
    is_positive: bool


def plot_gaps(covers: Sequence[Cover], ax: Any) -> Any:
    """Draw a curve for each inequality and line. It is dashed where the gap is negative."""
    if ax is None:
        if find_spec("matplotlib") is None:
            raise InvalidInput("A plot needs matplotlib. Run: python -m pip install matplotlib")
        from matplotlib import pyplot

        ax = pyplot.figure(layout="constrained").add_subplot()
    curves = {
        _label(i, len(covers), gap, line): list(_samples(gap, line, steps))
        for i, cover in enumerate(covers, 1)
        for gap, line, steps in _stretches(cover)
    }
    exponents = (abs(e) for samples in curves.values() for x, y, _ in samples for e in (x, y))
    fits = max(exponents, default=0) <= _LARGEST_EXPONENT
    place = (lambda e: 10**e) if fits else float
    for i, (label, samples) in enumerate(curves.items()):
        xs = [place(sample.x) for sample in samples]
        for is_positive, dashes, name in (True, ".-", label), (False, "x--", f"{label}, negative"):
            ys = [place(s.y) if s.is_positive == is_positive else math.nan for s in samples]
            if not all(map(math.isnan, ys)):
                ax.plot(xs, ys, dashes, color=f"C{i}", label=name)
    size = " + ".join(map(str, covers[0].domain.symbols))
    if fits:
        ax.set(xscale="log", yscale="log")
    ax.set_xlabel(size if fits else f"log10({size})", parse_math=False)
    ax.set_ylabel("|gap|" if fits else "log10 |gap|")
    for text in ax.legend().get_texts() if ax.lines else ():
        text.set_parse_math(False)
    return ax


def _label(i: int, parts: int, gap: Gap, line: Line) -> str:
    number = f" {i}" if parts > 1 else ""
    where = f" along {along(line)}" if len(line.symbols) > 1 else ""
    return f"gap{number}{' of the logarithms' * gap.in_logs}{where}"


def _stretches(cover: Cover) -> Iterator[tuple[Gap, Line, list[int]]]:
    """The lines to draw, which are the edges of the cones first, with the n to sample on each."""
    lines = sorted(cover.lines, key=lambda line: sum(line.origin))[:_LINES]
    for line in lines:
        chart, whole = cover.lines[line], cover.domain.range_on(line)
        assert whole is not None
        changes = [within.low for within, _ in chart.runs()]
        gap = chart.tail.gap if chart.tail else cover.part.gap
        yield gap, line, _steps(whole, changes)


def _steps(whole: Range, changes: list[int]) -> list[int]:
    """Integers that are evenly spaced on a logarithmic axis, and both sides of each change."""
    first = max(whole.low, 1)
    last = whole.high or max([first * 10**_DECADES, *(n * 10 ** (_DECADES // 2) for n in changes)])
    factor = exp(log(Real(last) / first) / _SAMPLES)
    spaced = (round((first * factor**i).to_decimal(3)) for i in range(_SAMPLES))
    around = (n - before for n in changes for before in (0, 1))
    return sorted(n for n in {first, *spaced, *around, last} if whole.holds(n))


def _samples(gap: Gap, line: Line, steps: list[int]) -> Iterator[_Sample]:
    for n in steps:
        point = line.point(n)
        with suppress(ExactMDLError):  # A point that has no place on these axes is left out.
            value = gap.at(point)
            if value and any(point.values()):
                yield _Sample(
                    math.log10(sum(point.values())), float(log(abs(value)) / log(10)), value > 0
                )
