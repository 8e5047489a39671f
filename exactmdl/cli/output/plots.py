"""Charts drawn with matplotlib, which is imported only when a plot is asked for."""

import io
import math
import os
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from exactmdl.cli.output.files import write_file
from exactmdl.cli.output.report import Chart, Curve, Threshold
from exactmdl.cli.output.text import clipped, printable
from exactmdl.exact import InvalidInput

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.lines import Line2D
    from matplotlib.text import Annotation
    from matplotlib.typing import RcKeyType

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
SETTINGS: "dict[RcKeyType, object]" = {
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
LARGEST_VALUE = 1e200  # An axis reaches beyond its data, and must still fit in a double.

# The sizes below are matters of taste. Those of the figure are in inches, and suit a page.
FIGURE_WIDTH = 8
CHART_HEIGHT = 3.8
MARGIN_HEIGHT = 0.8
DOTS_PER_INCH = 130
GRID_OPACITY = 0.25
# Each line is wider, in points, than the one drawn over it, so that equal curves all show.
THINNEST_LINE = 1.2
WIDTH_STEP = 0.6
MOST_WIDTH_STEPS = 6  # Enough for the six rules of prediction. Wider lines would hide their shape.
MARKER_WIDTHS = 3  # A lone point is so many times as wide as its line would be.
# Labels are clipped to so many characters, lest they squeeze the chart.
LONGEST_LABEL = 70
LONGEST_LEGEND_LABEL = 50
LONGEST_TICK_LABEL = 20
MOST_NAMED_TICKS = 16  # More names would overlap, even slanted.
MOST_LEVEL_CHARACTERS = 40  # In all names of ticks together. More are slanted.
SLANT_DEGREES = 40
ROUND_STEPS = 1, 2, 5, 10  # Whole ticks stand so far apart, times a power of ten.
MOST_CURVES_INSIDE = 4  # A legend of more would cover them, and goes beside the chart.
BESIDE_CHART = 1.01, 1  # Just right of the top corner, in shares of the chart's size.
COLOURS = 10  # matplotlib has so many. Points of a further series are told apart by their shape.
# The label of a threshold starts this far from the left end of its line, in points.
LABEL_OFFSET = 4, 1
LABEL_GAP = 10  # between two labels that would overlap, in points
LABEL_BACKING = {"facecolor": "white", "edgecolor": "none", "alpha": 0.6, "pad": 0.5}
THRESHOLD_MARGIN = 0.08  # of the axis, above the highest line, to make room for its label
POINTS_PER_INCH = 72
# A logarithmic axis is labelled by the ratio of its ends.
DECADE = 10  # Below this ratio it may hold no power of ten, and gets evenly spaced ticks.
CROWDED_RATIO = 3000  # Below this there is room for ticks between the powers.
TICKS_IN_DECADE = 1, 2, 5
MOST_LOG_TICKS = 20  # More than such an axis has, so that matplotlib drops none.
# Beyond these, a number in full has too many zeros to count, and is written as a power.
SMALLEST_IN_FULL = 1e-4
LARGEST_IN_FULL = 1e9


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
    is_narrow = high < DECADE * low
    if is_narrow:
        axis.set_major_locator(AutoLocator())
    elif high < CROWDED_RATIO * low:
        axis.set_major_locator(LogLocator(subs=TICKS_IN_DECADE, numticks=MOST_LOG_TICKS))
    is_extreme = high > LARGEST_IN_FULL or low < SMALLEST_IN_FULL
    axis.set_major_formatter(as_power if is_extreme and not is_narrow else in_full)
    axis.set_minor_formatter(NullFormatter())
    axis.set_label_text(f"{axis.get_label_text()}, log scale")


def draw_curves(axes: "Axes", curves: Sequence[Curve]) -> "list[Line2D]":
    """Draw the curves, and return matplotlib's object for each."""
    drawn = []
    lines_to_come = [curve.style for curve in curves].count("line")
    for i, curve in enumerate(curves):
        colour = i if curve.colour is None else curve.colour
        style = {"color": f"C{colour}", **STYLES[curve.style]}
        if curve.style == "line":
            lines_to_come -= 1
            width = THINNEST_LINE + WIDTH_STEP * min(lines_to_come, MOST_WIDTH_STEPS)
            style["linewidth"] = width
            if len(curve.x) == 1:  # A line through one point would not show.
                style |= {"marker": "o", "markersize": MARKER_WIDTHS * width}
        if curve.style == "points" and colour >= COLOURS:
            style["marker"] = "x"
        drawn += axes.plot(curve.x, curve.y, **style)
    return drawn


def draw_threshold(axes: "Axes", threshold: Threshold) -> "Annotation":
    """Draw the line, and return its label, which stands on it at the left."""
    colour = "black" if threshold.colour is None else f"C{threshold.colour}"
    axes.axhline(threshold.y, color=colour, **STYLES[threshold.style])
    axes.margins(y=THRESHOLD_MARGIN)
    return axes.annotate(
        label(threshold.label),
        (0, threshold.y),
        LABEL_OFFSET,
        xycoords=axes.get_yaxis_transform(),
        textcoords="offset points",
        verticalalignment="bottom",
        color=colour,
        fontsize="x-small",
        bbox=LABEL_BACKING,
    )


def spread_labels(labels: "Sequence[Annotation]", dots_per_inch: float) -> None:
    """Move each label to the right, along its line, until it covers no earlier one."""
    for i, moving in enumerate(labels):
        taken = [earlier.get_window_extent() for earlier in labels[:i]]
        for box in sorted(taken, key=lambda box: box.x0):
            own = moving.get_window_extent()
            if own.overlaps(box):
                overlap = (box.x1 - own.x0) * POINTS_PER_INCH / dots_per_inch
                x, y = moving.xyann
                moving.xyann = x + overlap + LABEL_GAP, y


def name_ticks(axes: "Axes", ticks: Sequence[str]) -> None:
    """Name the positions 0, 1, ... on the x axis, or evenly spaced ones if there are many."""
    places = range(0, len(ticks), math.ceil(len(ticks) / MOST_NAMED_TICKS))
    names = [label(ticks[i], LONGEST_TICK_LABEL) for i in places]
    if sum(map(len, names)) > MOST_LEVEL_CHARACTERS:
        axes.set_xticks(places, names, rotation=SLANT_DEGREES, ha="right")
    else:
        axes.set_xticks(places, names)


def draw_legend(axes: "Axes", chart: Chart, drawn: "Sequence[Line2D]") -> None:
    """Add a legend, if more than one curve has a label."""
    curves = chart.series
    lines = [line for line, curve in zip(drawn, curves, strict=True) if curve.label]
    names = [label(curve.label, LONGEST_LEGEND_LABEL) for curve in curves if curve.label]
    if len(names) < 2:
        return
    if len(names) > MOST_CURVES_INSIDE or chart.thresholds:
        axes.legend(lines, names, fontsize="small", loc="upper left", bbox_to_anchor=BESIDE_CHART)
    else:
        axes.legend(lines, names, fontsize="small", loc="best")


def draw_chart(axes: "Axes", chart: Chart) -> "list[Annotation]":
    """Draw one panel, and return the labels of its thresholds."""
    from matplotlib.ticker import MaxNLocator

    drawn = draw_curves(axes, chart.series)
    labels = [draw_threshold(axes, threshold) for threshold in chart.thresholds]
    axes.set(title=label(chart.title), xlabel=label(chart.x_label), ylabel=label(chart.y_label))
    axes.grid(alpha=GRID_OPACITY)
    if chart.log_y and any(y > 0 for curve in chart.series for y in curve.y):
        axes.set_yscale("log", nonpositive="mask")
        label_logarithmic(axes.yaxis)
    if chart.log_x:
        axes.set_xscale("log", nonpositive="mask")
        label_logarithmic(axes.xaxis)
    elif chart.ticks:
        name_ticks(axes, chart.ticks)
    elif all(float(x).is_integer() for curve in chart.series for x in curve.x):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=ROUND_STEPS, min_n_ticks=1))
    draw_legend(axes, chart, drawn)
    return labels


