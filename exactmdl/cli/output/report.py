"""What a command has to say, apart from how it is shown."""

from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from exactmdl.exact import CodeLength, Real


class Exact:
    """A fraction that stands beside its decimal: always in JSON, and in text where it is short."""

    def __init__(self, value: Fraction) -> None:
        self.value = value


# A str is only ever text. An int or Fraction is shown exactly, a Real is rounded to --digits, and
# a CodeLength is first put in --unit. None is an empty cell.
Printable: TypeAlias = (
    "str | int | Fraction | Exact | Real | CodeLength | Sequence[Printable] | None"
)


class Fact(NamedTuple):
    """One value, under `key` in JSON and beside `label` in text. None leaves it out there."""

    key: str | None
    label: str | None
    value: Printable


class Facts(NamedTuple):
    """Labelled values. In JSON they are an object under `key`."""

    key: str
    facts: Sequence[Fact]


class ReportTable(NamedTuple):
    """Rows under `columns`, which maps JSON keys to headings. In JSON, a list of objects.

    The rows whose indices are in `marked` are pointed out with the word `mark`, which in JSON is
    the key of a boolean. A column whose heading is None is kept to JSON. Text has the rows in
    `shown`, if that is given, and JSON has all. A table whose `key` is None is kept to text.
    """

    key: str | None
    columns: Mapping[str, str | None]
    rows: Sequence[Sequence[Printable]]
    marked: Collection[int] = ()
    mark: str | None = None
    shown: Sequence[int] | None = None


class LabelledMatrix(NamedTuple):
    """Values with labels on both sides. In JSON, an object of `rows`, `columns` and `cells`."""

    key: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[Printable]]


class Lines(NamedTuple):
    """Sentences for text alone. A report that has them does not repeat its conclusion there."""

    lines: Sequence[str]
    key: None = None


Section: TypeAlias = Facts | ReportTable | LabelledMatrix | Lines
Stroke: TypeAlias = Literal["line", "dashed", "dotted", "points", "joined", "winner"]
BLUE, RED, GREY = 0, 3, 7  # Among matplotlib's colours.


class Curve(NamedTuple):
    """Points to draw. Floats are fine here: they decide nothing."""

    label: str
    x: Sequence[float]
    y: Sequence[float]
    style: Stroke = "line"
    colour: int | None = None  # Series with the same number share a colour.


class Threshold(NamedTuple):
    """A horizontal line across a chart, such as a bound. Its label stands on the line."""

    label: str
    y: float
    style: Stroke = "dashed"
    colour: int | None = None  # That of the curves with this number, or else black.


class Chart(NamedTuple):
    """One panel of a plot. `ticks` names the positions 0, 1, ... on the x axis."""

    title: str
    x_label: str
    y_label: str
    series: Sequence[Curve]
    ticks: Sequence[str] = ()
    log_y: bool = False
    log_x: bool = False
    thresholds: Sequence[Threshold] = ()


class CommandReport(NamedTuple):
    """A command's answer. `charts` takes the unit and is called only for --plot."""

    title: str
    sections: Sequence[Section]
    conclusion: str | None = None
    charts: Callable[[str], Sequence[Chart]] | None = None
    failed: bool = False  # Exit with status 1.
    caveat: str | None = None  # Follows the conclusion in text. In JSON, a section has its facts.
