"""`exactmdl sequence`: the Markov order of a sequence."""

from collections.abc import Hashable, Sequence

import click

from exactmdl.cli.files import Input, file_name
from exactmdl.cli.options import Whole, reporting
from exactmdl.cli.report import Fact, Facts, Report, Section
from exactmdl.cli.selection import complexities, lengths_chart, models_table, winner
from exactmdl.cli.symbols import FORMATS, Symbols, alphabet_facts, read_symbols, words
from exactmdl.complexity import markov_complexity
from exactmdl.exact import InvalidInput, brief, read_integer


def find_alphabet(
    symbols: Symbols, given: str | None, line_breaks: bool
) -> tuple[Sequence[Hashable], str]:
    """The alphabet, and where it came from."""
    if given is None:
        if symbols.format == "bytes":
            return range(256), "every byte"
        seen = sorted(set(symbols.sequence), key=str)
        if len(seen) == 1:
            raise InvalidInput(
                f"Only the symbol {brief(seen[0])} occurs, and the code length depends on which "
                "others could have. Name them all with --alphabet."
            )
        return seen, "those that occur"
    if symbols.format == "bytes":
        return [read_integer(word, "A byte of --alphabet") for word in words(given)], "as given"
    given = given.upper() if symbols.format in ("bases", "fasta") else given
    listed = symbols.format == "words" or set(given[1::2]) == {","} != set(given[::2])
    return [
        *(words(given) if listed else given),
        *"\n" * (line_breaks and "\n" not in given),
    ], "as given"


@click.command("sequence")
@click.argument("file", type=Input())
@click.option("--max-order", type=Whole(), default=8, show_default=True, help="The highest order.")
@click.option("--alphabet", help="All symbols, as ACGT or sun,rain. By default, those that occur.")
@click.option(
    "--format", type=click.Choice(FORMATS), help="What a symbol is. Default: text or fasta."
)
@click.option("--record", metavar="ID", help="The record of a FASTA file, by identifier or number.")
@click.option("--line-breaks", is_flag=True, help="Make the line breaks of a text symbols too.")
@reporting(plot="the code length of each order")
def command(
    file: str,
    max_order: int,
    alphabet: str | None,
    format: str | None,
    record: str | None,
    line_breaks: bool,
) -> Report:
    """Choose the order of a Markov chain by stochastic complexity.

    FILE holds the sequence; - is standard input. Each order uses Laplace's rule in every context.
    """
    symbols = read_symbols(file, format, line_breaks, record)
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
    return Report(
        "Markov order of a sequence",
        sections,
        winner(complexity, names, "--max-order"),
        lambda unit: [lengths_chart(complexity, names, unit)],
    )
