"""exactmdl verify: judge a Python function, a program or a file of results."""

import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext, redirect_stdout
from typing import TypeAlias, TypedDict, Unpack

import click
from click.core import ParameterSource

from exactmdl import verify
from exactmdl.cli.commands.verify_options import (
    ARGUMENT_OPTION,
    DOMAIN_OPTIONS,
    DomainOptions,
    domain,
    load,
    read_quantity,
)
from exactmdl.cli.options import Whole, reporting, together
from exactmdl.cli.output.files import check_output
from exactmdl.cli.output.progress import announce
from exactmdl.cli.output.report import CommandReport, Fact
from exactmdl.cli.output.verify_report import comparison_report, report
from exactmdl.cli.reading.files import InputPath, read_file
from exactmdl.cli.reading.layout_options import FILE_OPTIONS, LayoutOptions
from exactmdl.cli.reading.verify_results import ResultsFile, read_results_file
from exactmdl.exact import InvalidInput, brief
from exactmdl.verify.files.baselines import MAX_BYTES

# A function, the command line of a program, or rows of inputs with their results.
JudgedSubject: TypeAlias = Callable[..., object] | str | Sequence[Sequence[object]]

LAYOUT = "delimiter", "decimal", "skip", "header"
TOLERANCE = "max_ulps", "rel_tol", "abs_tol", "format", "accept"
NARROWING = "regions", "max_size", "everyday", "symbols", "where"
DOMAIN = "conventions", "seed", *NARROWING
# An option that would have no effect is refused.
NEEDS = {
    "results": (*LAYOUT, "encoding", "sheet"),
    "sweep": ("vectorized", "rows", "parameters"),
    "baseline": ("slack",),
    "save_baseline": ("overwrite", "max_bytes"),
}
EXCLUDES = {
    "results": (
        (*NARROWING, "sweep"),
        "Every row of the file is checked. Narrow the vectors instead.",
    ),
    "sweep": (
        ("seed", "regions", "everyday", "save_baseline"),
        "A sweep tries every input, and keeps few.",
    ),
    "baseline": (
        (*TOLERANCE, *DOMAIN, "sweep", "save_baseline", "plot"),
        "The file holds its own inputs, conventions and errors.",
    ),
}

TOLERANCE_OPTIONS = together(
    click.option(
        "--max-ulps", metavar="X", default="4", show_default=True, help="The error allowed."
    ),
    click.option("--rel-tol", metavar="X", default="0", help="Also allow this relative error."),
    click.option("--abs-tol", metavar="X", default="0", help="Also allow this absolute error."),
    click.option(
        "--accept",
        type=click.Choice(["rounding"]),
        help="Also allow what a straightforward evaluation in floats can lose.",
    ),
    click.option(
        "--format",
        type=click.Choice(["binary64", "binary32"]),
        default="binary64",
        show_default=True,
        help="The floats whose ulps are meant.",
    ),
)
SWEEP_OPTIONS = together(
    click.option("--sweep", is_flag=True, help="Try every input up to --max-size."),
    click.option("--vectorized", is_flag=True, help="Pass int64 arrays, with one input a row."),
    click.option("--rows", type=Whole(1), default=2, help="The rows of a sweep's tables (2)."),
    click.option(
        "--set",
        "parameters",
        metavar="NAME=VALUE",
        multiple=True,
        help="An argument that a sweep holds fixed, such as alpha=0.5.",
    ),
)
BASELINE_OPTIONS = together(
    click.option(
        "--save-baseline", metavar="FILE", help="Store the errors found, and exit with 0."
    ),
    click.option(
        "--max-bytes", type=Whole(), default=MAX_BYTES, help=f"The baseline's size ({MAX_BYTES})."
    ),
    click.option("--overwrite", is_flag=True, help="Replace an earlier baseline."),
    click.option(
        "--baseline", type=InputPath(), help="Fail only if less accurate than this file says."
    ),
    click.option("--slack", metavar="X", default="1", help="Multiplies what --baseline allows."),
)


