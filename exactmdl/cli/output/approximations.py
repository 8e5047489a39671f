"""The part of a report that sets Stirling's expansions beside the exact values."""

from collections.abc import Sequence
from itertools import groupby

import click

from exactmdl.cli.options import Whole, together
from exactmdl.cli.output.report import Printable, ReportTable
from exactmdl.codes import Approximation
from exactmdl.exact import limits

DEFAULT_ORDER = 2

STIRLING_OPTIONS = together(
    click.option(
        "--stirling", is_flag=True, help="Show Stirling's approximations and their errors."
    ),
    click.option(
        "--stirling-order",
        type=Whole(0, limits.EXPANSION_ORDER),
        help=f"The same, up to this power of 1/n instead of {DEFAULT_ORDER}.",
    ),
)


def wanted_order(stirling: bool, order: int | None) -> int | None:
    return DEFAULT_ORDER if stirling and order is None else order


def approximations_table(approximations: Sequence[Approximation]) -> ReportTable:
    rows: list[list[Printable]] = []
    for quantity, group in groupby(approximations, key=lambda a: a.quantity):
        members = list(group)
        rows.append([f"{quantity}, exact", members[0].exact, None, None])
        rows += [[a.name, a.value, a.error, a.bound] for a in members]
    columns = {
        "name": "Approximation",
        "value": "Value",
        "error": "Error",
        "bound": "Proved bound",
    }
    return ReportTable("approximations", columns, rows)
