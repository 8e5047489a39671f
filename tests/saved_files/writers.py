"""Files as pandas, R and spreadsheets save them, under each combination of their options."""

import csv
import io
import shutil
import subprocess
import tempfile
from itertools import product
from pathlib import Path

import openpyxl

QUOTING = {"minimal": csv.QUOTE_MINIMAL, "all": csv.QUOTE_ALL, "text": csv.QUOTE_NONNUMERIC}
YES_NO = True, False


def by_pandas(frame, excel=True):
    """Each way to save a DataFrame or a Series, as (name, bytes)."""
    for index, header in product(YES_NO, YES_NO):
        if not index and frame.index.nlevels > 1:
            continue  # The labels would be lost, and the table with them.
        how = f"index={index}, header={header}"
        for quoting, code in QUOTING.items():
            text = frame.to_csv(index=index, header=header, quoting=code)
            yield f"to_csv({how}, quoting={quoting})", text.encode()
        text = frame.to_csv(index=index, header=header, sep=";", decimal=",")
        yield f"to_csv({how}, sep=;)", text.encode()
        if excel:
            frame.to_excel(file := io.BytesIO(), index=index, header=header)
            yield f"to_excel({how})", file.getvalue()
    if frame.index.nlevels == 1:
        yield "to_string()", frame.to_string().encode()


def with_margins(table, name):
    table = table.copy()
    table[name] = table.sum(axis=1)
    table.loc[name] = table.sum()
    return table


def pandas_tables(survey):
    counts = survey.table.stack()
    frames = {
        "observations": survey.observations,
        "size()": counts,
        "size().reset_index()": counts.reset_index(name="people"),
        "value_counts()": counts.sort_values(ascending=False).rename("count"),
    }
    for name, table in ("crosstab", survey.table), ("margins", with_margins(survey.table, "All")):
        frames[name] = table
        frames[f"{name}, no names"] = table.rename_axis(index=None, columns=None)
        frames[f"{name}.reset_index()"] = table.reset_index().rename_axis(columns=None)
    for name, frame in frames.items():
        for how, data in by_pandas(frame, excel=name != "observations"):
            yield f"pandas {name}: {how}", data


def as_spreadsheet(rows):
    """Rows as a workbook, and as the CSV that a spreadsheet exports in two locales."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    yield "xlsx", file.getvalue()
    width = max(map(len, rows))
    for delimiter, mark in (",", "."), (";", ","), ("\t", "."):
        text = io.StringIO()
        for row in rows:
            cells = [f"{v:g}".replace(".", mark) if isinstance(v, float) else v for v in row]
            csv.writer(text, delimiter=delimiter).writerow(cells + [None] * (width - len(row)))
        yield f"csv {delimiter!r}", text.getvalue().encode("utf-8-sig")


def spreadsheet_tables(survey):
    row_name, column_name = survey.observations.columns
    for margins, corner, titled in product(YES_NO, ["Row Labels", row_name, None], YES_NO):
        table = with_margins(survey.table, "Grand Total") if margins else survey.table
        rows = [[corner, *table.columns]]
        rows += [[label, *map(int, counts)] for label, counts in table.iterrows()]
        titles = [[f"Count of {column_name}", "Column Labels"]] if titled else []
        for how, data in as_spreadsheet(titles + rows):
            yield f"spreadsheet pivot: {margins=}, {corner=}, {titled=}, {how}", data


def by_r(kind, frame):
    """What `save.R` writes of a frame, or nothing where R is not installed."""
    if not shutil.which("Rscript"):
        return
    with tempfile.TemporaryDirectory() as folder:
        script = Path(__file__).with_name("save.R")
        subprocess.run(["Rscript", script, kind], input=frame.encode(), cwd=folder, check=True)
        for path in sorted(Path(folder).iterdir()):
            yield f"R {path.name}", path.read_bytes()


def saved_tables(survey):
    yield from pandas_tables(survey)
    yield from spreadsheet_tables(survey)
    in_order = survey.table.stack().reset_index(name="Freq")
    yield from by_r("table", in_order.to_csv(index=False))


def saved_measurements(frame):
    for how, data in by_pandas(frame):
        yield f"pandas measurements: {how}", data
    for how, data in as_spreadsheet([["Results"], [], [*frame.columns], *frame.values.tolist()]):
        yield f"spreadsheet measurements: {how}", data
    yield from by_r("measurements", frame.to_csv())
