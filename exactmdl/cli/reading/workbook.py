"""A sheet of a workbook as comma-separated text, so that one reader serves both."""

import csv
import io

from exactmdl.cli.output.text import listing
from exactmdl.exact import InvalidInput, brief, limits

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # Of .xlsx and .ods, and of .xls.


def is_workbook(data: bytes) -> bool:
    return data.startswith(SIGNATURES)


def cell_text(value: object) -> str:
    """A workbook stores every number as a double. Its shortest decimal is what was typed.

    >>> cell_text(0.1), cell_text(12.0), cell_text(1e23)
    ('0.1', '12', '1e+23')
    """
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def sheet_as_csv(data: bytes, name: str, wanted: str | None) -> tuple[str, str]:
    """The text and the name of the sheet that is wanted, or of the only one with data."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [wanted] if wanted in book.sheet_names else book.sheet_names
        merged = b"opendocument" not in data[:100]  # The library knows of none in .ods.
        found = (book.get_sheet_by_name(title, load_merged_cells=merged) for title in titles)
        sheets = [sheet for sheet in found if sheet.height]
    except CalamineError as error:
        raise InvalidInput(f"{name} is no text, and no workbook that opens: {error}.") from None
    # A sheet of notes has one column, and no number.
    tables = [s for s in sheets if s.width > 1 or any(type(v) is float for (v,) in s.to_python())]
    sheets = tables or sheets
    if not sheets:
        raise InvalidInput(f"{name} holds no filled cell{' in that sheet' * bool(wanted)}.")
    if len(sheets) > 1 or wanted not in (None, sheets[0].name):
        choice = listing(brief(sheet.name) for sheet in sheets)
        raise InvalidInput(f"{name}: choose a sheet with --sheet. Those with data are {choice}.")
    (sheet,) = sheets
    limits.CELLS.check(sheet.total_height * sheet.total_width, f"{name} reaches further.")
    text = io.StringIO()
    rows = sheet.to_python(skip_empty_area=False)  # So that a line is a row of the sheet.
    for (top, j), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:  # A label that is merged downwards heads each row.
            if any(value != "" for value in row[j + 1 :]) and (j == 0 or type(rows[top][j]) is str):
                row[j] = rows[top][j]
    csv.writer(text).writerows([cell_text(v).replace("\n", " ") for v in row] for row in rows)
    return text.getvalue(), sheet.name
