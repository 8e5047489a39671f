"""Telling a labelled table's totals from its counts."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from exactmdl.exact.errors import InvalidInput
from exactmdl.exact.rationals import brief
from exactmdl.exact.reading import Number, read_number

if TYPE_CHECKING:
    import sympy

_LEAST_WITH_TOTAL = 3  # Of two entries, each is the sum of the others whenever they are equal.
# A rounded total may be off by a hundredth of itself. The sum of all entries holds the total twice,
# so that is one part in 200 of the sum.
_ROUNDING_PARTS = 200

# The words for a total, in English and then in other languages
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


def _read_cell(cell: "Number | sympy.Expr", name: str) -> "int | Fraction | sympy.Expr":
    """Read a cell so that sums are exact, which those of floats and of numpy's integers are not."""
    symbolic = getattr(cell, "free_symbols", None)
    return cell if type(cell) is int or symbolic else read_number(cell, f"A cell of {name}")


def check_no_total(items: Iterable[tuple[object, Number]], name: str) -> None:
    """Refuse labelled entries that came with their total, as a row of a table may.

    A total of fractions may have been rounded, so there a hundredth either way is still a total.
    """
    listed = list(items)
    if len(listed) < _LEAST_WITH_TOTAL:
        return
    named = [(label, cell) for label, cell in listed if is_total(label)]
    if not named:
        return
    cells = [_read_cell(cell, name) for _, cell in listed]
    whole = sum(cells)
    may_be_rounded = any(getattr(cell, "denominator", 1) != 1 for cell in cells)
    totals = [(label, _read_cell(cell, name)) for label, cell in named]
    plain = whole - sum(cell for _, cell in totals)  # A stacked table has subtotals as well.

    def is_negligible(excess: object) -> bool:
        if excess == 0:
            return True
        return may_be_rounded and type(excess) is Fraction and _ROUNDING_PARTS * abs(excess) < whole

    for label, cell in totals:
        if is_negligible(2 * cell - whole) or (plain and is_negligible(cell - plain)):
            raise InvalidInput(
                f"The entry {brief(label)} of {name} is the sum of the others. Drop it, or pass "
                "a list to count it."
            )


def total_row(
    rows: Sequence[Sequence[Number]], labels: Sequence[object], side: str = "row", advice: str = ""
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
    if len(rows) < _LEAST_WITH_TOTAL:
        return None
    for which, i in ("last", len(rows) - 1), ("first", 0):
        worded = isinstance(labels[i], str | tuple)
        if worded and adds_up(i) and any(rows[i]):
            raise InvalidInput(
                f"The {which} {side} is the sum of the others, like a total. {advice}"
            )
    return None


def without_totals(
    rows: list[Sequence[Number]],
    row_labels: Sequence[object],
    column_labels: Sequence[object],
    name: str,
) -> list[Sequence[Number]]:
    """Return the unread rows of a labelled table, less its row and its column of totals."""
    advice = f"Drop it from {name}, or pass a plain array, such as .to_numpy(), to count it."
    for side, labels in ("row", row_labels), ("column", column_labels):
        worded = any(isinstance(label, str | tuple) for label in labels)
        if rows and worded:
            i = total_row(rows, list(labels), side, advice)
            if i is not None:
                del rows[i]
        rows = list(zip(*rows, strict=True))  # Transposed twice, the table stands as it did.
    return rows


def check_no_total_column(labels: Iterable[object], name: str) -> None:
    """Refuse a column that is named as a total, where the rows are too many to add up exactly."""
    for label in labels:
        if is_total(label):
            raise InvalidInput(
                f"{name} has the column {brief(label)}. Drop it, or pass .to_numpy() to count it."
            )
