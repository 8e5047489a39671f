"""Reference values for other languages. The same arguments give the same bytes."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple, TypeAlias

from exactmdl.exact import (
    CodeLength,
    InvalidInput,
    Number,
    Real,
    brief,
    exp,
    fraction_text,
    limits,
    read_choice,
    read_integer,
)
from exactmdl.verify.files.stored import VECTORS, dumps
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.inputs.encoding import as_strings, as_text, input_line, type_name
from exactmdl.verify.inputs.narrowing import read_narrowing
from exactmdl.verify.inputs.regions import Case
from exactmdl.verify.quantities import NamedKinds, QuantityLike, read_quantity
from exactmdl.verify.quantities.quantity import Quantity, Reading, scale_of
from exactmdl.verify.subjects.answers import read_answer

FORMATS = ("json", "csv", "lines")
RESULT_TYPES = {float: "number", list[float]: "number[]", bool: "boolean", int: "index"}
DEFAULT_DIGITS = 40  # of a decimal. They are enough to test binary128, which needs 36.
# A fraction is written out only if its two parts have at most so many digits. Longer ones would
# swell the file, and the decimal is always there.
SHORT_DIGITS = 40
# A length above this has no short probability, since ln 10 < 3. So its exponential is not built.
SHORT_NATS = 3 * SHORT_DIGITS

# A number or a list of numbers, as text. None stands for a fraction that is not short.
VectorField: TypeAlias = str | list[str | None] | None


class _VectorRow(NamedTuple):
    """One case, in three groups of named fields."""

    label: dict[str, int | str]
    inputs: dict[str, object]
    values: dict[str, VectorField]


def _short(value: Real) -> str | None:
    """Return the value as p/q, or None if it is no short fraction."""
    fraction = value.short_fraction(SHORT_DIGITS)
    return None if fraction is None else fraction_text(fraction)


def _values(
    quantity: Quantity, arguments: Arguments, reading: Reading, digits: int
) -> dict[str, VectorField]:
    """Return the exact result in each of its notations."""
    result = quantity.evaluate(arguments, reading)
    numbers = read_answer(result).scaled(scale_of(reading)).numbers
    notations: dict[str, list[str | None]] = {
        "exact": [_short(x) for x in numbers],
        "decimal": [format(x, f".{digits - 1}e") for x in numbers],
        "hex": [x.to_float().hex() for x in numbers],
        "hex32": [x.to_float("binary32").hex() for x in numbers],
    }
    is_list = quantity.returns == list[float]
    values = {name: texts if is_list else texts[0] for name, texts in notations.items()}
    may_be_short = isinstance(result, CodeLength) and abs(result.nats) < SHORT_NATS
    values["probability"] = _short(exp(-result.nats)) if may_be_short else None
    return values


def _rows(
    quantity: Quantity, cases: Sequence[Case], reading: Reading, digits: int
) -> list[_VectorRow]:
    targets = {region.name: region.targets for region in quantity.all_regions}
    return [
        _VectorRow(
            label={"id": i, "region": case.region, "targets": targets[case.region]},
            inputs=dict(zip(quantity.arguments, case.arguments, strict=True)),
            values=_values(quantity, case.arguments, reading, digits),
        )
        for i, case in enumerate(cases, 1)
    ]


def _cell(value: VectorField) -> str:
    """Return a field for CSV. It is empty if the field, or any entry of it, is missing."""
    entries = value if isinstance(value, list) else [value]
    texts = [entry for entry in entries if entry is not None]
    return " ".join(texts) if len(texts) == len(entries) else ""


def _safe_for_spreadsheets(cell: str) -> str:
    """Put a space before a cell such as -0x1p+0 or -1 2, which would be taken for a formula.

    Readers of numbers skip the space.
    """
    return f" {cell}" if cell.startswith("-") and re.search("[ x/;]", cell) else cell


def _as_csv(quantity: Quantity, rows: Sequence[_VectorRow]) -> str:
    for word in chain(quantity.arguments, *(row.inputs.values() for row in rows)):
        if isinstance(word, str) and re.match(r"\s*[-+=@]", word):
            raise InvalidInput(f"A spreadsheet would run {brief(word)} as a formula. Use JSON.")
    first = rows[0]
    for name in quantity.arguments:
        if name in (*first.label, *first.values, "result"):  # The user adds the last.
            raise InvalidInput(f"The CSV has a column {name} of its own. Rename the argument.")
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*first.label, *first.inputs, *first.values])
    for row in rows:
        cells = [*map(as_text, row.inputs.values()), *map(_cell, row.values.values())]
        writer.writerow([*row.label.values(), *map(_safe_for_spreadsheets, cells)])
    return text.getvalue()


def _as_json(
    quantity: Quantity, rows: Sequence[_VectorRow], reading: Reading, seed: int, digits: int
) -> str:
    head: dict[str, object] = {
        "quantity": quantity.name,
        "summary": quantity.summary,
        "arguments": [{"name": k, "type": type_name(t)} for k, t in quantity.arguments.items()],
        "returns": RESULT_TYPES[quantity.returns],
        "conventions": [variant.name for variant in reading],
        "seed": fraction_text(read_integer(seed, "seed")),
        "digits": digits,
    }
    if quantity.digits is not None:
        head["certified"] = False
    cases = []
    for row in rows:
        inputs = {name: as_strings(value) for name, value in row.inputs.items()}
        cases.append({**row.label, "inputs": inputs, **row.values})
    return dumps(VECTORS, head, cases)


def vectors(
    quantity: QuantityLike,
    format: str = "json",
    *,
    arguments: NamedKinds = None,
    seed: int = 0,
    digits: int = DEFAULT_DIGITS,
    conventions: str | Iterable[str] = (),
    regions: Iterable[str] | None = None,
    where: Callable[..., bool] | None = None,
    max_size: Number | None = None,
    everyday: bool = False,
) -> str:
    """The inputs of `check` with their exact values, as "json" or "csv", or alone as "lines".

    `vectors.schema.json`, in this package, describes the JSON.

    >>> print(vectors("laplace", "csv", digits=6, where=lambda counts: counts == [3, 7]), end="")
    id,region,targets,counts,exact,decimal,hex,hex32,probability
    1,ordinary,the formula itself,3 7,,1.03663e+01,0x1.4bb8e95d3f7dap+3,0x1.4bb8ea0000000p+3,1/1320
    """
    quantity = read_quantity(quantity, arguments, where)
    format = read_choice(format, FORMATS, "format")
    reading = quantity.reading(conventions)
    digits = read_integer(digits, "digits", 1)
    limits.DIGITS.check(digits)
    if quantity.digits is not None and digits > quantity.digits and format != "lines":
        raise InvalidInput(
            f"digits is {digits}, but this reference in mpmath gives only {quantity.digits}."
        )
    cases = quantity.cases(seed, regions, read_narrowing(where, max_size, everyday), reading)
    if format == "lines":
        return "".join(input_line(case.arguments) + "\n" for case in cases)
    rows = _rows(quantity, cases, reading, digits)
    if format == "csv":
        return _as_csv(quantity, rows)
    return _as_json(quantity, rows, reading, seed, digits)
