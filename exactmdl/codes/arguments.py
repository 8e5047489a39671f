"""Reading what the closed forms take: counts, weights, α and tables."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from typing import Any, TypeAlias, TypeVar

from flint import fmpq

from exactmdl.codes.vectors import cells
from exactmdl.exact import (
    InvalidInput,
    Number,
    brief,
    in_order,
    labelled,
    limits,
    read_counts,
    read_list,
    read_number,
    read_positive,
    to_fmpq,
)
from exactmdl.exact.data import (
    Alphabet,
    AlphabetLike,
    aligned_rows,
    as_rows,
    is_frame,
    is_one_value,
    is_pandas,
    read_alphabet,
    read_count,
    unread_counts,
)
from exactmdl.exact.rationals import height
from exactmdl.exact.totals import check_no_total, total_row

T = TypeVar("T")
CountsLike: TypeAlias = Iterable[Number] | Mapping[Any, Number]
AlphaLike: TypeAlias = Number | CountsLike
TableLike: TypeAlias = Iterable[CountsLike]
Table: TypeAlias = tuple[tuple[int, ...], ...]


def seen(counts: CountsLike, name: str = "counts") -> Iterable[Number]:
    """The entries of a mapping, for a form to which symbols that never occur add nothing."""
    if not isinstance(counts, Mapping):
        return counts
    if not isinstance(counts, Counter):  # What a Counter holds was counted, whatever its name.
        check_no_total(counts.items(), name)
    return counts.values()


def two_counts(counts: CountsLike, name: str = "counts") -> list[Any]:
    """The unread counts of a coin's sides. Labelled counts may leave one out."""
    entries = read_list(seen(counts, name), name)
    short = len(entries) < 2 and labelled(counts, name) is not None
    return [*entries, 0, 0][:2] if short else entries


def read_each(
    read: Callable[[Any, str], T], values: Any, name: str, alphabet: AlphabetLike | None = None
) -> tuple[T, ...]:
    """Read an entry for each symbol."""
    entries = unread_counts(values, name, alphabet)
    return tuple(read(entry, f"{name}[{i}]") for i, entry in enumerate(entries))


def read_real(value: Number, name: str) -> fmpq:
    """Read an observation. A float means its stored value."""
    return to_fmpq(read_number(value, name))


def read_weight(value: Number, name: str) -> int | fmpq:
    """Read a count or a probability. A float means its stored value."""
    if (weight := read_number(value, name)).numerator < 0:
        raise InvalidInput(f"{name} is {brief(value)}, but no weight is negative.")
    return weight.numerator if weight.denominator == 1 else to_fmpq(weight)


def read_weights(weights: Iterable[Number], name: str = "weights") -> tuple[int | fmpq, ...]:
    """Read a weight for each symbol."""
    entries = unread_counts(weights, name)
    plain = set(map(type, entries)) == {int} and min(entries) >= 0
    return tuple(entries) if plain else read_each(read_weight, entries, name)


def _alphabet_of(counts: Any, alpha: Any) -> AlphabetLike | None:
    """The alphabet in which counts meet α: its labels if both have some, and else 0, 1, …."""
    if is_one_value(alpha):
        return None
    names, keys = labelled(alpha, "alpha"), labelled(counts, "counts")
    if names is None:
        return None if keys is None else len(alpha)
    return len(counts) if keys is None else list(names)


def read_prior(value: Number, name: str) -> fmpq:
    """Read one positive parameter."""
    return to_fmpq(read_positive(value, name))


def check_priors(priors: Iterable[fmpq], uses: int = 1) -> None:
    """Refuse priors so long that the terms which each hold one would not fit in memory."""
    limits.FORM_BITS.check(
        uses * sum(map(height, priors)), "A prior with fewer digits still works."
    )


ENTRY_READERS: dict[Any, Callable[[Any, str], Any]] = {
    "count": read_count,
    "weight": read_weight,
    "real": read_real,
    "parameter": read_prior,
}


