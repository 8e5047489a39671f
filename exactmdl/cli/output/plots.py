"""Charts drawn with matplotlib, which is imported only when a plot is asked for."""

import io
import math
import os
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from exactmdl.cli.output.files import write_file
from exactmdl.cli.output.report import Chart
from exactmdl.cli.output.text import clipped, printable
from exactmdl.exact import InvalidInput

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

# With no date in it, the same plot is the same file.
FORMATS: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
STYLES: dict[str, dict[str, Any]] = {
    "line": {},
    "dashed": {"linestyle": "--", "linewidth": 1},
    "dotted": {"linestyle": ":", "linewidth": 1.5},
    "points": {"linestyle": "", "marker": "o", "markersize": 3.5, "alpha": 0.7},
    "joined": {"marker": "o", "markersize": 4},
    "winner": {"linestyle": "", "marker": "o", "markersize": 13, "fillstyle": "none", "mew": 2},
}
# Labels are users' text, so neither $...$ nor TeX may interpret them.
SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "axes.formatter.useoffset": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "exactmdl",
}
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LONGEST_LABEL = 70
LARGEST_VALUE = 1e200  # An axis reaches beyond its data, and must still fit in a double.


def check_plot(path: str) -> str:
    """The format that the file's name asks for, if it can be drawn."""
    extension = os.path.splitext(path)[1][1:].lower()
    if extension not in FORMATS:
        raise InvalidInput(f"--plot '{path}': the name must end in .png, .svg or .pdf.")
    if find_spec("matplotlib") is None:
        raise InvalidInput("--plot needs matplotlib. Run: python -m pip install matplotlib")
    return extension


def label(text: str, most: int = LONGEST_LABEL) -> str:
    return clipped(printable(text), most)


def in_full(value: float, _: object) -> str:
    return f"{value:,.10g}"


def as_power(value: float, _: object) -> str:
    """As 10¹⁵. matplotlib's own labels on a log axis are written in $...$."""
    digit, _, exponent = f"{value:.0e}".partition("e")
    return f"{digit}×10".removeprefix("1×") + str(int(exponent)).translate(RAISED)


def label_logarithmic(axis: "Axis") -> None:
    """Label each power of ten, and as much between them as there is room for."""
    from matplotlib.ticker import AutoLocator, LogLocator, NullFormatter

    low, high = axis.get_view_interval()
    if high < 10 * low:
        axis.set_major_locator(AutoLocator())
    elif high < 3000 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5), numticks=20))
    extreme = (high > 1e9 or low < 1e-4) and high >= 10 * low
    axis.set_major_formatter(as_power if extreme else in_full)
    axis.set_minor_formatter(NullFormatter())
    axis.set_label_text(f"{axis.get_label_text()}, log scale")


def draw_chart(axes: "Axes", chart: Chart) -> None:
    from matplotlib.ticker import MaxNLocator

    lines, above = [], sum(s.style == "line" for s in chart.series)
    for i, s in enumerate(chart.series):
        style = {"color": f"C{i if s.colour is None else s.colour}", **STYLES[s.style]}
        if s.style == "line":  # Each is thinner than the one below, so that equal curves all show.
            above -= 1
            style["linewidth"] = 1.2 + 0.6 * min(above, 6)
            if len(s.x) == 1:  # A line through one point would not show.
                style |= {"marker": "o", "markersize": 3 * style["linewidth"]}
        lines += axes.plot(s.x, s.y, **style)
    axes.set(title=label(chart.title), xlabel=label(chart.x_label), ylabel=label(chart.y_label))
    axes.grid(alpha=0.25)
    if chart.log_y and any(y > 0 for s in chart.series for y in s.y):
        axes.set_yscale("log", nonpositive="mask")
        label_logarithmic(axes.yaxis)
    if chart.log_x:
        axes.set_xscale("log", nonpositive="mask")
        label_logarithmic(axes.xaxis)
    elif chart.ticks:
        places = range(0, len(chart.ticks), math.ceil(len(chart.ticks) / 16))
        names = [label(chart.ticks[i], 20) for i in places]
        slant: dict[str, Any] = {"rotation": 40, "ha": "right"}
        axes.set_xticks(places, names, **(slant if sum(map(len, names)) > 40 else {}))
    elif all(float(x).is_integer() for s in chart.series for x in s.x):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    named = [(line, s.label) for line, s in zip(lines, chart.series, strict=True) if s.label]
    if len(named) > 1:
        place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}
        axes.legend(
            [line for line, _ in named],
            [label(name, 50) for _, name in named],
            fontsize="small",
            **(place if len(named) > 4 else {"loc": "best"}),
        )


def draw(charts: Sequence[Chart], path: str) -> None:
    """Write the charts, one above the other, to a PNG, SVG or PDF file."""
    extension = check_plot(path)
    points = (value for chart in charts for s in chart.series for value in (*s.x, *s.y))
    if any(abs(value) > LARGEST_VALUE for value in points):
        raise InvalidInput(f"--plot: values past {LARGEST_VALUE:g} are too large to draw.")
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    picture = io.BytesIO()
    # A label may need a glyph that the font lacks; that is no reason for noise on the terminal.
    with rc_context(SETTINGS), warnings.catch_warnings(action="ignore"):
        figure = Figure(figsize=(8, 0.8 + 3.8 * len(charts)), layout="constrained")
        for i, chart in enumerate(charts):
            draw_chart(figure.add_subplot(len(charts), 1, i + 1), chart)
        figure.savefig(picture, format=extension, dpi=130, metadata=FORMATS[extension])
    write_file(path, picture.getvalue())
