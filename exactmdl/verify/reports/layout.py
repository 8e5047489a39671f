"""A report on the page: what matters, then the extremes, the table and the counterexample."""

import textwrap
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from exactmdl.verify.errors.summary import RegionError
from exactmdl.verify.errors.tolerance import Tolerance
from exactmdl.verify.inputs.arguments import frozen, shown
from exactmdl.verify.reports.counterexample import Counterexample

WIDTH = 88
LONGEST_LINE = 400  # of a counterexample that is worth printing
HEADINGS = "Region", "Inputs", "Failed", "Unbounded", "Worst ulps", "Mean ulps", "Worst absolute"
LEGEND = "A region is a kind of input. An ulp is one unit in the last place of a float."


class ReportText(NamedTuple):
    """The sentences of a report. The `lead` is what a reader can act on."""

    lead: tuple[str, ...] = ()
    details: tuple[str, ...] = ()


def wrapped(sentences: Iterable[str]) -> list[str]:
    """Each sentence begins a line, and no word or number is broken."""
    wrapper = textwrap.TextWrapper(
        WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    return [line for sentence in sentences for line in wrapper.wrap(sentence)]


def error_cells(errors: RegionError, tolerance: Tolerance) -> list[str | None]:
    """A count of ulps means nothing once no digit is left."""
    *ulps, absolute = errors.figures()
    return [*("no digit" if x and float(x) * tolerance.epsilon >= 1 else x for x in ulps), absolute]


def printed_line(example: Counterexample) -> str:
    if len(example.line) <= LONGEST_LINE:
        return example.line
    return (
        f"# It fails at {shown(frozen(example.arguments))}. See .counterexample.line for all of it."
    )


def as_text(
    title: str,
    text: ReportText,
    regions: Mapping[str, RegionError],
    tolerance: Tolerance,
    example: Counterexample | None,
) -> str:
    rows = [[heading.lower() for heading in HEADINGS]]
    for name, errors in regions.items():
        cells = [cell or "-" for cell in error_cells(errors, tolerance)]
        rows.append([name, *map(str, errors[:3]), *cells])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    table = [
        " ".join([name.ljust(first), *map(str.rjust, cells, [w + 1 for w in widths])])
        for name, *cells in rows
    ]
    blocks = [[title, *wrapped(text.lead)], wrapped(text.details), [*table, LEGEND]]
    if example:
        blocks.append([printed_line(example)])
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)
