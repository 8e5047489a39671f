"""A sheet of a workbook as comma-separated text, so that one reader serves both."""

import csv
import io
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

from exactmdl.cli.output.text import listing
from exactmdl.exact import InvalidInput, brief, limits

SHEET_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
MEDIA_TYPE_BYTES = 100  # An OpenDocument file names its type from byte 38 on, uncompressed.


def cell_text(value: object) -> str:
    """A workbook stores every number as a double. Its shortest decimal is what was typed.

    >>> cell_text(0.1), cell_text(12.0), cell_text(1e23)
    ('0.1', '12', '1e+23')
    """
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).replace("\n", " ")


def uncomputed_cell(data: bytes, title: str) -> str | None:
    """The first formula of an .xlsx sheet that has no stored value. calamine shows none of them."""
    try:
        archive = ZipFile(io.BytesIO(data))
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        ids = {sheet.get("name"): sheet.get(SHEET_ID) for sheet in book.iterfind(".//{*}sheet")}
        targets = {link.get("Id"): link.attrib["Target"] for link in links}
        sheet = archive.read("xl/" + targets[ids[title]].removeprefix("/xl/"))
    except (BadZipFile, KeyError):  # Another kind of workbook.
        return None
    if b"</f>" not in sheet and b":f>" not in sheet:
        return None
    # XlsxWriter stores 0 for every formula, and asks whoever opens the file to compute them.
    never_computed = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    for cell in ElementTree.fromstring(sheet).iterfind(".//{*}c[{*}f]"):
        value = cell.findtext("{*}v")
        lacks_value = not value and cell.get("t") != "str"  # A formula may give an empty text.
        if lacks_value or (never_computed and value == "0"):
            return cell.get("r", "?")
    return None


def reports_merged_cells(data: bytes) -> bool:
    """Whether calamine can list the merged cells of this kind of workbook. For .ods it cannot."""
    return b"opendocument" not in data[:MEDIA_TYPE_BYTES]


def holds_table(sheet: CalamineSheet) -> bool:
    """Tell whether a sheet holds more than notes, which have one column and no number."""
    return sheet.width > 1 or any(type(value) in (int, float) for (value,) in sheet.to_python())


def choose_sheet(data: bytes, name: str, wanted: str | None) -> CalamineSheet:
    """The sheet that is wanted, or else the only visible one with data."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        merged = reports_merged_cells(data)
        titles = [wanted] if wanted in book.sheet_names else visible
        sheets = [book.get_sheet_by_name(title, load_merged_cells=merged) for title in titles]
    except CalamineError as error:
        raise InvalidInput(f"{name} is no text, and no workbook that opens: {error}.") from None
    filled = [sheet for sheet in sheets if sheet.height or uncomputed_cell(data, sheet.name)]
    found = list(filter(holds_table, filled)) or filled
    if not found:
        where = "that sheet" if wanted in book.sheet_names else "a visible sheet"
        raise InvalidInput(f"{name} holds no filled cell in {where}.")
    if len(found) > 1 or wanted not in (None, found[0].name):
        choice = listing(brief(sheet.name) for sheet in found)
        raise InvalidInput(f"{name}: choose a sheet with --sheet. Those with data are {choice}.")
    return found[0]


def fill_merged_label(rows: list[list[object]], top: int, bottom: int, j: int) -> None:
    """Repeat a label that is merged downwards in column j, in each row that has cells after it."""
    for row in rows[top + 1 : bottom + 1]:
        if all(value == "" for value in row[j + 1 :]):
            continue
        label = rows[top][j]
        if j == 0 or type(label) is str:  # Beyond the first column, a number is no label.
            row[j] = label


def sheet_as_csv(data: bytes, name: str, wanted: str | None) -> tuple[str, str]:
    """The text of a sheet, with a line for each of its rows, and the sheet's name."""
    sheet = choose_sheet(data, name, wanted)
    limits.CELLS.check(sheet.total_height * sheet.total_width, f"{name} reaches further.")
    if cell := uncomputed_cell(data, sheet.name):
        raise InvalidInput(
            f"{name}, cell {cell}: its formula has no stored value. Recalculate the workbook in a"
            " spreadsheet program, and save it."
        )
    cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows: list[list[object]] = [list(row) for row in cells]
    merged = sheet.merged_cell_ranges if reports_merged_cells(data) else []
    for (top, j), (bottom, _) in merged:
        fill_merged_label(rows, top, bottom, j)
    text = io.StringIO()
    csv.writer(text).writerows(map(cell_text, row) for row in rows)
    return text.getvalue(), sheet.name
