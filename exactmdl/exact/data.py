"""The one door for collections: lists, numpy arrays, mappings, and pandas Series and DataFrames.

A label is matched or the input is refused. pandas is known by its interface and never imported.
"""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from itertools import islice
from math import prod
from typing import Any, TypeAlias, TypeVar

from exactmdl.exact import limits
from exactmdl.exact.errors import InvalidInput
from exactmdl.exact.rationals import brief
from exactmdl.exact.reading import Number, read_integer
from exactmdl.exact.totals import check_no_total

T = TypeVar("T")
Symbol: TypeAlias = Any
Alphabet: TypeAlias = tuple[Symbol, ...]
AlphabetLike: TypeAlias = int | Iterable[Hashable]


_COUNT_BOUND = 10**limits.COUNT_DIGITS.most
_ISO_DATE = re.compile(r"(?:1[6-9]|2[01])\d\d-[01]\d(?:-[0-3]\d(?:[T ]\d\d:[\d:.]+Z?)?)?")


def is_pandas(values: object) -> bool:
    """Tell whether values is a Series or a DataFrame."""
    return hasattr(values, "iloc")


def is_frame(values: object) -> bool:
    """Tell whether values is a DataFrame."""
    return is_pandas(values) and getattr(values, "ndim", None) == 2


def is_one_value(value: object) -> bool:
    """Tell a single number, which may be text, from a collection."""
    return isinstance(value, str) or not isinstance(value, Iterable)


def read_list(
    values: Iterable[T], name: str, limit: limits.Limit = limits.ARRAY_ENTRIES
) -> list[T]:
    """Read a collection in the order in which it stands. A DataFrame gives its rows.

    Text, sets and mappings iterate too, but not as their users mean. An iterator, which may
    never end, is read up to the limit.

    >>> read_list(range(3), "counts")
    [0, 1, 2]
    """
    if type(values) is list or type(values) is tuple:
        return list(values)
    given: Any = values
    if hasattr(given, "to_numpy") or hasattr(given, "__array_interface__"):
        holds_objects = getattr(getattr(given, "dtype", None), "kind", None) == "O"
        entries = 0 if holds_objects else prod(getattr(given, "shape", ()))
        limits.ARRAY_ENTRIES.check(entries, f"{name} has {entries:,}.")
    if is_frame(given):
        return list(given.to_numpy(dtype=object))  # Each column keeps its own kind of number.
    if hasattr(given, "columns"):  # polars and Arrow iterate over columns, which would transpose.
        raise InvalidInput(f"{name} is a {type(given).__name__}. Pass its .to_pandas(), or rows.")
    if isinstance(values, str | bytes | bytearray | Set | Mapping) or not (
        isinstance(values, Iterable) and getattr(values, "ndim", None) != 0
    ):
        raise InvalidInput(f"{name} is {brief(values)}, but it must be a list.")
    if isinstance(values, range):
        limits.CELLS.check(len(values[: limits.CELLS.most + 1]), f"{name} is {brief(values)}.")
    listed = list(islice(values, limit.most + 1))
    limit.check(len(listed), f"{name} is longer.")
    return listed


def as_rows(table: Any) -> Any:
    """The matrices of numpy and sympy, which alone have .H, do not iterate over plain rows."""
    return table.tolist() if hasattr(type(table), "H") else table


def labelled_rows(table: Any, name: str) -> list[Any]:
    """Read a table's rows. Those of a DataFrame are Series, which keep its columns' labels."""
    if is_frame(table):
        return [row for _, row in table.astype(object).iterrows()]
    return read_list(as_rows(table), name)


def read_sequence(items: Iterable[Any], name: str, limit: limits.Limit) -> Sequence[Any]:
    """Read items in the order of time, within a limit. Text and ranges are not copied."""
    check_time_order(items, name)
    if isinstance(items, range):
        items = items[: limit.most + 1]  # A huge range has no len().
    if not isinstance(items, str | bytes | bytearray | range):
        items = read_list(items, name, limit)
    limit.check(len(items))
    return items