def read_alpha(
    alpha: AlphaLike, alphabet: Alphabet, read: Callable[[Any, str], T]
) -> tuple[T, ...]:
    """Read Dirichlet's α with `read`: one number for all symbols, or one for each."""
    if is_one_value(alpha):
        return (read(alpha, "alpha"),) * len(alphabet)
    entries = in_order(alpha, alphabet, "alpha", absent=None)
    return tuple(read(a, f"alpha[{i}]") for i, a in enumerate(entries))


def counts_and_alpha(
    counts: Any, alpha: Any, alphabet: AlphabetLike | None
) -> tuple[list[Any], Any, Alphabet]:
    """Put counts in the order of an alphabet in which α can be read too."""
    counts, alpha = _kept(counts, "counts"), alpha if is_one_value(alpha) else _kept(alpha, "alpha")
    if alphabet is None and (alphabet := _alphabet_of(counts, alpha)) is None:
        entries = unread_counts(counts)
        return entries, alpha, tuple(range(len(entries)))
    symbols = read_alphabet(alphabet)
    return in_order(counts, symbols, "counts"), alpha, symbols


def _kept(values: Any, name: str) -> Any:
    """A collection that can be read twice, which a generator cannot."""
    return values if is_pandas(values) or isinstance(values, Mapping) else read_list(values, name)


def _without_totals(
    rows: list[Any], row_labels: Sequence[Any], column_labels: Sequence[Any], name: str
) -> list[Any]:
    """The unread rows of a labelled table, less its row and its column of totals."""
    advice = f"Drop it from {name}, or pass a plain array, such as .to_numpy(), to count it."
    for side, labels in ("row", row_labels), ("column", column_labels):
        worded = any(isinstance(label, str | tuple) for label in labels)
        if rows and worded and (i := total_row(rows, list(labels), side, advice)) is not None:
            del rows[i]
        rows = list(zip(*rows, strict=True))
    return rows


def _rows(table: Any, name: str) -> list[Any]:
    """The unread rows. Rows that have labels are put in one order, and totals are left out."""
    rows = read_list(as_rows(table), name)
    if is_frame(table):
        return _without_totals(rows, table.index, table.columns, name)
    if set(map(type, rows)) <= {list, tuple}:
        return rows
    columns, rows = aligned_rows(rows, name)
    return _without_totals(rows, (), columns, name) if columns else rows


def read_rows(
    table: TableLike, read: Callable[[Any, str], tuple[T, ...]], name: str = "table"
) -> tuple[tuple[T, ...], ...]:
    """Read r rows of s entries."""
    rows = tuple([read(row, f"{name}[{i}]") for i, row in enumerate(_rows(table, name))])
    if not rows:
        raise InvalidInput(f"{name} has no rows.")
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InvalidInput(
                f"{name}[{i}] has {len(row)} cells, but {name}[0] has {len(rows[0])}."
            )
    return rows


def read_strata(
    tables: Iterable[TableLike] | Mapping[Any, TableLike],
    read: Callable[[Any, str], tuple[T, ...]],
    name: str = "tables",
) -> list[tuple[tuple[T, ...], ...]]:
    """Read a table for each stratum. An empty stratum may have no cells at all."""
    named = labelled(tables, name)
    strata = named if named is not None else dict(enumerate(read_list(tables, name)))
    filled = {
        label: read_rows(table, read, f"{name}[{brief(label)}]")
        for label, table in strata.items()
        if not isinstance(table, Sized) or len(table)
    }
    if named:
        check_no_total(((label, sum(cells(table))) for label, table in filled.items()), name)
    return list(filled.values())


def read_table(table: TableLike) -> Table:
    """Read r rows of s counts. A row or column of zeros is still a category.

    >>> read_table([[1, "2"], [0, 0]])
    ((1, 2), (0, 0))
    """
    return _plain_table(table) or read_rows(table, read_counts)


def _plain_table(table: Any) -> Table | None:
    """The table if it is lists of one length that hold small counts, which need no reading."""
    if type(table) is not list and type(table) is not tuple:
        return None
    for row in table:
        if (type(row) is not list and type(row) is not tuple) or not 0 < len(row) == len(table[0]):
            return None
        for cell in row:
            if type(cell) is not int or not 0 <= cell < 2**64:
                return None
    return tuple(map(tuple, table))
