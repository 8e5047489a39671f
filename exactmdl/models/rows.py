"""Reading rows of probabilities, and the alphabet that their labels name."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import lcm
from numbers import Real
from typing import Any, TypeAlias, TypeGuard

from exactmdl.exact import InvalidInput, Number, brief, read_probability
from exactmdl.inputs import (
    Alphabet,
    AlphabetLike,
    Symbol,
    in_order,
    is_pandas,
    labelled,
    labelled_rows,
    places,
    read_alphabet,
    read_list,
)

Row: TypeAlias = tuple[Fraction, ...]
RowLike: TypeAlias = Iterable[Number] | Mapping[Any, Number]


def read_row(row: RowLike, alphabet: Alphabet, name: str) -> Row:
    """Return next-symbol probabilities in alphabet order. They may sum to less than 1.

    A mapping from symbols may leave out those of probability 0.

    >>> read_row({"b": "1/2"}, ("a", "b"), "row")
    (Fraction(0, 1), Fraction(1, 2))
    """
    entries = row_entries(row, alphabet, name)
    result = tuple([p if _needs_no_reading(p) else read_probability(p, name) for p in entries])
    if leak_sign(result) < 0:
        raise InvalidInput(f"{name} must sum to at most 1, but the sum is {brief(sum(result))}.")
    return result


def _needs_no_reading(p: object) -> TypeGuard[Fraction]:
    """Whether p is a Fraction ≥ 0 of Python's integers. One made of numpy's can overflow."""
    if type(p) is not Fraction:
        return False
    numerator, denominator = p.as_integer_ratio()
    return type(numerator) is type(denominator) is int and numerator >= 0


def leak_sign(row: Row) -> int:
    """Return the sign of 1 − Σ row, the probability that a row loses.

    It is found without the gcds of a sum of Fractions.
    """
    left, whole = 1, 1  # The entries so far leave left/whole.
    for p in row:
        numerator, denominator = p.as_integer_ratio()
        common = lcm(whole, denominator)
        left = left * (common // whole) - numerator * (common // denominator)
        whole = common
    if left == 0:
        return 0
    return 1 if left > 0 else -1


def row_entries(row: RowLike, alphabet: Alphabet, name: str) -> Sequence[Number]:
    """Return one entry for each symbol, in alphabet order. They are not yet read as numbers."""
    if type(row) is tuple and len(row) == len(alphabet):
        return row
    return in_order(row, alphabet, name)


def list_rows(
    rows: Iterable[RowLike],
    alphabet: AlphabetLike | None,
    name: str,
    order: Iterable[Hashable] = (),
) -> tuple[Alphabet, list[RowLike]]:
    """The rows, still unread, and their alphabet: by default the symbols named, or 0, 1, ...

    `order` lists the symbols once more, if the model has another place that names them all.
    """
    listed: list[Any] = [
        row if isinstance(row, Mapping) or is_pandas(row) else read_list(row, name)
        for row in labelled_rows(rows, name)
    ]
    if not listed or (alphabet is None and not any(map(len, listed))):
        raise InvalidInput(f"{name} is empty. Give a probability for each symbol.")
    if alphabet is None:
        by_label = (labelled(row, name) for row in listed)
        labels = [list(entries) for entries in by_label if entries]
        alphabet = _named_alphabet(labels, order, name) if labels else max(map(len, listed))
    return read_alphabet(alphabet), listed


def _named_alphabet(
    labels: list[list[Symbol]], order: Iterable[Hashable], name: str
) -> list[Symbol]:
    """The rows' labels, in an order that does not depend on which of them a row leaves out."""
    named = {symbol: None for row in labels for symbol in row}
    if all(isinstance(symbol, Real) for symbol in named):
        return sorted(named)
    ordered = [symbol for symbol in dict.fromkeys(order) if symbol in named]
    if len(ordered) == len(named):
        return ordered
    longest = max(labels, key=len)
    place = places(tuple(longest))
    names_all = len(longest) == len(named)
    orders_all = names_all and all(row == sorted(row, key=place.__getitem__) for row in labels)
    if not orders_all:
        raise InvalidInput(
            f"The labels in {name} do not put {brief(list(named))} in one order. Pass `alphabet`."
        )
    return longest
