"""Telling a labelled table's totals from its counts."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from exactmdl.exact.errors import InvalidInput
from exactmdl.exact.rationals import brief
from exactmdl.exact.reading import read_number

_TOTAL = re.compile(
    r"(?:.*[ _-]|sub|row|col)?totals?(?:[ _(].*)?|(?:row|col|column)?[ _]?sums?|all|overall"
    r"|margins?|σ|∑|(?:ins)?gesamt|gesamt(?:ergebnis|summe)|summ[ae]|zusammen|totale(?: \w+)?"
    r"|totales|totaux|totalt|(?:eind)?totaal|suma|somm[ae]|razem|ogółem|celkem"
    r"|összesen|ukupno|yhteensä|i alt|toplam|σύνολο|итого?|общий итог|всего|сумма|разом|всього"
    r"|[合総總总]?[計计]|합계|총계"
)


def is_total(label: object) -> bool:
    """Tell whether a label is a word for a total, whatever its letter case and punctuation.

    >>> is_total("Grand Total:"), is_total("Tall")
    (True, False)
    """
    if isinstance(label, tuple):
        return any(map(is_total, label))
    return isinstance(label, str) and bool(_TOTAL.fullmatch(label.casefold().strip(" :.*()")))


def _read_cell(cell: Any, name: str) -> Any:
    """Read a cell so that sums are exact, which those of floats and of numpy's integers are not."""
    symbolic = getattr(cell, "free_symbols", None)
    return cell if type(cell) is int or symbolic else read_number(cell, f"A cell of {name}")


def check_no_total(items: Iterable[tuple[Any, Any]], name: str) -> None:
    """Refuse labelled entries that came with their total, as a row of a table may.

    A total of fractions may have been rounded, so there a hundredth either way is still a total.
    """
    listed = list(items)
    if len(listed) < 3 or not (named := [item for item in listed if is_total(item[0])]):
        return
    cells = [_read_cell(cell, name) for _, cell in listed]
    whole, exact = sum(cells), all(getattr(cell, "denominator", 1) == 1 for cell in cells)
    totals = [(label, _read_cell(cell, name)) for label, cell in named]
    plain = whole - sum(cell for _, cell in totals)  # A stacked table has subtotals as well.

    def is_nothing(excess: Any) -> bool:
        return excess == 0 or (not exact and type(excess) is Fraction and 200 * abs(excess) < whole)

    for label, cell in totals:
        if is_nothing(2 * cell - whole) or (plain and is_nothing(cell - plain)):
            raise InvalidInput(
                f"The entry {brief(label)} of {name} is the sum of the others. Drop it, or pass "
                "a list to count it."
            )


def total_row(
    rows: Sequence[Sequence[Any]], labels: Sequence[object], side: str = "row", advice: str = ""
) -> int | None:
    """Return the index of the row that both adds up the others and is labelled as a total.

    If only one of the two holds, the table is refused with the advice. `side` is what the
    message calls a row. A row that is labelled with a number is always a category.

    >>> total_row([[1, 2], [3, 4], [4, 6]], ["yes", "no", "All"])
    2
    """
    if not isinstance(rows, Sequence) or len(rows) != len(labels):
        raise InvalidInput(f"rows is {brief(rows)}, but it must list a row for each label.")

    def adds_up(i: int) -> bool:
        columns = ([_read_cell(x, "the table") for x in cells] for cells in zip(*rows, strict=True))
        return all(2 * column[i] == sum(column) for column in columns)

    named = [i for i, label in enumerate(labels) if is_total(label)]
    if len(named) > 1:
        raise InvalidInput(f"{len(named)} {side}s are totals. Delete the subtotals.")
    if named and not adds_up(named[0]):
        raise InvalidInput(
            f"The {side} {brief(labels[named[0]])} is not the sum of the others. {advice}"
        )
    if named:
        return named[0]
    for which, i in ("last", len(rows) - 1), ("first", 0):
        worded = isinstance(labels[i], str | tuple)
        if len(rows) > 2 and worded and adds_up(i) and any(rows[i]):
            raise InvalidInput(
                f"The {which} {side} is the sum of the others, like a total. {advice}"
            )
    return None


def without_totals(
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


def check_no_total_column(labels: Iterable[object], name: str) -> None:
    """Refuse a column that is named as a total, where the rows are too many to add up exactly."""
    for label in filter(is_total, labels):
        raise InvalidInput(
            f"{name} has the column {brief(label)}. Drop it, or pass .to_numpy() to count it."
        )
