"""`exactmdl integer`: the universal codes of one number."""

import re
from fractions import Fraction

import click

from exactmdl import codes
from exactmdl.cli.options import NumberCommand, Whole, reporting
from exactmdl.cli.output.report import CommandReport, Fact, Facts
from exactmdl.cli.output.text import clipped
from exactmdl.exact import CodeLength, InvalidInput, limits, read_number


def decimal_report(
    number: str, value: Fraction, decimals: int | None, signed: bool
) -> CommandReport:
    """Code a number, as it was written, under the universal density q*."""
    length = codes.decimal_length(number, decimals, signed=signed)
    facts = [
        Fact("number", None, number),
        Fact("density", "Universal density q*", codes.universal_density(value, signed=signed)),
        Fact("length", "Code length", length),
    ]
    return CommandReport(f"The decimal number {clipped(number)}", [Facts("decimal", facts)])


@click.command("integer", cls=NumberCommand)
@click.argument("number")
@click.option("--constant", metavar="C", help="Use this constant in L*, such as 2.865064.")
@click.option(
    "--decimals",
    type=Whole(0, limits.TYPED_DIGITS),
    help="Code a decimal number with this many decimals.",
)
@click.option("--signed", is_flag=True, help="Code a decimal number, with one bit for its sign.")
@reporting()
def command(number: str, constant: str | None, decimals: int | None, signed: bool) -> CommandReport:
    """Code lengths of a positive integer: Rissanen's log* and L*, and Elias's three codes.

    A NUMBER written with decimals, such as 275.233, is coded under the universal density q*.
    """
    value = read_number(number, "NUMBER")
    number = number.strip()
    written_as_decimal = value.denominator > 1 or re.fullmatch(r"[^eE]*\.\d+", number)
    if value < 0 and not signed:
        raise InvalidInput(
            f"{clipped(number)} is negative. Pass --signed to code it with its sign."
        )
    if signed or decimals is not None or written_as_decimal:
        if constant is not None:
            raise InvalidInput("--constant is for positive integers, not for decimal numbers.")
        return decimal_report(number, value, decimals, signed)
    if not value:
        raise InvalidInput("These codes start at 1. Code n + 1, or pass --decimals 0 to use q*.")
    n = value.numerator
    c = codes.log_star_constant() if constant is None else constant.strip()
    rissanen = [
        Fact("log_star", "log* n", CodeLength(bits=codes.log_star(n))),
        Fact("constant", "Constant c", c),
        Fact("length", "L*(n) = log* n + log c", codes.universal_length(n, constant)),
    ]
    elias = [
        Fact("gamma", "Elias gamma", codes.elias_gamma(n)),
        Fact("delta", "Elias delta", codes.elias_delta(n)),
        Fact("omega", "Elias omega", codes.elias_omega(n)),
    ]
    sections = [Facts("universal", rissanen), Facts("elias", elias)]
    return CommandReport(f"The integer {clipped(number)}", sections)
