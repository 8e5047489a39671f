"""Reference values for other languages. The same arguments give the same bytes."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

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
from exactmdl.verify.quantities import NamedKinds, QuantityLike, read_quantity
from exactmdl.verify.quantities.quantity import Quantity, Reading, scale_of
from exactmdl.verify.subjects.answers import read_answer

FORMATS = ("json", "csv", "lines")
RESULTS = {float: "number", list[float]: "number[]", bool: "boolean", int: "index"}
SHORT_DIGITS = 40


def _short(value: Real) -> str | None:
    fraction = value.short_fraction(SHORT_DIGITS)
    return None if fraction is None else fraction_text(fraction)


def _values(
    quantity: Quantity, arguments: Arguments, reading: Reading, digits: int
) -> dict[str, Any]:
    result = quantity.evaluate(arguments, reading)
    numbers = read_answer(result).scaled(scale_of(reading)).numbers
    columns: dict[str, list[Any]] = {
        "exact": [_short(x) for x in numbers],
        "decimal": [format(x, f".{digits - 1}e") for x in numbers],
        "hex": [x.to_float().hex() for x in numbers],
        "hex32": [x.to_float("binary32").hex() for x in numbers],
    }
    listed = quantity.returns == list[float]
    short = isinstance(result, CodeLength) and abs(result.nats) < 3 * SHORT_DIGITS
    return {
        **{key: column if listed else column[0] for key, column in columns.items()},
        "probability": _short(exp(-result.nats)) if short else None,
    }


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return "" if None in value else " ".join(value)
    return value or ""


def _inert(cell: str) -> str:
    """A spreadsheet takes -0x1p+0 or -1 2 for a formula. Readers of numbers skip a space."""
    return f" {cell}" if cell.startswith("-") and re.search("[ x/;]", cell) else cell


def vectors(
    quantity: QuantityLike,
    format: str = "json",
    *,
    arguments: NamedKinds = None,
    seed: int = 0,
    digits: int = 40,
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
    reading, digits = quantity.reading(conventions), read_integer(digits, "digits", 1)
    limits.DIGITS.check(digits)
    if quantity.digits is not None and digits > quantity.digits and format != "lines":
        raise InvalidInput(
            f"digits is {digits}, but this reference in mpmath gives only {quantity.digits}."
        )
    cases = quantity.cases(seed, regions, read_narrowing(where, max_size, everyday), reading)
    if format == "lines":
        return "".join(input_line(case.arguments) + "\n" for case in cases)
    targets = {region.name: region.targets for region in quantity.all_regions}
    rows = [
        (
            {"id": i, "region": case.region, "targets": targets[case.region]},
            dict(zip(quantity.arguments, case.arguments, strict=True)),
            _values(quantity, case.arguments, reading, digits),
        )
        for i, case in enumerate(cases, 1)
    ]
    if format == "csv":
        for word in chain(quantity.arguments, *(case.arguments for case in cases)):
            if isinstance(word, str) and re.match(r"\s*[-+=@]", word):
                raise InvalidInput(f"A spreadsheet would run {brief(word)} as a formula. Use JSON.")
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        header = [key for part in rows[0] for key in part]
        if taken := [name for name in quantity.arguments if [*header, "result"].count(name) > 1]:
            raise InvalidInput(f"The CSV has a column {taken[0]} of its own. Rename the argument.")
        writer.writerow(header)
        for label, inputs, values in rows:
            cells = [*map(as_text, inputs.values()), *map(_cell, values.values())]
            writer.writerow([*label.values(), *map(_inert, cells)])
        return text.getvalue()
    head: dict[str, Any] = {
        "quantity": quantity.name,
        "summary": quantity.summary,
        "arguments": [{"name": k, "type": type_name(t)} for k, t in quantity.arguments.items()],
        "returns": RESULTS[quantity.returns],
        "conventions": [variant.name for variant in reading],
        "seed": fraction_text(read_integer(seed, "seed")),
        "digits": digits,
    }
    if quantity.digits is not None:
        head["certified"] = False
    documents = [
        {**label, "inputs": {name: as_strings(x) for name, x in inputs.items()}, **values}
        for label, inputs, values in rows
    ]
    return dumps(VECTORS, head, documents)