class VerifyOptions(DomainOptions):
    """The values of the command's options, as click passes them."""

    program: str | None
    results: str | None
    arguments: tuple[str, ...]
    timeout: str
    # Of the tolerance:
    max_ulps: str
    rel_tol: str
    abs_tol: str
    accept: str | None
    format: str
    # Of a sweep:
    sweep: bool
    vectorized: bool
    rows: int
    parameters: tuple[str, ...]
    # Of a baseline:
    save_baseline: str | None
    max_bytes: int
    overwrite: bool
    baseline: str | None
    slack: str
    # Of a file of results:
    delimiter: str | None
    decimal: str | None
    skip: int | None
    header: bool | None
    encoding: str | None
    sheet: str | None


class ToleranceSettings(TypedDict):
    """The library's keyword arguments that say which errors pass."""

    max_ulps: str
    rel_tol: str
    abs_tol: str
    accept: str | None
    format: str


def check_combination() -> None:
    """Refuse options that exclude each other, or that lack the one they need."""
    context = click.get_current_context()
    given = {
        option.name: option.opts[0]
        for option in context.command.params
        if context.get_parameter_source(str(option.name)) is ParameterSource.COMMANDLINE
    }
    if len(given.keys() & {"function", "program", "results"}) != 1:
        raise InvalidInput("Give one of MODULE:FUNCTION, --program and --results.")
    for name, (others, reason) in EXCLUDES.items():
        for other in others:
            if name in given and other in given:
                raise InvalidInput(f"{given[other]} does not go with {given[name]}. {reason}")
    for name, others in NEEDS.items():
        for other in others:
            if other in given and name not in given:
                raise InvalidInput(f"{given[other]} needs --{name.replace('_', '-')}.")


def tolerance(options: VerifyOptions) -> ToleranceSettings:
    return ToleranceSettings(
        max_ulps=options["max_ulps"],
        rel_tol=options["rel_tol"],
        abs_tol=options["abs_tol"],
        accept=options["accept"],
        format=options["format"],
    )


def sweep(
    subject: Callable[..., object] | str, quantity: verify.Quantity, options: VerifyOptions
) -> verify.Report:
    """Judge a function or a program on every input up to a size."""
    parameters = options["parameters"]
    if bare := [text for text in parameters if "=" not in text]:
        raise InvalidInput(f"--set {brief(bare[0])} must be NAME=VALUE, such as alpha=0.5.")
    without_symbols = options.copy()
    without_symbols["symbols"] = None  # A sweep makes counts of that length, and need not filter.
    settings = domain(quantity, without_symbols)
    return verify.sweep(
        subject,
        quantity,
        conventions=settings["conventions"],
        max_size=settings["max_size"],
        where=settings["where"],
        symbols=options["symbols"],
        vectorized=options["vectorized"],
        rows=options["rows"],
        parameters=dict(text.split("=", 1) for text in parameters),
        timeout=options["timeout"],
        progress=lambda done, total: announce(f"Sweeping, {done:,} of {total:,}"),
        **tolerance(options),
    )


def judge(
    subject: JudgedSubject, quantity: verify.Quantity, options: VerifyOptions
) -> verify.Report:
    """Run the sweep or the check that suits the subject."""
    if options["sweep"] and (callable(subject) or isinstance(subject, str)):
        return sweep(subject, quantity, options)
    settings = domain(quantity, options)
    allowed = tolerance(options)
    timeout = options["timeout"]
    if callable(subject):
        return verify.check(subject, quantity, timeout=timeout, **settings, **allowed)
    if isinstance(subject, str):
        return verify.check_program(subject, quantity, timeout=timeout, **settings, **allowed)
    return verify.check_results(
        subject, quantity, seed=options["seed"], conventions=settings["conventions"], **allowed
    )


def load_function(target: str) -> Callable[..., object]:
    function: object = load(target)
    if not callable(function):
        raise InvalidInput(f"{target} is {brief(function)}, which cannot be called.")
    return function