def read_columns(values: Any, name: str) -> list[list[Any]]:
    """Read a DataFrame's columns, or a list of columns, which must be about the same rows.

    >>> read_columns([(1, 2), range(2)], "columns")
    [[1, 2], [0, 1]]
    """
    if is_frame(values):
        return [list(column) for _, column in values.items()]
    columns = {f"{name}[{i}]": column for i, column in enumerate(read_list(as_rows(values), name))}
    check_same_rows(columns)
    return [read_list(column, its_name) for its_name, column in columns.items()]


def check_same_rows(named: Mapping[str, object]) -> None:
    """Refuse pandas objects that are to be paired row by row, but label their rows differently."""
    indexes = [(name, getattr(x, "index")) for name, x in named.items() if is_pandas(x)]  # noqa: B009
    for name, index in indexes[1:]:
        if not index.equals(indexes[0][1]):
            raise InvalidInput(
                f"{indexes[0][0]} and {name} have different indexes, so their rows may not belong "
                "together. Align them, or pass .to_numpy() to pair them by position."
            )


def check_time_order(values: Any, name: str) -> None:
    """Refuse a pandas object whose order matters, if its index holds dates that do not rise.

    An index of several levels may also be sorted as a whole, as by station and then by date.
    """
    if not is_pandas(values) or (values.index.nlevels > 1 and values.index.is_monotonic_increasing):
        return
    for level in map(values.index.get_level_values, range(values.index.nlevels)):
        labels = level.astype(object) if level.dtype == "category" else level
        if _are_times(labels) and not labels.is_monotonic_increasing:
            raise InvalidInput(
                f"The dates of {name} do not run forwards. Pass its .sort_index(), or its "
                ".to_numpy() to keep this order."
            )


def _are_times(labels: Any) -> bool:
    """Whether an index holds dates or durations, or dates as text that sorts as they do."""
    if labels.inferred_type == "string":
        return all(_ISO_DATE.fullmatch(str(label)) for label in labels)
    return str(labels.inferred_type).startswith(("date", "period", "timedelta"))


def read_alphabet(alphabet: AlphabetLike) -> Alphabet:
    """Return the symbols in order. A number k stands for 0, ..., k − 1, a string for its letters.

    >>> read_alphabet(3), read_alphabet("ab"), read_alphabet(["rain", "sun"])
    ((0, 1, 2), ('a', 'b'), ('rain', 'sun'))
    """
    if not isinstance(alphabet, Iterable):
        alphabet = range(read_integer(alphabet, "alphabet", minimum=1))
    symbols = tuple(read_sequence(alphabet, "alphabet", limits.ALPHABET))
    try:
        distinct = len(set(symbols))
    except TypeError:
        raise InvalidInput(f"alphabet={brief(alphabet)} must hold hashable symbols.") from None
    if not 0 < distinct == len(symbols):
        raise InvalidInput(f"alphabet={brief(alphabet)} must list at least one symbol, each once.")
    return symbols


def places(alphabet: Alphabet) -> dict[Symbol, int]:
    """Where each symbol stands in the alphabet, and so in a row."""
    return {symbol: i for i, symbol in enumerate(alphabet)}


def spellings(alphabet: Alphabet) -> dict[Any, Symbol]:
    """Map each symbol, and its text, to the symbol."""
    return {str(symbol): symbol for symbol in alphabet} | {symbol: symbol for symbol in alphabet}


def is_numbering(index: Any) -> bool:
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
    if is_numbering(values.index) and set(values.index).isdisjoint(alphabet):
        return None
    entries = dict(zip(values.index, labelled_rows(values, name), strict=True))
    if len(entries) < len(values):
        raise InvalidInput(f"{name} has a label twice: {brief(list(values.index))}.")
    return entries


