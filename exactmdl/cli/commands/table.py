"""`exactmdl table`: the test of independence in a contingency table."""

from typing import Any

import click

from exactmdl import codes
from exactmdl.cli.options import reporting
from exactmdl.cli.output.approximations import STIRLING_OPTIONS, approximations_table, wanted_order
from exactmdl.cli.output.decision import decision
from exactmdl.cli.output.report import Fact, Facts, Matrix, Report, Section
from exactmdl.cli.reading.contingency import TOTALS, Told, read_counts_table
from exactmdl.cli.reading.files import Input
from exactmdl.cli.reading.grid import FILE_OPTIONS, GRID_OPTIONS, read_grid


@click.command("table")
@click.argument("file", type=Input())
@click.option(
    "--rows",
    metavar="NAMES",
    multiple=True,
    help="The column whose labels name the table's rows, or several as a,b.",
)
@click.option(
    "--columns",
    metavar="NAMES",
    multiple=True,
    help="Likewise for its columns. Each line is then one observation.",
)
@click.option(
    "--count", "counts", metavar="NAME", help="The column that says how often a line was observed."
)
@click.option(
    "--missing",
    type=click.Choice(["drop", "keep"]),
    help="What to do with a line whose label is empty or NA.",
)
@click.option("--by", metavar="NAME", help="Add up the rows with the same label in this column.")
@STIRLING_OPTIONS
@GRID_OPTIONS
@FILE_OPTIONS
@click.option(
    "--row-labels/--no-row-labels", default=None, help="Whether the first column holds labels."
)
@click.option("--totals", type=click.Choice(list(TOTALS)), help="Which totals the table has.")
@reporting()
def command(file: str, stirling: bool, stirling_order: int | None, **options: Any) -> Report:
    """Test whether the rows and columns of a table of counts are independent.

    FILE is a CSV file or a workbook; - is standard input. It holds the table, or one observation
    or one count a line. Its shape tells which, and the options settle it where that is in doubt.
    """
    told = Told(*(options.pop(name) for name in Told._fields))
    table, reading = read_counts_table(read_grid(file, **options), told)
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
