"""A report as text or as JSON.

The text is laid out here and not by rich, whose tables fold and crop long numbers to fit.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, TypeVar

import click

from exactmdl.cli.output.report import (
    CommandReport,
    Exact,
    Facts,
    LabelledMatrix,
    Lines,
    Printable,
    ReportTable,
    Section,
)
from exactmdl.cli.output.text import printable, width
from exactmdl.exact import CodeLength, Real, exp, fraction_text

GAP = "  "
SHORT_DIGITS = 24  # Above and below the line. A longer fraction would crowd out the other columns.
# A short fraction is at least 10^−SHORT_DIGITS, and a digit is worth less than 4 bits.
LONGEST_SHORT_BITS = 4 * SHORT_DIGITS
# An exact value is looked for if one in so many digits is a zero at the end. That is rarely chance.
DIGITS_PER_ZERO = 5
# The largest matrix that is shown whole: about one screen.
MATRIX_ROWS = 40
MATRIX_COLUMNS = 14
LAST_SHOWN = 2  # Of a larger one: where a total would be, and one more to compare it with.
T = TypeVar("T")


class Style(NamedTuple):
    """The user's choice of significant digits and of unit."""

    digits: int
    unit: str


def in_unit(length: CodeLength, unit: str) -> Real:
    return length.bits if unit == "bits" else length.nats


def is_short(value: Fraction) -> bool:
    return bool(max(abs(value.numerator), value.denominator) <= 10**SHORT_DIGITS)


def simplest(value: Fraction) -> Real | Fraction:
    """The exact fraction where that is short, and otherwise a Real to be rounded."""
    return value if is_short(value) else Real(value)


def short_probability(length: CodeLength) -> Fraction | None:
    """2^−bits, if that is a short fraction. A long one is never built."""
    # Most lengths are far too long, and then no finer evaluation is needed to see it.
    if LONGEST_SHORT_BITS < float(length.bits) < math.inf:
        return None
    return exp(-length.nats).short_fraction(SHORT_DIGITS)


def number_text(value: int | Fraction | Real | CodeLength, style: Style) -> str:
    """Write a number. Only an exact one is given fewer digits than were asked for."""
    if isinstance(value, CodeLength):
        value = in_unit(value, style.unit)
    if not isinstance(value, Real):
        return fraction_text(value)
    text = format(value, f"#.{style.digits}g")
    mantissa, e, exponent = text.partition("e")
    # Looking for a fraction costs a finer evaluation, so it takes a run of zeros to prompt it.
    zeros = "0" * max(1, style.digits // DIGITS_PER_ZERO)
    if mantissa.replace(".", "").endswith(zeros):
        exact = value.short_fraction()
        if exact is not None and exact == Decimal(text):
            mantissa = mantissa.rstrip("0")
    return mantissa.rstrip(".") + e + exponent


def json_value(value: Printable, style: Style) -> object:
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Sequence):
        return [json_value(item, style) for item in value]
    return number_text(value.value if isinstance(value, Exact) else value, style)


def json_section(section: Facts | ReportTable | LabelledMatrix, style: Style) -> object:
    if isinstance(section, Facts):
        return {fact.key: json_value(fact.value, style) for fact in section.facts if fact.key}
    if isinstance(section, LabelledMatrix):
        return {
            "rows": json_value(section.rows, style),
            "columns": json_value(section.columns, style),
            "cells": json_value(section.cells, style),
        }
    objects = []
    for i, row in enumerate(section.rows):
        cells = zip(section.columns, row, strict=True)
        entries = {key: json_value(value, style) for key, value in cells}
        if section.mark:
            entries[section.mark] = i in section.marked
        objects.append(entries)
    return objects


def as_json(report: CommandReport, style: Style) -> str:
    """One JSON object, in which every number is a string."""
    import json

    document: dict[str, object] = {"title": report.title, "unit": style.unit}
    document["digits"] = str(style.digits)
    for section in report.sections:
        if section.key is not None and not isinstance(section, Lines):
            document[section.key] = json_section(section, style)
    return json.dumps(document | {"conclusion": report.conclusion}, indent=2)


def cell_text(value: Printable, style: Style) -> str:
    if isinstance(value, Exact):
        value = value.value if is_short(value.value) else None
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, Sequence):
        return ", ".join(cell_text(item, style) for item in value)
    return number_text(value, style)


def padded(text: str, size: int) -> str:
    return text + " " * (size - width(text))


def labelled(pairs: Sequence[tuple[str, str]]) -> Iterator[str]:
    """Yield a line for each label and its text, with the texts lined up."""
    size = max((width(label) for label, _ in pairs), default=0)
    for label, text in pairs:
        yield click.style(padded(label, size), dim=True) + GAP + text


def facts_lines(section: Facts, style: Style) -> Iterator[str]:
    def text(value: Printable) -> str:
        return cell_text(value, style) + (f" {style.unit}" if isinstance(value, CodeLength) else "")

    shown = [(printable(label), text(value)) for _, label, value in section.facts if label]
    return labelled([(label, cell) for label, cell in shown if cell])


