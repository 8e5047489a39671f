"""A file as a contingency table: counts, their labels, and no totals."""

from collections import Counter

from exactmdl.cli.output.report import Fact
from exactmdl.cli.output.text import counted, listing
from exactmdl.cli.reading.extent import FileRow
from exactmdl.cli.reading.files import FileText
from exactmdl.cli.reading.header import NO_HEADER, find_header
from exactmdl.cli.reading.labels import choice_of, find_labels
from exactmdl.cli.reading.layout import MANY_LINES, Column, Layout
from exactmdl.cli.reading.layout_options import Choice, LayoutOptions
from exactmdl.cli.reading.tally import Label, LabelledCounts, joined, tallied
from exactmdl.cli.reading.totals import ROW_CHOICES, check_total, without_margins
from exactmdl.cli.reading.vocabulary import heads_shares, is_average
from exactmdl.codes import is_total
from exactmdl.exact import InvalidInput, brief


def is_stray(layout: Layout, line: FileRow) -> bool:
    """Whether a line shares no label with any other."""
    own = 0 if line is layout.total else 1
    return all(c.cells.count(line.cells[c.index]) == own for c in (*layout.labels, *layout.across))


def pooling_column(layout: Layout, name: str) -> Column:
    """The column that --by names, which must be one of the row labels."""
    return layout._replace(columns=list(layout.labels)).column(name, "--by")


def from_lines(layout: Layout, options: LayoutOptions) -> tuple[LabelledCounts, int]:
    """The table of a file with one observation, or one count, a line, as `tallied` gives it."""
    grid, last, counts = layout.grid, layout.total or layout.rows[-1], None
    first = layout.rows[0]
    if not layout.header and options.header is None and is_stray(layout, first):
        choices = [Choice("leave it out", skip=first.line), NO_HEADER]
        raise grid.ambiguity("its labels occur nowhere else, like a title.", choices, first)
    may_be_total = options.totals is None and is_stray(layout, last)
    if layout.values:
        (column,) = layout.values
        derived = heads_shares(column.name) or is_average(column.name)
        if derived and options.count_column is None and options.totals is None:
            problem = "it holds no counts, by its heading."
            raise grid.ambiguity(problem, [choice_of(layout)], column=column.index)
        counts = [grid.whole(row, column.index) for row in layout.rows]
        if may_be_total:
            check_total(layout, {column.index: counts})
    elif may_be_total and (layout.total or len(layout.rows) > MANY_LINES):
        raise grid.ambiguity("its labels occur nowhere else, like a note.", ROW_CHOICES, last)
    return tallied(layout, counts, options)


def row_labels(layout: Layout) -> list[Label]:
    """The label of each row. A pivot table writes an outer label only where it changes."""
    labels: list[Label] = []
    for row in layout.rows:
        label = tuple(row.cells[column.index] for column in layout.labels)
        if len(label) > 1 and is_total(label) and row is not layout.rows[-1]:
            raise layout.grid.error("this is a subtotal. Delete it.", row)
        if labels and any(label[-1:]) and not is_total(label):
            label = tuple(part or above for part, above in zip(label, labels[-1], strict=True))
        labels.append(label)
    return labels


def column_counts(layout: Layout, j: int, options: LayoutOptions) -> list[int]:
    """A pivot table leaves out a total of totals, and a zero. Its total must prove that zero."""
    grid, (*others, last) = layout.grid, layout.rows
    totalled = is_total(last.cells[0])
    if totalled and not last.cells[j]:
        counts = [grid.whole(row, j) for row in others]
        return [*counts, sum(counts)]
    checked = totalled and options.totals is None
    return [0 if checked and not row.cells[j] else grid.whole(row, j) for row in layout.rows]


def from_rows(layout: Layout, options: LayoutOptions) -> LabelledCounts:
    """The table of a file that is laid out as one."""
    grid, rows = layout.grid, layout.rows
    if not layout.values:
        raise grid.error("no column holds counts.")
    headings: list[Label] = [(column.heading or "",) for column in layout.values]
    labels = row_labels(layout)
    counts = [column_counts(layout, column.index, options) for column in layout.values]
    table = LabelledCounts(headings, labels, counts).transposed()
    if options.by is None:
        return table
    pool = pooling_column(layout, options.by)
    part = layout.labels.index(pool)
    for row, label in zip(rows, labels, strict=True):
        if not label[part] and not is_total(label):
            raise grid.error("the label is missing.", row, pool.index)
    return table.pooled(part)


def check_table(layout: Layout, table: LabelledCounts) -> None:
    """A table has two rows and two columns, and no label twice."""
    for side, labels in ("row", table.rows), ("column", table.columns):
        if len(labels) < 2:
            problem = f"it has {counted(len(labels), side)} of counts, and a table needs two."
            raise layout.grid.error(f"{problem} For one list of counts, use 'exactmdl counts'.")
        again = [joined(label) for label, n in Counter(labels).items() if n > 1]
        if again and any(map(joined, labels)):
            choices = [Choice("add them up", by=name) for name in layout.references(layout.labels)]
            problem = f"several {side}s are labelled {listing(map(brief, again), 3)}."
            raise layout.grid.ambiguity(problem, choices)


def layout_facts(layout: Layout, options: LayoutOptions) -> list[Fact]:
    parts = layout.labels, layout.across, layout.values
    rows, columns, values = ([column.name for column in part] for part in parts)
    if columns:
        return [
            Fact("labels", "Labels", f"one {'count' if values else 'observation'} a line"),
            Fact("rows", "Rows", rows),
            Fact("columns", "Columns", columns),
            Fact("counts", "Counts", values[0] if values else None),
            layout.header_fact(),
        ]
    places = ["first row"] if layout.header else []
    if options.rows:
        places.append(listing(rows))
    elif rows:
        places.append(f"first {len(rows)} columns" if len(rows) > 1 else "first column")
    return [Fact("labels", "Labels", ", ".join(places) or "none")]


def read_counts_table(
    source: FileText, options: LayoutOptions
) -> tuple[LabelledCounts, list[Fact]]:
    """The table, and the facts of how it was read."""
    if options.count_column is not None and not options.columns:
        raise InvalidInput("--count needs both --rows and --columns.")
    if options.columns and not options.rows:
        raise InvalidInput("--columns needs --rows.")
    layout = find_labels(find_header(source, options, counts=True), options)
    if layout.total and not (layout.across and is_stray(layout, layout.total)):
        layout = layout.with_total()  # It belongs to the margins of the table.
    layout = layout.with_mark(layout.values, counts=True)
    if layout.across and options.by is not None:
        pool = pooling_column(layout, options.by)
        layout = layout._replace(labels=[pool])
    table, unlabelled = (
        from_lines(layout, options) if layout.across else (from_rows(layout, options), 0)
    )
    totals = [f"row {layout.total.line}"] if layout.total else []
    if layout.values and table.cells and not layout.total:
        table, totals = without_margins(layout.grid, table, options.totals)
    check_table(layout, table)
    used = {*layout.labels, *layout.across, *layout.values}
    unused = [layout.grid.positions[c.index] for c in layout.columns if c not in used]
    facts = [
        *layout.grid.facts(),
        Fact("unused_columns", "Columns not used", unused or None),
        *layout_facts(layout, options),
        Fact("missing", "Lines with no label", unlabelled or None),
        Fact("totals", "Totals left out", totals or None),
        Fact("pooled_by", "Rows added up by", options.by),
    ]
    return table, facts
