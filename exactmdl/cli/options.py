"""The options that commands share, and the path from a command's report to the screen."""

import functools
import os
import re
import shutil
import sys
from collections.abc import Callable
from typing import Any

import click

from exactmdl.cli.output.files import check_output
from exactmdl.cli.output.plots import check_plot, draw
from exactmdl.cli.output.progress import progress
from exactmdl.cli.output.render import Style, as_json, as_text
from exactmdl.cli.output.report import CommandReport
from exactmdl.exact import brief, limits, read_integer

Decorator = Callable[[Callable[..., Any]], Callable[..., object]]

DEFAULT_DIGITS = 20  # A few more than the 17 that tell any two doubles apart.


class Whole(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """A whole number, read exactly: `1e6` is fine and `2.7` is not."""

    name = "n"

    def __init__(self, minimum: int = 0, limit: limits.Limit | None = None) -> None:
        self.minimum = minimum
        self.limit = limit

    def convert(self, value: str | int, param: click.Parameter | None, ctx: object) -> int:
        name = max(param.opts, key=len) if param else "number"
        n = read_integer(value, name, minimum=self.minimum)
        if self.limit:
            self.limit.check(n, f"{name} is {brief(n)}.")
        return n


class NumberCommand(click.Command):
    """A command whose arguments are numbers, so that -3 is a number and not an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # With a space before it, click sees no option; reading a number drops the space again.
        return super().parse_args(ctx, [f" {a}" if re.match(r"-[\d.]", a) else a for a in args])


def together(*decorators: Decorator) -> Decorator:
    """Several options as one, which --help lists in this order."""

    def decorate(function: Callable[..., object]) -> Callable[..., object]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def show(report: CommandReport, style: Style, json: bool = False) -> None:
    """Print a report, all at once: an Undecided digit must not leave half of one behind."""
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    with progress("Rounding"):
        text = as_json(report, style) if json else as_text(report, style, room)
    click.echo(text, color=False if os.environ.get("NO_COLOR") else None)


DIGITS = click.option(
    "--digits",
    type=Whole(1, limits.DIGITS),
    default=DEFAULT_DIGITS,
    show_default=True,
    help="Significant digits, correctly rounded.",
)
UNIT = click.option(
    "--unit",
    type=click.Choice(["bits", "nats"], case_sensitive=False),
    default="bits",
    show_default=True,
    help="The unit of code lengths.",
)
JSON = click.option("--json", is_flag=True, help="Print JSON, with numbers as strings.")


def reporting(plot: str | None = None) -> Decorator:
    """Make a function that returns a report print it, under --digits, --unit and --json.

    `plot` says what --plot draws; without it there is no such option.
    """

    def decorate(function: Callable[..., CommandReport]) -> Callable[..., None]:
        @functools.wraps(function)
        def callback(
            *, digits: int, unit: str, json: bool, plot: str | None = None, **arguments: object
        ) -> None:
            if plot is not None:
                check_plot(plot)
                check_output(plot)
            with progress("Computing"):
                report = function(**arguments)
                if plot is not None and report.charts:
                    draw(report.charts(unit), plot)
            show(report, Style(digits, unit), json)
            if report.failed:
                raise click.exceptions.Exit(1)

        return callback

    if not plot:
        return together(DIGITS, UNIT, JSON, decorate)
    drawing = click.option("--plot", metavar="FILE", help=f"Draw {plot} in a PNG, SVG or PDF file.")
    return together(DIGITS, UNIT, JSON, drawing, decorate)
