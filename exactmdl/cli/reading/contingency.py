"""A file as a contingency table: counts, their labels, and no totals."""

from collections import Counter

from exactmdl.cli.output.report import Fact
from exactmdl.cli.output.text import counted, listing
from exactmdl.cli.reading.extent import FileRow
from exactmdl.cli.reading.files import FileText
from exactmdl.cli.reading.header import NO_HEADER, find_header
from exactmdl.cli.reading.labels import choice_of, find_labels
from exactmdl.cli.reading.layout import MANY_LINES, SHORTEST_SIDE, Column, Layout
from exactmdl.cli.reading.layout_options import Choice, LayoutOptions
from exactmdl.cli.reading.tally import Label, LabelledCounts, joined, tallied
from exactmdl.cli.reading.totals import ROW_CHOICES, check_total, without_margins
from exactmdl.cli.reading.vocabulary import heads_shares, is_average
from exactmdl.codes import is_total
from exactmdl.exact import InvalidInput, brief

LISTED_LABELS = 3  # Enough repeated labels to find the fault by, in a message of one line.


def shares_no_label(layout: Layout, line: FileRow) -> bool:
    """Tell whether none of a line's labels occurs in another line."""
    own_occurrences = 0 if line is layout.total else 1  # The columns leave out the total.
    return all(
        column.cells.count(line.cells[column.index]) == own_occurrences
        for column in (*layout.labels, *layout.across)
    )


def pooling_column(layout: Layout, name: str) -> Column:
    """The column that --by names, which must be one of the row labels."""
    return layout._replace(columns=list(layout.labels)).column(name, "--by")


def from_lines(layout: Layout, options: LayoutOptions) -> tuple[LabelledCounts, int]:
    """The table of a file with one observation, or one count, a line, as `tallied` gives it."""
    grid = layout.grid
    first = layout.rows[0]
    last = layout.total or layout.rows[-1]
    if not layout.header and options.header is None and shares_no_label(layout, first):
        choices = [Choice("leave it out", skip=first.line), NO_HEADER]
        raise grid.ambiguity("its labels occur nowhere else, like a title.", choices, first)
    may_be_total = options.totals is None and shares_no_label(layout, last)
    if not layout.values:
        if may_be_total and (layout.total or len(layout.rows) > MANY_LINES):
            raise grid.ambiguity("its labels occur nowhere else, like a note.", ROW_CHOICES, last)
        return tallied(layout, None, options)
    (column,) = layout.values
    is_derived = heads_shares(column.name) or is_average(column.name)
    if is_derived and options.count_column is None and options.totals is None:
        problem = "it holds no counts, by its heading."
        raise grid.ambiguity(problem, [choice_of(layout)], column=column.index)
    counts = [grid.whole(row, column.index) for row in layout.rows]
    if may_be_total:
        check_total(layout, {column.index: counts})
    return tallied(layout, counts, options)


def row_labels(layout: Layout) -> list[Label]:
    """The label of each row. A pivot table writes an outer label only where it changes."""
    labels: list[Label] = []
    for row in layout.rows:
        label = tuple(row.cells[column.index] for column in layout.labels)
        if len(label) > 1 and is_total(label) and row is not layout.rows[-1]:
            raise layout.grid.error("this is a subtotal. Delete it.", row)
        has_inner_label = any(label[-1:])
        if labels and has_inner_label and not is_total(label):
            label = tuple(part or above for part, above in zip(label, labels[-1], strict=True))
        labels.append(label)
    return labels


def column_counts(layout: Layout, j: int, options: LayoutOptions) -> list[int]:
    """Return the counts in column j, with the empty cells that a pivot table leaves filled in.

    An empty total is the sum. Any other empty cell is 0, if a total will be checked against it.
    """
    grid = layout.grid
    *others, last = layout.rows
    has_total = is_total(last.cells[0])
    if has_total and not last.cells[j]:
        counts = [grid.whole(row, j) for row in others]
        return [*counts, sum(counts)]
    empty_is_zero = has_total and options.totals is None
    return [0 if empty_is_zero and not row.cells[j] else grid.whole(row, j) for row in layout.rows]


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
    """Refuse a table with fewer than two rows or two columns, or with a label twice."""
    for side, labels in ("row", table.rows), ("column", table.columns):
        if len(labels) < SHORTEST_SIDE:
            problem = f"it has {counted(len(labels), side)} of counts, and a table needs two."
            raise layout.grid.error(f"{problem} For one list of counts, use 'exactmdl counts'.")
        repeated = [joined(label) for label, n in Counter(labels).items() if n > 1]
        if repeated and any(map(joined, labels)):
            choices = [Choice("add them up", by=name) for name in layout.references(layout.labels)]
            problem = (
                f"several {side}s are labelled {listing(map(brief, repeated), LISTED_LABELS)}."
            )
            raise layout.grid.ambiguity(problem, choices)


def layout_facts(layout: Layout, options: LayoutOptions) -> list[Fact]:
    """Return the facts that say where the labels were found."""
    rows = [column.name for column in layout.labels]
    columns = [column.name for column in layout.across]
    values = [column.name for column in layout.values]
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
    total_is_lone_line = layout.total and layout.across and shares_no_label(layout, layout.total)
    if not total_is_lone_line:
        layout = layout.with_total()  # It belongs to the margins of the table.
    layout = layout.with_decimal_mark(layout.values, counts=True)
    if layout.across:
        if options.by is not None:
            layout = layout._replace(labels=[pooling_column(layout, options.by)])
        table, unlabelled = from_lines(layout, options)
    else:
        table = from_rows(layout, options)
        unlabelled = 0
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
