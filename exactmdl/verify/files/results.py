"""JSON vectors to which another program has added its results."""

from typing import Any, NamedTuple

from exactmdl.exact import InvalidInput, brief
from exactmdl.verify.files.stored import VECTORS, opened
from exactmdl.verify.inputs.encoding import read_inputs
from exactmdl.verify.quantities import NamedKinds, QuantityLike, read_quantity
from exactmdl.verify.subjects.printed import Printed


class Results(NamedTuple):
    """Rows for `check_results`, and the conventions that their file declares."""

    rows: list[tuple[Any, ...]]
    conventions: tuple[str, ...] = ()


def _text(value: object) -> str:
    """Return a JSON result as a program would print it. Most writers put null for a NaN."""
    if isinstance(value, list):
        return " ".join(map(_text, value))
    return "nan" if value is None else str(value)


def read_results(
    text: str,
    quantity: QuantityLike,
    printed: Printed | None = None,
    name: str = "The text",
    *,
    arguments: NamedKinds = None,
) -> Results:
    """Read JSON vectors in which each case has a "result". `name` is for messages.

    >>> from exactmdl.verify import vectors
    >>> text = vectors("elias_gamma", max_size=1).replace('"exact"', '"result"')
    >>> read_results(text, "elias_gamma")
    Results(rows=[((1,), 1.0, 'ordinary')], conventions=())
    """
    quantity = read_quantity(quantity, arguments)
    printed = printed or Printed()
    with opened(text, VECTORS, name) as document:
        if document["quantity"] != quantity.name:
            raise InvalidInput(f"it is for {brief(document['quantity'])}, not {quantity.name}.")
        rows = []
        for i, case in enumerate(document["cases"], 1):
            try:
                if "result" not in case:
                    raise InvalidInput('it has no "result". Add your answer under that key.')
                inputs = read_inputs(case["inputs"], quantity)
                result = printed.read(_text(case["result"]))
            except InvalidInput as error:
                raise InvalidInput(f"case {i}: {error}") from None
            rows.append((inputs, result, str(case["region"])))
        return Results(rows, tuple(document["conventions"]))
