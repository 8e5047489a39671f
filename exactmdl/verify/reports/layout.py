"""A report on the page: what matters, then the extremes, the table and the counterexample."""

import textwrap
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from exactmdl.verify.errors.summary import RegionError
from exactmdl.verify.errors.tolerance import Tolerance
from exactmdl.verify.inputs.arguments import frozen, shown
from exactmdl.verify.reports.counterexample import Counterexample

WIDTH = 88  # Sentences are wrapped to this, which is a little wider than the table.
LONGEST_LINE = 400  # A longer counterexample would bury the rest of the report.
HEADINGS = "Region", "Inputs", "Failed", "Unbounded", "Worst ulps", "Mean ulps", "Worst absolute"
LEGEND = "A region is a kind of input. An ulp is one unit in the last place of a float."


class ReportText(NamedTuple):
    """The sentences of a report. The `lead` is what a reader can act on."""

    lead: tuple[str, ...] = ()
    details: tuple[str, ...] = ()


def wrapped(sentences: Iterable[str]) -> list[str]:
    """Wrap sentences into lines. Each sentence begins a line, and no word or number is broken."""
    wrapper = textwrap.TextWrapper(
        WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    return [line for sentence in sentences for line in wrapper.wrap(sentence)]


def error_cells(errors: RegionError, tolerance: Tolerance) -> list[str | None]:
    """Return a region's three errors as text. Ulps mean nothing once no digit is left."""
    *ulps, absolute = errors.figures()
    cells: list[str | None] = []
    for figure in ulps:
        is_lost = figure is not None and float(figure) * tolerance.epsilon >= 1
        cells.append("no digit" if is_lost else figure)
    return [*cells, absolute]


def printed_line(example: Counterexample) -> str:
    """Return the counterexample's line, or a pointer to it if it is too long."""
    if len(example.line) <= LONGEST_LINE:
        return example.line
    return (
        f"# It fails at {shown(frozen(example.arguments))}. See .counterexample.line for all of it."
    )


def _table(regions: Mapping[str, RegionError], tolerance: Tolerance) -> list[str]:
    """Return the lines of the table of errors, with names on the left and figures on the right."""
    rows = [[heading.lower() for heading in HEADINGS]]
    for name, errors in regions.items():
        counts = errors.inputs, errors.failed, errors.unbounded
        cells = [cell or "-" for cell in error_cells(errors, tolerance)]
        rows.append([name, *map(str, counts), *cells])
    name_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = []
    for name, *cells in rows:
        padded = map(str.rjust, cells, widths)
        lines.append("  ".join([name.ljust(name_width), *padded]))
    return lines


def as_text(
    title: str,
    text: ReportText,
    regions: Mapping[str, RegionError],
    tolerance: Tolerance,
    example: Counterexample | None,
) -> str:
    """Return the whole report as it is printed."""
    table = _table(regions, tolerance)
    blocks = [[title, *wrapped(text.lead)], wrapped(text.details), [*table, LEGEND]]
    if example:
        blocks.append([printed_line(example)])
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)
