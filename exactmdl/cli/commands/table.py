"""`exactmdl table`: the test of independence in a contingency table."""

from functools import partial
from typing import Any

import click

from exactmdl import codes
from exactmdl.cli.options import reporting
from exactmdl.cli.output.approximations import STIRLING_OPTIONS, approximations_table, wanted_order
from exactmdl.cli.output.decision import decision
from exactmdl.cli.output.report import CommandReport, Fact, Facts, LabelledMatrix, Section
from exactmdl.cli.reading.contingency import read_counts_table
from exactmdl.cli.reading.files import InputPath, read_file
from exactmdl.cli.reading.layout_options import (
    FILE_OPTIONS,
    ROW_LABELS,
    LayoutOptions,
    read_or_advise,
)
from exactmdl.cli.reading.tally import LabelledCounts, joined
from exactmdl.cli.reading.totals import TOTALS
from exactmdl.exact import Real


def within_strata(table: LabelledCounts) -> Real | None:
    """G² of the last column of labels and the columns of counts, given the other labels."""
    strata = table.strata()
    return codes.conditional_g_statistic(strata) if 1 < len(strata) < len(table.rows) else None


def information(cells: list[list[int]]) -> Facts:
    """What the row tells of the column: for each observation, and in codes for them all."""
    margin = [sum(column) for column in zip(*cells, strict=True)]
    if not any(margin):
        return Facts("information", [])
    return Facts(
        "information",
        [
            Fact("entropy", "Entropy of the column", codes.entropy(margin)),
            Fact("conditional_entropy", "  given the row", codes.conditional_entropy(cells)),
            Fact("mutual_information", "Mutual information", codes.mutual_information(cells)),
            Fact("nml", "NML length of the columns", codes.nml(margin)),
            Fact("fnml", "  given the rows, fNML", codes.fnml(cells)),
            Fact("qnml", "  given the rows, qNML", codes.qnml(cells)),
        ],
    )


@click.command("table")
@click.argument("file", type=InputPath())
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
    "--count",
    "count_column",
    metavar="NAME",
    help="The column that says how often a line was observed.",
)
@click.option(
    "--missing",
    type=click.Choice(["drop", "keep"]),
    help="What to do with a line whose label is empty or NA.",
)
@click.option(
    "--spellings",
    type=click.Choice(["merge", "keep"]),
    help="Whether labels such as Yes and yes are one category.",
)
@click.option("--by", metavar="NAME", help="Add up the rows with the same label in this column.")
@STIRLING_OPTIONS
@FILE_OPTIONS
@ROW_LABELS
@click.option("--totals", type=click.Choice(list(TOTALS)), help="Which totals the table has.")
@reporting()
def command(file: str, stirling: bool, stirling_order: int | None, **options: Any) -> CommandReport:
    """Test whether the rows and columns of a table of counts are independent.

    FILE is a CSV file or a workbook; - is standard input. It holds the table, or one observation
    or one count a line. Its shape tells which, and the options settle it where that is in doubt.
    """
    source = read_file(file, options.pop("encoding"), options.pop("sheet"))
    table, input_facts = read_or_advise(
        partial(read_counts_table, source), LayoutOptions(**options)
    )
    rows = [joined(label) or f"row {i + 1}" for i, label in enumerate(table.rows)]
    columns = [joined(label) or f"column {j + 1}" for j, label in enumerate(table.columns)]
    test = codes.independence_test(table.cells)
    facts, conclusion = decision(test, "Independence", "independent", "free")
    results = [
        Fact("observations", "Observations", sum(map(sum, table.cells))),
        *facts,
        Fact("g_statistic", "G²", codes.g_statistic(table.cells)),
        Fact("conditional_g_statistic", "G² within strata", within_strata(table)),
    ]
    sections: list[Section] = [
        Facts("input", input_facts),
        LabelledMatrix("table", rows, columns, table.cells),
        Facts("test", results),
        information(table.cells),
    ]
    if (order := wanted_order(stirling, stirling_order)) is not None:
        sections.append(approximations_table(codes.table_approximations(table.cells, order)))
    title = f"Independence in a {len(rows)} × {len(columns)} table"
    return CommandReport(title, sections, conclusion)