def load_results(
    path: str, quantity: verify.Quantity, printed: verify.Printed, options: VerifyOptions
) -> ResultsFile:
    source = read_file(path, options["encoding"], options["sheet"])
    layout_options = LayoutOptions(
        delimiter=options["delimiter"],
        decimal=options["decimal"],
        skip=options["skip"],
        header=options["header"],
    )
    return read_results_file(source, quantity, printed, layout_options)


@click.command("verify")
@click.argument("name", metavar="QUANTITY")
@click.argument("function", metavar="[MODULE:FUNCTION]", required=False)
@click.option("--program", metavar="COMMAND", help="A program that answers a line for each line.")
@click.option("--results", type=InputPath(), help="Vectors, or a table of inputs, with a 'result'.")
@ARGUMENT_OPTION
@TOLERANCE_OPTIONS
@DOMAIN_OPTIONS
@click.option(
    "--timeout",
    metavar="SECONDS",
    default="2",
    show_default=True,
    help="For each answer. The first gets more.",
)
@SWEEP_OPTIONS
@BASELINE_OPTIONS
@FILE_OPTIONS
@reporting(plot="the error against the size of the input")
def command(name: str, function: str | None, **options: Unpack[VerifyOptions]) -> CommandReport:
    """Judge an implementation: correct, convention, inaccurate or wrong, and why.

    The exit status is 0 if it is correct, and 1 if not. --unit nats declares that convention.
    'exactmdl vectors --list' shows the quantities. With --argument, QUANTITY is the MODULE:NAME of
    a reference of your own.

    \b
    exactmdl verify universal_length mypackage.codes:log_star
    exactmdl verify nml --program ./nml --unit nats --accept rounding
    exactmdl verify laplace --results results.csv --save-baseline errors.json
    exactmdl verify laplace --results results.csv --baseline errors.json
    exactmdl verify kt mypackage.codes:kt --sweep --max-size 1000
    exactmdl verify mine.py:exact mine.py:fast --argument 'n=Integer(1, 1e9)'

    A program reads one input on each line and prints one answer, flushed, with 17 digits or as a
    hexadecimal float. Tabs separate arguments, spaces the entries of a list, and semicolons the
    rows of a table. 'exactmdl vectors QUANTITY --format lines' shows the inputs.
    """
    check_combination()
    quantity = read_quantity(name, options["arguments"], options["where"])
    baseline_path = options["baseline"]
    save_path = options["save_baseline"]
    baseline = None if baseline_path is None else verify.Baseline(baseline_path, quantity)
    printed = verify.Printed(baseline.format if baseline else options["format"])
    subject: JudgedSubject
    file = None
    if function is not None:
        subject = load_function(function)
        source = [Fact("function", "Function", function)]
    elif options["program"] is not None:
        subject = options["program"]
        source = [Fact("program", "Program", subject)]
    else:
        assert options["results"] is not None  # `check_combination` has seen to that.
        file = load_results(options["results"], quantity, printed, options)
        subject = file.rows
        source = file.facts
        options["conventions"] += file.conventions
    if save_path is not None:
        check_output(save_path)
    locating_errors = file.locating_errors() if file else nullcontext()
    # What a function prints is no part of the report.
    with redirect_stdout(sys.stderr), locating_errors:
        if baseline:
            found = baseline.compare(subject, slack=options["slack"], timeout=options["timeout"])
            source = [*source, Fact("baseline", "Baseline", baseline_path)]
            return comparison_report(baseline, found, source)
        outcome = judge(subject, quantity, options)
    if save_path is not None:
        verify.save_baseline(
            outcome, save_path, overwrite=options["overwrite"], max_bytes=options["max_bytes"]
        )
        source = [*source, Fact("baseline", "Baseline saved", save_path)]
    shown = report(outcome, source, printed.advice(), as_input=function is None)
    return shown._replace(failed=shown.failed and save_path is None)
