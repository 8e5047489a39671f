"""Reading a collection by its labels. A label is matched, or the input is refused."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from exactmdl.exact import InvalidInput, brief
from exactmdl.inputs.alphabets import Alphabet, spellings
from exactmdl.inputs.lists import is_pandas, labelled_rows, read_list

T = TypeVar("T")


def is_default_index(index: Any) -> bool:
    """Tell whether a pandas index is the 0, 1, 2, … that pandas gives when no labels are named."""
    return getattr(index, "step", None) == 1 and index.start == 0 and index.name is None


def labelled(values: Any, name: str, alphabet: Alphabet = ()) -> dict[Any, Any] | None:
    """Return the entries by label, or None if they have no labels. A DataFrame gives its rows.

    pandas' own numbering counts as labels only if it names a symbol of the alphabet.

    >>> labelled({"a": 1}, "row"), labelled([1], "row")
    ({'a': 1}, None)
    """
    if isinstance(values, Mapping):
        return dict(values)
    if not is_pandas(values):
        return None
    if is_default_index(values.index):
        named_symbols = set(values.index) & set(alphabet) if alphabet else set()
        if not named_symbols:
            return None
    entries = dict(zip(values.index, labelled_rows(values, name), strict=True))
    if len(entries) < len(values):
        raise InvalidInput(f"{name} has a label twice: {brief(list(values.index))}.")
    return entries


def _is_numbered_as(values: Any, alphabet: Alphabet) -> bool:
    """Tell a Series whose labels are both its positions and the symbols, and so need no match."""
    is_series = is_pandas(values) and values.ndim == 1
    return is_series and is_default_index(values.index) and alphabet == tuple(range(len(values)))


def in_order(values: Any, alphabet: Alphabet, name: str, absent: object = 0) -> list[Any]:
    """Return an unread entry for each symbol, by label if there are labels and else by position.

    A symbol that no label names gets `absent`, or is refused if that is None.

    >>> in_order({"b": 7}, ("a", "b"), "counts"), in_order([3, 7], ("a", "b"), "counts")
    ([0, 7], [3, 7])
    """
    entries = None if _is_numbered_as(values, alphabet) else labelled(values, name, alphabet)
    if entries is None:
        listed = read_list(values, name)
        if len(listed) != len(alphabet):
            raise InvalidInput(
                f"{name}={brief(listed)} must have one entry for each symbol of {brief(alphabet)}."
            )
        return listed
    known = spellings(alphabet)
    unknown = [label for label in entries if label not in known]
    if unknown:
        raise InvalidInput(
            f"{name} has the label {brief(unknown[0])}, "
            f"which is not in the alphabet {brief(alphabet)}."
        )
    given = {known[label]: entry for label, entry in entries.items()}
    if len(given) < len(entries):
        raise InvalidInput(f"{name}={brief(entries)} names a symbol twice.")
    if absent is None:
        for symbol in alphabet:
            if symbol not in given:
                raise InvalidInput(f"{name} has no entry for the symbol {brief(symbol)}.")
    return [given.get(symbol, absent) for symbol in alphabet]


def read_unlabelled(values: Iterable[T], name: str, meaning: str) -> list[T]:
    """Read a list whose positions have a meaning that no label could be matched to."""
    if entries := labelled(values, name):
        raise InvalidInput(
            f"{name} has the labels {brief(list(entries))}, but its entries stand for {meaning} "
            "in turn. Pass a list, or its .to_numpy(), if they do."
        )
    return read_list(values, name)


def _first_labels(rows: Sequence[object], name: str) -> Alphabet:
    """Return the labels of the first row that has any, and else ()."""
    for i, row in enumerate(rows):
        if entries := labelled(row, f"{name}[{i}]"):
            return tuple(entries)
    return ()


def aligned_rows(rows: list[Any], name: str) -> tuple[Alphabet, list[Any]]:
    """Return the first row's labels, if rows have any, and all rows in that order.

    >>> aligned_rows([{"a": 1, "b": 2}, {"b": 4, "a": 3}], "table")
    (('a', 'b'), [[1, 2], [3, 4]])
    """
    columns = _first_labels(rows, name)
    if not columns:
        return (), rows
    labels = [tuple(labelled(row, name, columns) or ()) for row in rows]
    if any(set(row) != set(columns) for row in labels):
        raise InvalidInput(
            f"The rows of {name} have different labels. Every row must name {brief(columns)}, "
            "no more, with 0 for an empty cell."
        )
    return labels[0], [in_order(row, labels[0], name) for row in rows]
