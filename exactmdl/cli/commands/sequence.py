"""`exactmdl sequence`: the Markov order of a sequence."""

from collections.abc import Hashable, Sequence

import click

from exactmdl.cli.options import Whole, reporting
from exactmdl.cli.output.report import CommandReport, Fact, Facts, Section
from exactmdl.cli.output.selection import complexities, lengths_chart, models_table, winner
from exactmdl.cli.reading.files import ENCODING, InputPath, file_name
from exactmdl.cli.reading.symbols import (
    BASE_FORMATS,
    FORMATS,
    SymbolSequence,
    alphabet_facts,
    named_symbols,
    read_symbols,
    unknown_residues,
    without,
)
from exactmdl.complexity import markov_complexity
from exactmdl.exact import InvalidInput, brief, limits

BYTE_VALUES = 256
# Over four bases this order has 4^8 = 65,536 contexts, which few sequences are long enough to fill.
DEFAULT_MAX_ORDER = 8


def find_alphabet(
    symbols: SymbolSequence, given: str | None, line_breaks: bool
) -> tuple[Sequence[Hashable], str]:
    """The alphabet, and where it came from."""
    if given is not None:
        alphabet: list[Hashable] = [*named_symbols(given, symbols.format)]
        if line_breaks and symbols.format == "text" and "\n" not in given:
            alphabet.append("\n")
        return alphabet, "as given"
    if isinstance(symbols.sequence, bytes):
        return range(BYTE_VALUES), "every byte"
    seen = sorted(set(symbols.sequence))
    if len(seen) == 1:
        raise InvalidInput(
            f"Only the symbol {brief(seen[0])} occurs, and the code length depends on which "
            "others could have. Name them all with --alphabet."
        )
    odd = "".join(unknown_residues(set(seen))) if symbols.format in BASE_FORMATS else ""
    if odd:
        raise InvalidInput(
            f"The sequence holds unknown bases, gaps or stops ({odd}), and they change every code"
            f" length. Pass --ignore='{odd}' to leave them out, or --alphabet='{''.join(seen)}' to"
            " code them as symbols."
        )
    return seen, "those that occur"


@click.command("sequence")
@click.argument("file", type=InputPath())
@click.option(
    "--max-order",
    type=Whole(0, limits.MARKOV_ORDER),
    default=DEFAULT_MAX_ORDER,
    show_default=True,
    help="The highest order.",
)
@click.option("--alphabet", help="All symbols, as ACGT or sun,rain. By default, those that occur.")
@click.option(
    "--format", type=click.Choice(FORMATS), help="What a symbol is. By default the file tells."
)
@click.option("--record", metavar="ID", help="One record or read, by its identifier or number.")
@click.option("--ignore", metavar="SYMBOLS", help="Leave these symbols out, such as N.")
@click.option("--skip", type=Whole(), default=0, help="The number of lines above the sequence.")
@click.option("--line-breaks", is_flag=True, help="Make the line breaks of a text symbols too.")
@ENCODING
@reporting(plot="the code length of each order")
def command(
    file: str,
    max_order: int,
    alphabet: str | None,
    format: str | None,
    record: str | None,
    ignore: str | None,
    skip: int,
    line_breaks: bool,
    encoding: str | None,
) -> CommandReport:
    """Choose the order of a Markov chain by stochastic complexity.

    FILE holds the sequence; - is standard input. Each order uses Laplace's rule in every context.
    """
    symbols = read_symbols(file, format, line_breaks, record, skip, encoding)
    if ignore:
        symbols = without(symbols, ignore)
    if not symbols.sequence:
        raise InvalidInput(f"{file_name(file)} holds no symbols.")
    letters, source = find_alphabet(symbols, alphabet, line_breaks)
    complexity = markov_complexity(symbols.sequence, letters, max_order)
    names = {key: "uniform" if key is None else f"order {key}" for key in complexity.parameters}
    length = Fact("length", "Length", len(symbols.sequence))
    sections: list[Section] = [
        Facts("input", [*symbols.facts, *alphabet_facts(letters, source), length]),
        models_table(complexity, names),
        complexities(complexity, names),
    ]
    return CommandReport(
        "Markov order of a sequence",
        sections,
        winner(complexity, names, "--max-order"),
        lambda unit: [lengths_chart(complexity, names, unit)],
    )
