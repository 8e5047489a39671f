"""Reading a count, or a weight, for each symbol."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any, TypeAlias, TypeVar

from flint import fmpq

from exactmdl.exact import InvalidInput, Number, brief, limits, read_integer, read_number, to_fmpq
from exactmdl.inputs.alphabets import AlphabetLike, read_alphabet
from exactmdl.inputs.labels import in_order, is_default_index, labelled
from exactmdl.inputs.lists import is_pandas, read_list
from exactmdl.inputs.totals import check_no_total

T = TypeVar("T")
CountsLike: TypeAlias = Iterable[Number] | Mapping[Any, Number]

_COUNT_BOUND = 10**limits.COUNT_DIGITS.most


def read_count(value: Number, name: str) -> int:
    """Read one count."""
    count = read_integer(value, name)
    if count >= _COUNT_BOUND:
        limits.COUNT_DIGITS.check(float("inf"), f"{name} is {brief(count)}.")
    return count


def read_weight(value: Number, name: str) -> int | fmpq:
    """Read a count or a probability. A float means its stored value."""
    weight = read_number(value, name)
    if weight.numerator < 0:
        raise InvalidInput(f"{name} is {brief(value)}, but no weight is negative.")
    return weight.numerator if weight.denominator == 1 else to_fmpq(weight)


def unread_counts(
    values: Any, name: str = "counts", alphabet: AlphabetLike | None = None
) -> list[Any]:
    """Return an entry for each symbol, as it was given.

    A mapping leaves out zeros, so it needs the alphabet.
    """
    if alphabet is not None:
        return in_order(values, read_alphabet(alphabet), name)
    if isinstance(values, str):
        raise InvalidInput(f"{name} is {brief(values)}, but it must be a list of counts.")
    if isinstance(values, Mapping):
        raise InvalidInput(
            f"{name} is {brief(values)}, but it must be a list, unless `alphabet` names all "
            "symbols: those that never occur change the length too."
        )
    counts = read_list(values, name)
    if not counts:
        raise InvalidInput(f"{name} is empty, but it needs at least one entry.")
    if is_pandas(values) and not is_default_index(values.index):
        check_no_total(values.items(), name)
    return counts


def read_each(
    read: Callable[[Number, str], T], values: Any, name: str, alphabet: AlphabetLike | None = None
) -> tuple[T, ...]:
    """Read an entry for each symbol."""
    if alphabet is None and needs_no_reading(read, values):
        return tuple(values)
    entries = unread_counts(values, name, alphabet)
    if needs_no_reading(read, entries):
        return tuple(entries)
    return tuple(read(entry, f"{name}[{i}]") for i, entry in enumerate(entries))


def needs_no_reading(read: Callable[[Number, str], object], values: Iterable[object]) -> bool:
    """Tell a list of Python's integers that `read` would return as they are.

    To read each of them takes longer than most formulas do.
    """
    if read not in (read_count, read_weight) or type(values) not in (list, tuple):
        return False
    for value in values:
        if type(value) is not int or not 0 <= value < _COUNT_BOUND:
            return False
    return bool(values)


def read_counts(
    values: Iterable[Number], name: str = "counts", alphabet: AlphabetLike | None = None
) -> tuple[int, ...]:
    """Read one count for each symbol.

    >>> from collections import Counter
    >>> read_counts([3, "7", 0.0]), read_counts(Counter("abb"), alphabet="abc")
    ((3, 7, 0), (1, 2, 0))
    """
    return read_each(read_count, values, name, alphabet)


def seen(counts: CountsLike, name: str = "counts") -> Iterable[Number]:
    """Return a mapping's counts without their symbols, and any other collection as it is.

    This serves a formula to which symbols that never occur add nothing, as it needs no alphabet.
    """
    if not isinstance(counts, Mapping):
        return counts
    if not isinstance(counts, Counter):  # What a Counter holds was counted, whatever its name.
        check_no_total(counts.items(), name)
    return counts.values()


def two_counts(counts: CountsLike, name: str = "counts") -> list[Number]:
    """Return the unread counts of a coin's sides. Labelled counts may leave out those of 0."""
    entries = read_list(seen(counts, name), name)
    if len(entries) < 2 and labelled(counts, name) is not None:
        entries += [0] * (2 - len(entries))
    return entries


def paired(named: Mapping[str, CountsLike]) -> list[list[Number]]:
    """Return the unread entries of several collections, symbol by symbol. A missing label means 0.

    A collection with no labels has the symbols 0, 1, … in turn.

    >>> paired({"p": {"a": 1}, "q": {"b": 2, "a": 3}})
    [[1, 0], [3, 2]]
    """
    entries = {name: unread_counts(seen(x, name), name) for name, x in named.items()}
    labels = {name: labelled(x, name) for name, x in named.items()}
    lengths = [len(entries[name]) for name in named if labels[name] is None]
    if lengths:
        symbols = tuple(range(lengths[0]))
    else:
        every_label = chain.from_iterable(filter(None, labels.values()))
        symbols = tuple(dict.fromkeys(every_label))
    return [in_order(labels[name] or entries[name], symbols, name) for name in named]