def in_order(values: Any, alphabet: Alphabet, name: str, absent: Any = 0) -> list[Any]:
    """Return an unread entry for each symbol, by label if there are labels and else by position.

    A symbol that no label names gets `absent`, or is refused if that is None.

    >>> in_order({"b": 7}, ("a", "b"), "counts"), in_order([3, 7], ("a", "b"), "counts")
    ([0, 7], [3, 7])
    """
    if (entries := labelled(values, name, alphabet)) is None:
        if len(listed := read_list(values, name)) != len(alphabet):
            raise InvalidInput(
                f"{name}={brief(listed)} must have one entry for each symbol of {brief(alphabet)}."
            )
        return listed
    known = spellings(alphabet)
    if strangers := [label for label in entries if label not in known]:
        raise InvalidInput(
            f"{name} has the label {brief(strangers[0])}, "
            f"which is not in the alphabet {brief(alphabet)}."
        )
    given = {known[label]: entry for label, entry in entries.items()}
    if len(given) < len(entries):
        raise InvalidInput(f"{name}={brief(entries)} names a symbol twice.")
    if absent is None and (missing := [symbol for symbol in alphabet if symbol not in given]):
        raise InvalidInput(f"{name} has no entry for the symbol {brief(missing[0])}.")
    return [given.get(symbol, absent) for symbol in alphabet]


def read_unlabelled(values: Any, name: str, meaning: str) -> list[Any]:
    """Read a list whose positions have a meaning that no label could be matched to."""
    if entries := labelled(values, name):
        raise InvalidInput(
            f"{name} has the labels {brief(list(entries))}, but its entries stand for {meaning} "
            "in turn. Pass a list, or its .to_numpy(), if they do."
        )
    return read_list(values, name)


def aligned_rows(rows: list[Any], name: str) -> tuple[Alphabet, list[Any]]:
    """Return the first row's labels, if rows have any, and all rows in that order.

    >>> aligned_rows([{"a": 1, "b": 2}, {"b": 4, "a": 3}], "table")
    (('a', 'b'), [[1, 2], [3, 4]])
    """
    named = (labelled(row, f"{name}[{i}]") for i, row in enumerate(rows))
    if not (columns := tuple(next(filter(None, named), ()))):
        return (), rows
    labels = [tuple(labelled(row, name, columns) or ()) for row in rows]
    if any(set(row) != set(columns) for row in labels):
        raise InvalidInput(
            f"The rows of {name} have different labels. Every row must name {brief(columns)}, "
            "no more, with 0 for an empty cell."
        )
    return labels[0], [in_order(row, labels[0], name) for row in rows]


def unread_counts(
    values: Any, name: str = "counts", alphabet: AlphabetLike | None = None
) -> list[Any]:
    """Return an entry for each symbol. A mapping leaves out zeros, so it needs the alphabet."""
    if alphabet is not None:
        return in_order(values, read_alphabet(alphabet), name)
    if isinstance(values, str):
        raise InvalidInput(f"{name} is {brief(values)}, but it must be a list of counts.")
    if isinstance(values, Mapping):
        raise InvalidInput(
            f"{name} is {brief(values)}, but it must be a list, unless `alphabet` names all "
            "symbols: those that never occur change the length too."
        )
    if not (counts := read_list(values, name)):
        raise InvalidInput(f"{name} is empty, but it needs at least one entry.")
    if is_pandas(values):
        check_no_total(values.items(), name)
    return counts


def read_counts(
    values: Iterable[Number], name: str = "counts", alphabet: AlphabetLike | None = None
) -> tuple[int, ...]:
    """Read one count for each symbol.

    >>> from collections import Counter
    >>> read_counts([3, "7", 0.0]), read_counts(Counter("abb"), alphabet="abc")
    ((3, 7, 0), (1, 2, 0))
    """
    plain = alphabet is None and (type(values) is list or type(values) is tuple) and values
    counts: Any = plain or unread_counts(values, name, alphabet)
    for count in counts:
        if type(count) is not int or not 0 <= count < _COUNT_BOUND:
            return tuple(read_count(count, f"{name}[{i}]") for i, count in enumerate(counts))
    return tuple(counts)


def read_count(value: Number, name: str) -> int:
    """Read one count."""
    if (count := read_integer(value, name)) >= _COUNT_BOUND:
        limits.COUNT_DIGITS.check(float("inf"), f"{name} is {brief(count)}.")
    return count
