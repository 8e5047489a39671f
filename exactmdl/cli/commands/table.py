"""`exactmdl table`: the test of independence in a contingency table."""

import click

from exactmdl import codes
from exactmdl.cli.options import reporting
from exactmdl.cli.output.approximations import STIRLING_OPTIONS, approximations_table, wanted_order
from exactmdl.cli.output.decision import decision
from exactmdl.cli.output.report import Fact, Facts, Matrix, Report, Section
from exactmdl.cli.reading.contingency import TOTALS, read_counts_table
from exactmdl.cli.reading.files import Input
from exactmdl.cli.reading.grid import GRID_OPTIONS, read_grid


@click.command("table")
@click.argument("file", type=Input())
@click.option("--by", metavar="NAME", help="Add up the rows with the same label in this column.")
@STIRLING_OPTIONS
@GRID_OPTIONS
@click.option(
    "--row-labels/--no-row-labels", default=None, help="Whether the first column holds labels."
)
@click.option("--totals", type=click.Choice(list(TOTALS)), help="Which totals the table has.")
@reporting()
def command(
    file: str,
    by: str | None,
    stirling: bool,
    stirling_order: int | None,
    delimiter: str | None,
    decimal: str | None,
    skip: int | None,
    header: bool | None,
    row_labels: bool | None,
    totals: str | None,
) -> Report:
    """Test whether the rows and columns of a table of counts are independent.

    FILE is a CSV or similar file, with or without labels and totals; - is standard input. The
    layout is found from the file, and the options settle it where the file is ambiguous.
    """
    grid = read_grid(file, delimiter, decimal, skip)
    table, reading = read_counts_table(grid, header, row_labels, totals, by)
    rows = [label or f"row {i + 1}" for i, label in enumerate(table.rows)]
    columns = [label or f"column {j + 1}" for j, label in enumerate(table.columns)]
    test = codes.independence_test(table.cells)
    facts, conclusion = decision(test, "Independence", "independent", "free")
    results = [
        Fact("observations", "Observations", sum(map(sum, table.cells))),
        *facts,
        Fact("g_statistic", "G²", codes.g_statistic(table.cells)),
    ]
    sections: list[Section] = [
        Facts("input", reading),
        Matrix("table", rows, columns, table.cells),
        Facts("test", results),
    ]
    if (order := wanted_order(stirling, stirling_order)) is not None:
        sections.append(approximations_table(codes.table_approximations(table.cells, order)))
    title = f"Independence in a {len(rows)} × {len(columns)} table"
    return Report(title, sections, conclusion)
