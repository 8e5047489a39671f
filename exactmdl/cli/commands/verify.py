"""exactmdl verify: judge a Python function, a program or a file of results."""

import sys
from contextlib import redirect_stdout
from typing import Any

import click

from exactmdl.cli.commands.verify_options import DOMAIN_OPTIONS, domain, load, read_quantity
from exactmdl.cli.options import reporting
from exactmdl.cli.output.report import Fact, Report
from exactmdl.cli.output.verify_report import report
from exactmdl.cli.reading.files import Input
from exactmdl.cli.reading.grid import FILE_OPTIONS, GRID_OPTIONS
from exactmdl.cli.reading.verify_results import read_results_file
from exactmdl.exact import InvalidInput
from exactmdl.verify import Printed, check, check_program, check_results


@click.command("verify")
@click.argument("name", metavar="QUANTITY")
@click.argument("function", metavar="[MODULE:FUNCTION]", required=False)
@click.option("--program", metavar="COMMAND", help="A program that answers a line for each line.")
@click.option("--results", type=Input(), help="Vectors, or a table of inputs, with a 'result'.")
@click.option("--max-ulps", metavar="X", default="4", show_default=True, help="The error allowed.")
@click.option("--rel-tol", metavar="X", default="0", help="Also allow this relative error.")
@click.option("--abs-tol", metavar="X", default="0", help="Also allow this absolute error.")
@click.option(
    "--format",
    type=click.Choice(["binary64", "binary32"]),
    default="binary64",
    show_default=True,
    help="The floats whose ulps are meant.",
)
@DOMAIN_OPTIONS
@click.option(
    "--timeout",
    metavar="SECONDS",
    default="2",
    show_default=True,
    help="For each answer. The first gets more.",
)
@GRID_OPTIONS
@FILE_OPTIONS
@reporting(plot="the error against the size of the input")
def command(
    name: str,
    function: str | None,
    program: str | None,
    results: str | None,
    timeout: str,
    **options: Any,
) -> Report:
    """Judge an implementation: correct, convention, inaccurate or wrong, and why.

    The exit status is 0 if it is correct, and 1 if not. --unit nats declares that convention.
    'exactmdl vectors --list' shows the quantities.

    \b
    exactmdl verify universal_length mypackage.codes:log_star
    exactmdl verify nml --program ./nml --unit nats
    exactmdl verify laplace --results results.csv

    A program reads one input on each line and prints one answer, flushed, with 17 digits or as a
    hexadecimal float. Tabs separate arguments, spaces the entries of a list, and semicolons the
    rows of a table. 'exactmdl vectors QUANTITY --format lines' shows the inputs.
    """
    if [function, program, results].count(None) != 2:
        raise InvalidInput("Give one of MODULE:FUNCTION, --program and --results.")
    quantity = read_quantity(name)
    layout = {
        key: options.pop(key)
        for key in ("delimiter", "decimal", "skip", "header", "encoding", "sheet")
    }
    tolerance = {key: options.pop(key) for key in ("max_ulps", "rel_tol", "abs_tol", "format")}
    printed, settings = Printed(tolerance["format"]), domain(quantity, **options) | tolerance
    if function is not None:
        with redirect_stdout(sys.stderr):  # What the function prints is no part of the report.
            outcome = check(load(function), quantity, timeout=timeout, **settings)
        return report(outcome, [Fact("function", "Function", function)], [], printed=False)
    if program is not None:
        outcome = check_program(program, quantity, timeout=timeout, **settings)
        return report(outcome, [Fact("program", "Program", program)], [], printed=True)
    if any(options[key] not in (None, ()) for key in ("regions", "max_size", "symbols", "where")):
        raise InvalidInput("Every row of --results is checked. Narrow the vectors instead.")
    found = read_results_file(str(results), quantity, printed, **layout)
    conventions = settings["conventions"] + found.conventions
    with found.locating_errors():
        outcome = check_results(
            found.rows, quantity, seed=options["seed"], conventions=conventions, **tolerance
        )
    return report(outcome, found.facts, [printed.advice()], printed=True)
