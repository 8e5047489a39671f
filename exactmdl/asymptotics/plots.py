"""The gap between the sides of a claim, on logarithmic axes. A picture proves nothing."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

from exactmdl.asymptotics.boxes import Range
from exactmdl.asymptotics.covers import Cover
from exactmdl.asymptotics.domains import Line
from exactmdl.asymptotics.gaps import Gap
from exactmdl.asymptotics.wording import format_line
from exactmdl.exact import ExactMDLError, InvalidInput, Real, exp, log

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SAMPLES = 60  # on a curve, or ten a decade. Each is an exact evaluation, so more are slow.
_SAMPLE_DIGITS = 3  # A sample's n is rounded to so many digits, which a plot cannot tell from more.
# An endless range is shown for so many powers of ten, and half as many past its last change of
# sign. That is mostly enough for the leading term to show as a straight line.
_DECADES = 6
_LINES = 6  # With more curves for one inequality, the legend would hide them.
# Doubles end near 10^308, and the axes need margins. Past this power of ten, the exponents are
# plotted in place of the values.
_LARGEST_EXPONENT = 250


class _Sample(NamedTuple):
    """The decimal logarithms of the point's size and of the gap's."""

    x: float
    y: float
    is_positive: bool


def plot_gaps(covers: Sequence[Cover], ax: "Axes | None") -> "Axes":
    """Draw a curve for each inequality and line. It is dashed where the gap is negative."""
    if ax is None:
        ax = _new_axes()
    curves = {
        _label(i, len(covers), gap, line): list(_samples(gap, line, steps))
        for i, cover in enumerate(covers, 1)
        for gap, line, steps in _lines_to_draw(cover)
    }
    exponents = (abs(e) for samples in curves.values() for x, y, _ in samples for e in (x, y))
    fits_doubles = max(exponents, default=0) <= _LARGEST_EXPONENT
    for i, (label, samples) in enumerate(curves.items()):
        _draw_curve(ax, samples, label, f"C{i}", fits_doubles)
    size = " + ".join(map(str, covers[0].domain.symbols))
    if fits_doubles:
        ax.set(xscale="log", yscale="log")
    ax.set_xlabel(size if fits_doubles else f"log10({size})", parse_math=False)
    ax.set_ylabel("|gap|" if fits_doubles else "log10 |gap|")
    if ax.lines:
        for text in ax.legend().get_texts():
            text.set_parse_math(False)
    return ax


def _new_axes() -> "Axes":
    if find_spec("matplotlib") is None:
        raise InvalidInput("A plot needs matplotlib. Run: python -m pip install matplotlib")
    from matplotlib import pyplot

    return pyplot.figure(layout="constrained").add_subplot()


def _draw_curve(
    ax: "Axes", samples: list[_Sample], label: str, color: str, fits_doubles: bool
) -> None:
    """Draw the positive and the negative samples: their values if they fit, or their exponents."""

    def place(exponent: float) -> float:
        return 10**exponent if fits_doubles else exponent

    xs = [place(sample.x) for sample in samples]
    for is_positive, style, name in (True, ".-", label), (False, "x--", f"{label}, negative"):
        ys = [place(s.y) if s.is_positive == is_positive else math.nan for s in samples]
        if not all(map(math.isnan, ys)):
            ax.plot(xs, ys, style, color=color, label=name)


def _label(i: int, parts: int, gap: Gap, line: Line) -> str:
    number = f" {i}" if parts > 1 else ""
    where = f" along {format_line(line)}" if len(line.symbols) > 1 else ""
    of_what = " of the logarithms" if gap.in_logs else ""
    return f"gap{number}{of_what}{where}"


def _lines_to_draw(cover: Cover) -> Iterator[tuple[Gap, Line, list[int]]]:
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
    if whole.high:
        last = whole.high
    else:
        past_changes = (n * 10 ** (_DECADES // 2) for n in changes)
        last = max([first * 10**_DECADES, *past_changes])
    factor = exp(log(Real(last) / first) / _SAMPLES)
    spaced = (round((first * factor**i).to_decimal(_SAMPLE_DIGITS)) for i in range(_SAMPLES))
    around = (n - before for n in changes for before in (0, 1))
    return sorted(n for n in {first, *spaced, *around, last} if whole.holds(n))


def _samples(gap: Gap, line: Line, steps: list[int]) -> Iterator[_Sample]:
    for n in steps:
        point = line.point(n)
        with suppress(ExactMDLError):  # A point that has no place on these axes is left out.
            value = gap.at(point)
            if value and any(point.values()):
                x = math.log10(sum(point.values()))
                y = float(log(abs(value)) / log(10))
                yield _Sample(x, y, value > 0)