def draw(charts: Sequence[Chart], path: str) -> None:
    """Write the charts, one above the other, to a PNG, SVG or PDF file."""
    extension = check_plot(path)
    curves = [curve for chart in charts for curve in chart.series]
    values = [value for curve in curves for value in (*curve.x, *curve.y)]
    values += [threshold.y for chart in charts for threshold in chart.thresholds]
    if any(abs(value) > LARGEST_VALUE for value in values):
        raise InvalidInput(f"--plot: values past {LARGEST_VALUE:g} are too large to draw.")
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    picture = io.BytesIO()
    # A label may need a glyph that the font lacks; that is no reason for noise on the terminal.
    with rc_context(SETTINGS), warnings.catch_warnings(action="ignore"):
        height = MARGIN_HEIGHT + CHART_HEIGHT * len(charts)
        figure = Figure(figsize=(FIGURE_WIDTH, height), layout="constrained")
        labels = []
        for i, chart in enumerate(charts):
            labels += draw_chart(figure.add_subplot(len(charts), 1, i + 1), chart)
        if len(labels) > 1:
            figure.draw_without_rendering()  # Only now is it known where the labels fall.
            spread_labels(labels, figure.dpi)
        figure.savefig(picture, format=extension, dpi=DOTS_PER_INCH, metadata=FORMATS[extension])
    write_file(path, picture.getvalue())
