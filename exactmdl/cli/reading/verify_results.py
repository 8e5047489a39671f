"""Results files: vectors, or any table of inputs, with a `result` for each."""

from itertools import islice
from typing import Any, NamedTuple

from exactmdl.cli.output.report import Fact
from exactmdl.cli.reading.files import file_name, read_text
from exactmdl.cli.reading.grid import Grid, parse_grid, squared
from exactmdl.cli.reading.layout import DELIMITERS, SAMPLE_LINES, find_end, is_comment, split
from exactmdl.cli.reading.numerals import is_number, plain
from exactmdl.cli.verify_printed import Printed
from exactmdl.exact import ExactMDLError, InvalidInput, brief
from exactmdl.verify import Quantity
from exactmdl.verify.checking import given_case
from exactmdl.verify.encoding import read_argument
from exactmdl.verify.reference_values import VECTORS
from exactmdl.verify.stored import opened

RESULT, REGION = "result", "region"


class Results(NamedTuple):
    """Rows for `check_results`, the conventions that the file declares, and how it was read."""

    rows: list[tuple[Any, ...]]
    conventions: tuple[str, ...]
    facts: list[Fact]


def _result(text: str, printed: Printed, decimal: str = "point") -> Any:
    result = printed.read(text, decimal)
    if result is None:
        problem = f"{brief(text)} is not a number" if text else "it is empty"
        raise InvalidInput(f"{problem}. Where there was no result, write nan or error.")
    return result


def _json_text(value: Any) -> str:
    """JSON has no NaN, so most writers put null in its place."""
    if isinstance(value, list):
        return " ".join(map(_json_text, value))
    return "nan" if value is None else str(value)


def _from_json(text: str, name: str, quantity: Quantity, printed: Printed) -> Results:
    with opened(text, VECTORS, name) as document:
        if document["quantity"] != quantity.name:
            raise InvalidInput(f"it is for {brief(document['quantity'])}, not {quantity.name}.")
        rows = []
        for i, case in enumerate(document["cases"], 1):
            try:
                if RESULT not in case:
                    raise InvalidInput(f'it has no "{RESULT}". Add your answer under that key.')
                kinds = quantity.arguments.items()
                arguments = tuple(read_argument(case["inputs"][k], kind, k) for k, kind in kinds)
                result = _result(_json_text(case[RESULT]), printed)
            except InvalidInput as error:
                raise InvalidInput(f"case {i}: {error}") from None
            rows.append((arguments, result, str(case[REGION])))
        return Results(rows, tuple(document["conventions"]), [Fact("file", "File", name)])


def _from_grid(grid: Grid, header: bool, quantity: Quantity, printed: Printed) -> Results:
    names = grid.rows[0].cells if header else [*quantity.arguments, RESULT]
    body, named = grid.rows[header:], [name.casefold() for name in names]
    if not body or len(names) != len(grid.positions) or RESULT not in named:
        raise grid.error(
            f"it needs rows under the headings {', '.join(quantity.arguments)} and {RESULT}, or"
            f" just those columns and --no-header. Its first row is {brief(grid.rows[0].cells)}."
        )
    required = len(quantity.arguments) - quantity.optional
    kinds = {
        name: kind
        for i, (name, kind) in enumerate(quantity.arguments.items())
        if i < required or name.casefold() in named
    }
    columns = {name: grid.column(name, names) for name in (*kinds, RESULT)}
    region = grid.column(REGION, names) if REGION in named else None
    scalars = [columns[name] for name, kind in kinds.items() if kind in (int, float)]
    grid = grid.settled(body, [columns[RESULT], *scalars])
    decimal, rows = grid.decimal or "point", []

    def respelled(number: str) -> str:
        return plain(number, decimal) or number

    for row in body:
        values: list[Any] = []
        for name, j in columns.items():
            cell = row.cells[j]
            try:
                if name in kinds:
                    values.append(read_argument(cell, kinds[name], name, respelled))
                else:
                    # In a lone number, spaces can only separate thousands.
                    lone = quantity.returns != list[float] and is_number(cell)
                    values.append(
                        _result("".join(cell.split()) if lone else cell, printed, decimal)
                    )
            except ExactMDLError as error:
                raise grid.error(str(error), row, j) from None
        try:
            given_case(quantity, values[:-1])
        except ExactMDLError as error:
            raise grid.error(str(error), row) from None
        label = "" if region is None else row.cells[region].casefold()
        rows.append((tuple(values[:-1]), values[-1], label))
    return Results(rows, (), grid.facts())


def _under_heading(
    text: str, name: str, delimiter: str | None, decimal: str | None, skip: int | None
) -> Grid | None:
    """The table under the heading `result`. Its cells may all be lists, which show no layout."""
    for mark in DELIMITERS:
        if mark == "space" or delimiter not in (None, mark):  # A title has spaces too.
            continue
        for head in islice(split(text, mark), SAMPLE_LINES):
            named = RESULT in map(str.casefold, head.cells) and head.filled > 1
            if named and head.line > (skip or 0):
                found = list(split(text, mark))
                rows = [r for r in found if r.line >= head.line and not is_comment(r, mark)]
                rows = rows[: find_end(rows, head.filled, mark)]
                kept = {row.line for row in rows}
                skipped = [row.line for row in found if row.line not in kept]
                return squared(Grid(name, rows, mark, decimal, skipped, []))
    return None


def read_results(
    path: str, quantity: Quantity, printed: Printed, header: bool | None, **layout: Any
) -> Results:
    """Read JSON vectors or a delimited file. `layout` is that of `parse_grid`."""
    text, name = read_text(path), file_name(path)
    if text.lstrip().startswith(("{", "[")):
        return _from_json(text, name, quantity, printed)
    grid = _under_heading(text, name, **layout) or parse_grid(text, name, **layout)
    return _from_grid(grid, header is not False, quantity, printed)
