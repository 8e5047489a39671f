"""Reading tables, and a table for each stratum, without their totals."""

from collections.abc import Callable, Iterable, Mapping, Sized
from typing import Any, TypeAlias, TypeVar

from exactmdl.exact import InvalidInput, Number, brief
from exactmdl.inputs.counts import CountsLike, needs_no_reading, read_count, read_each
from exactmdl.inputs.labels import aligned_rows, is_default_index, labelled
from exactmdl.inputs.lists import as_rows, is_frame, read_list
from exactmdl.inputs.totals import check_no_total, without_totals

_PLAIN_ROWS = {list, tuple}
T = TypeVar("T")
TableLike: TypeAlias = Iterable[CountsLike]
CountTable: TypeAlias = tuple[tuple[int, ...], ...]


def _unread_rows(table: Any, name: str) -> list[Any]:
    """Return a table's rows without its totals. Rows that have labels are put in one order."""
    rows = list(table) if type(table) is list else read_list(as_rows(table), name)
    if is_frame(table) and not all(map(is_default_index, table.axes)):
        return without_totals(rows, table.index, table.columns, name)
    if _PLAIN_ROWS.issuperset(map(type, rows)):
        return rows
    columns, rows = aligned_rows(rows, name)
    return without_totals(rows, (), columns, name) if columns else rows


def read_rows(
    read: Callable[[Number, str], T], table: TableLike, name: str = "table"
) -> tuple[tuple[T, ...], ...]:
    """Read r rows of s entries."""
    rows: list[tuple[T, ...]] = []
    for i, row in enumerate(_unread_rows(table, name)):
        if needs_no_reading(read, row):
            rows.append(tuple(row))
        else:
            rows.append(read_each(read, row, f"{name}[{i}]"))
        if len(rows[i]) != len(rows[0]):
            raise InvalidInput(
                f"{name}[{i}] has {len(rows[i])} cells, but {name}[0] has {len(rows[0])}."
            )
    if not rows:
        raise InvalidInput(f"{name} has no rows.")
    return tuple(rows)


def read_strata(
    read: Callable[[Number, str], Any],
    tables: Iterable[TableLike] | Mapping[Any, TableLike],
    name: str = "tables",
) -> list[tuple[tuple[Any, ...], ...]]:
    """Read a table for each stratum. An empty stratum may have no cells at all."""
    named = labelled(tables, name)
    strata = named if named is not None else dict(enumerate(read_list(tables, name)))
    filled = {
        label: read_rows(read, table, f"{name}[{brief(label)}]")
        for label, table in strata.items()
        if not isinstance(table, Sized) or len(table)
    }
    if named:
        check_no_total(((label, sum(map(sum, table))) for label, table in filled.items()), name)
    return list(filled.values())


def read_table(table: TableLike) -> CountTable:
    """Read r rows of s counts. A row or column of zeros is still a category.

    >>> read_table([[1, "2"], [0, 0]])
    ((1, 2), (0, 0))
    """
    return read_rows(read_count, table)