def is_numeric(value: Printable) -> bool:
    return isinstance(value, int | Fraction | Exact | Real | CodeLength) and type(value) is not bool


def whole_width(number: str) -> int:
    """Count the characters before a number's decimal point or slash."""
    return len(number.partition(".")[0].partition("/")[0])


def column_cells(heading: str, values: Sequence[Printable], style: Style) -> list[str]:
    """A heading and its cells at one width. Numbers line up at their decimal point or slash."""
    if any(isinstance(value, CodeLength) for value in values):
        heading += f" ({style.unit})"
    heading = printable(heading)
    cells = [cell_text(value, style) for value in values]
    numeric = [i for i, value in enumerate(values) if is_numeric(value)]
    point = max((whole_width(cells[i]) for i in numeric), default=0)
    if {type(value) for value in values if value is not None} == {int}:
        point = max(point, width(heading))  # Integers and their heading line up on the right.
        indent = point - width(heading)
        heading = " " * indent + heading
    for i in numeric:
        indent = point - whole_width(cells[i])
        cells[i] = " " * indent + cells[i]
    size = max(map(width, [heading, *cells]))
    return [padded(cell, size) for cell in [heading, *cells]]


def stacked_lines(
    headings: Sequence[str], rows: Sequence[Sequence[str]], marked: Collection[int], mark: str
) -> Iterator[str]:
    """Yield a table with each cell on its own line, and an empty line between its rows."""
    labels = [heading.strip() for heading in headings]
    for i, row in enumerate(rows):
        cells = [cell.strip() for cell in row]
        if i in marked:
            cells[0] += GAP + mark
        if i > 0:
            yield ""
        pairs = zip(labels, cells, strict=True)
        yield from labelled([(label, cell) for label, cell in pairs if cell])


def table_lines(table: ReportTable, style: Style, room: int | None) -> Iterator[str]:
    """Yield a table's lines. A column with no filled cell is left out, unless it is the first."""
    first, *others = [
        column_cells(heading, [row[j] for row in table.rows], style)
        for j, heading in enumerate(table.columns.values())
        if heading is not None
    ]
    filled = [cells for cells in others if any(map(str.strip, cells[1:]))]
    headings, *rows = zip(first, *filled, strict=True)
    mark = f"<- {table.mark}"
    size = width(GAP.join(headings))
    if table.marked:
        size += len(GAP + mark)
    if room is not None and size > room:
        # A folded line would mix the digits of neighbouring columns.
        yield from stacked_lines(headings, rows, table.marked, mark)
        return
    yield click.style(GAP.join(headings).rstrip(), bold=True)
    yield click.style(GAP.join("-" * width(heading) for heading in headings), dim=True)
    for i, row in enumerate(rows):
        if i in table.marked:
            yield click.style(GAP.join([*row, mark]), fg="green")
        else:
            yield GAP.join(row).rstrip()


def abridged(items: Sequence[T], most: int, gap: T) -> list[T]:
    """Return at most so many items, with `gap` in the place of those that are left out."""
    if len(items) <= most:
        return list(items)
    ending = [gap, *items[-LAST_SHOWN:]]
    return [*items[: most - len(ending)], *ending]


def matrix_table(matrix: LabelledMatrix) -> ReportTable:
    """The matrix, or the edges of a large one: that is where a misread label or total would be."""
    headings = abridged(["", *matrix.columns], MATRIX_COLUMNS, "...")
    rows: list[list[Printable]] = [
        abridged([label, *cells], MATRIX_COLUMNS, "...")
        for label, cells in zip(matrix.rows, matrix.cells, strict=True)
    ]
    rows = abridged(rows, MATRIX_ROWS, ["...", *[None] * (len(headings) - 1)])
    return ReportTable(matrix.key, {str(j): heading for j, heading in enumerate(headings)}, rows)


def section_lines(section: Section, style: Style, room: int | None) -> Iterator[str]:
    if isinstance(section, Facts):
        return facts_lines(section, style)
    if isinstance(section, Lines):
        return map(printable, section.lines)
    if isinstance(section, LabelledMatrix):
        section = matrix_table(section)
    elif (shown := section.shown) is not None:
        marked = [place for place, i in enumerate(shown) if i in section.marked]
        section = section._replace(rows=[section.rows[i] for i in shown], marked=marked)
    return table_lines(section, style, room) if section.rows else iter(())


def as_text(report: CommandReport, style: Style, room: int | None = None) -> str:
    """The report for a person. `room` is the terminal's width. No number is ever broken."""
    blocks = [click.style(printable(report.title), bold=True)]
    blocks += ["\n".join(section_lines(section, style, room)) for section in report.sections]
    if report.conclusion and not any(isinstance(section, Lines) for section in report.sections):
        blocks.append(click.style(printable(report.conclusion), bold=True))
    if report.caveat:
        blocks.append(printable(report.caveat))
    return "\n\n".join(filter(None, blocks))
