"""`exactmdl counts`: the code lengths of a sequence, from the counts of its symbols."""

import click

from exactmdl import codes
from exactmdl.cli.options import NumberCommand, reporting
from exactmdl.cli.output.approximations import STIRLING_OPTIONS, approximations_table, wanted_order
from exactmdl.cli.output.decision import decision
from exactmdl.cli.output.render import short_probability
from exactmdl.cli.output.report import CommandReport, Fact, Facts, ReportTable, Section
from exactmdl.cli.output.text import clipped, listing
from exactmdl.exact import InvalidInput, read_integer


@click.command("counts", cls=NumberCommand)
@click.argument("counts", nargs=-1, required=True)
@click.option("--alpha", help="Add the Dirichlet code: one prior count, or one for each, as 1,2.")
@STIRLING_OPTIONS
@reporting()
def command(
    counts: tuple[str, ...], alpha: str | None, stirling: bool, stirling_order: int | None
) -> CommandReport:
    """Code lengths of one sequence in which the symbols occur COUNTS times.

    Give one count for each symbol of the alphabet, zeros included. Two counts are also tested for
    a fair coin.
    """
    counts = tuple(count.strip() for count in counts)
    if len(counts) < 2:
        raise InvalidInput("Give a count for each symbol, zeros too, as in: exactmdl counts 3 7")
    n = [read_integer(count, f"Count {i + 1}") for i, count in enumerate(counts)]
    lengths = {"Laplace": codes.laplace(n), "KT": codes.kt(n), "NML": codes.nml(n)}
    if alpha is not None:
        lengths["Dirichlet"] = codes.dirichlet(n, alpha.split(",") if "," in alpha else alpha)
    facts = [
        Fact("counts", None, n),
        Fact("alpha", "Dirichlet alpha", None if alpha is None else alpha.strip()),
        Fact("length", "Sequence length", sum(n)),
        Fact("entropy", "Entropy, H", codes.entropy(n) if any(n) else None),
        Fact("maximum_likelihood", "Maximum likelihood, nH", codes.maximum_likelihood(n)),
        Fact("log_multinomial", "Log multinomial", codes.log_multinomial(n)),
    ]
    columns = {"code": "Code", "length": "Length", "probability": "Probability"}
    rows = [(name, length, short_probability(length)) for name, length in lengths.items()]
    sections: list[Section] = [Facts("input", facts), ReportTable("codes", columns, rows)]
    conclusion = None
    if len(n) == 2:
        facts, conclusion = decision(
            codes.fair_coin_test(n), "The fair coin", "fair coin", "any coin"
        )
        sections.append(Facts("test", facts))
    if (order := wanted_order(stirling, stirling_order)) is not None:
        sections.append(approximations_table(codes.count_approximations(n, order)))
    return CommandReport(f"Counts {listing(map(clipped, counts))}", sections, conclusion)
