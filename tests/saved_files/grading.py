"""What a command makes of a file, and of the advice in its message."""

import io
import json
import re
import shlex
from contextlib import redirect_stderr, redirect_stdout
from itertools import islice
from unittest.mock import patch

from exactmdl.cli import run
from exactmdl.cli.reading.workbook import sheet_as_csv
from tests.saved_files.writers import saved_measurements, saved_tables

READ, ADVISED, REFUSED = "read", "advised", "refused"
MISREAD, MISLED = "misread", "misled"
BARE = "bare"  # Misread, or misled, in a file of nothing but numbers.


def outcome(arguments, data):
    """The report as JSON, or else the message."""
    out, err = io.StringIO(), io.StringIO()
    stdin = io.TextIOWrapper(io.BytesIO(data))
    with patch("sys.stdin", stdin), redirect_stdout(out), redirect_stderr(err):
        status = run([*arguments, "--json", "--digits", "5"])
    return err.getvalue() if status == 2 else json.loads(out.getvalue())


def advice(message):
    """Each list of options that a message offers."""
    offers = re.findall(r"(?:Pass|; or) (-.*?) to [a-z]", message.partition(" Otherwise: ")[0])
    return [shlex.split(offer) for offer in offers]


def advised_reports(arguments, data, message):
    """The reports to which the advice leads. Advice that leads to a dead end gives None."""
    for options in advice(message):
        result = outcome([*arguments, *options], data)
        if isinstance(result, str):
            yield from list(advised_reports([*arguments, *options], data, result)) or [None]
        else:
            yield result


def grade(arguments, data, is_right):
    result = outcome(arguments, data)
    if not isinstance(result, str):
        return READ if is_right(result) else MISREAD
    reports = list(advised_reports(arguments, data, result))
    if not reports:
        return REFUSED
    return ADVISED if all(reports) and any(map(is_right, reports)) else MISLED


def shape(cells):
    """What is left of a table in whatever order its categories stand."""
    cells = [list(map(int, row)) for row in cells]
    return [sorted(map(sorted, lines)) for lines in (cells, zip(*cells, strict=True))]


def grade_table(data, table):
    return grade(["table", "-"], data, lambda r: shape(r["table"]["cells"]) == shape(table.values))


def grade_measurements(name, data, frame):
    """Without a header the response goes by its number, which row names push to the right."""
    headless = re.search("header=False|col.names=FALSE", name)
    named_rows = re.search("index=True|row.names=TRUE", name)
    response = ["-y", "2" if named_rows else "1"] if headless else []
    right = outcome(["regression", "-"], frame.to_csv(index=False).encode())

    def is_right(report):
        return [m["length"] for m in report["models"]] == [m["length"] for m in right["models"]]

    return grade(["regression", "-", *response], data, is_right)


def is_bare(data):
    """Whether a file has no word at all."""
    text = sheet_as_csv(data, "", None)[0] if data.startswith(b"PK") else data.decode()
    return not re.search("[a-z]", text)


def with_bare(grade, data):
    return BARE if grade in (MISREAD, MISLED) and is_bare(data) else grade


def graded_tables(survey, every=1):
    for name, data in islice(saved_tables(survey), 0, None, every):
        yield name, data, with_bare(grade_table(data, survey.table), data)


def graded_measurements(frame, every=1):
    for name, data in islice(saved_measurements(frame), 0, None, every):
        yield name, data, with_bare(grade_measurements(name, data, frame), data)
