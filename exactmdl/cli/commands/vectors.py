"""exactmdl vectors: reference values for testing an implementation in any language."""

import sys
from contextlib import redirect_stdout
from typing import Unpack

import click

from exactmdl.cli.commands.verify_options import (
    ARGUMENT_OPTION,
    DOMAIN_OPTIONS,
    DomainOptions,
    domain,
    read_quantity,
)
from exactmdl.cli.options import UNIT, Whole, show
from exactmdl.cli.output.files import check_output, write_file
from exactmdl.cli.output.progress import progress
from exactmdl.cli.output.render import Style
from exactmdl.cli.output.report import CommandReport, ReportTable
from exactmdl.exact import InvalidInput, limits
from exactmdl.verify import Quantity, all_quantities, type_name, vectors

VECTOR_DIGITS = 40  # More than the 36 that tell any two floats of quadruple precision apart.


def catalogue() -> CommandReport:
    rows = [[quantity.signature, quantity.summary] for quantity in all_quantities()]
    return CommandReport(
        "Quantities", [ReportTable("quantities", {"call": "Call", "gives": "Gives"}, rows)]
    )


def description(quantity: Quantity) -> CommandReport:
    tables = {
        ("Argument", "Type"): [[name, type_name(t)] for name, t in quantity.arguments.items()],
        ("Region", "Targets"): [[region.name, region.targets] for region in quantity.all_regions],
        ("Convention", "Meaning"): [[v.name, v.meaning] for v in quantity.conventions],
        ("Mistake", "Meaning"): [[v.name, v.meaning] for v in quantity.mistakes],
    }
    sections = [
        ReportTable(f"{first.lower()}s", {"name": first, second.lower(): second}, rows)
        for (first, second), rows in tables.items()
        if rows
    ]
    return CommandReport(f"{quantity.signature}: {quantity.summary}", sections)


@click.command("vectors")
@click.argument("name", metavar="QUANTITY", required=False)
@click.option("--list", "listing", is_flag=True, help="List the quantities, or describe this one.")
@click.option(
    "--format",
    type=click.Choice(["json", "csv", "lines"], case_sensitive=False),
    help="json, csv (the default for a .csv file), or only the lines that a program would read.",
)
@click.option("--json", is_flag=True, help="Print JSON, which vectors are by default.")
@click.option("-o", "--output", metavar="FILE", default="-", help="Write to this file.")
@click.option(
    "--digits",
    type=Whole(1, limits.DIGITS),
    default=VECTOR_DIGITS,
    show_default=True,
    help="Significant digits, correctly rounded.",
)
@UNIT
@ARGUMENT_OPTION
@DOMAIN_OPTIONS
def command(
    name: str | None,
    listing: bool,
    format: str | None,
    json: bool,
    output: str,
    digits: int,
    unit: str,
    arguments: tuple[str, ...],
    **narrowing: Unpack[DomainOptions],
) -> None:
    """Write a quantity's inputs with their exact values. The same seed gives the same bytes.

    \b
    exactmdl vectors --list
    exactmdl vectors nml -o nml.json
    exactmdl vectors laplace --format csv --symbols 2 --unit nats
    """
    quantity = read_quantity(name, arguments, narrowing["where"]) if name else None
    if listing:
        show(description(quantity) if quantity else catalogue(), Style(digits, unit), json)
        return
    if quantity is None:
        raise InvalidInput("Name a quantity. 'exactmdl vectors --list' shows them.")
    if json and format not in (None, "json"):
        raise InvalidInput(f"--json and --format {format} exclude each other.")
    options = domain(quantity, narrowing)
    if output != "-":
        check_output(output)
    if format is None:
        format = "csv" if output.lower().endswith(".csv") and not json else "json"
    with progress("Computing"), redirect_stdout(sys.stderr):  # A reference may print.
        text = vectors(quantity, format, digits=digits, **options)
    write_file(output, text.encode())
