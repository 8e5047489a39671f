"""Tables and surveys that the tests of the readers share, and ways to read them."""

from functools import partial

from exactmdl.cli.reading.contingency import read_counts_table
from exactmdl.cli.reading.files import FileText
from exactmdl.cli.reading.layout_options import LayoutOptions, read_or_advise
from exactmdl.cli.reading.tally import LabelledCounts, joined

BERKELEY = [[1198, 1493], [557, 1278]]
CLEAN = "sex,admitted,rejected\nmen,1198,1493\nwomen,557,1278\n"


def lines(rows):
    return "\n".join(",".join(map(str, row)) for row in rows)


def read(text, **options):
    reader = partial(read_counts_table, FileText("t.csv", text))
    (rows, columns, cells), _ = read_or_advise(reader, LayoutOptions(**options))
    return LabelledCounts(list(map(joined, rows)), list(map(joined, columns)), cells)


PIECES = [*',,,;\t \n\n\n"|#.-', "1", "20", "0", "1,5", "2019", "a", "b c", "Total", "NA", "1e9"]
PIECES += ["id", "n", "note", "2+"]
TABLE = [[9, 8], [3, 12]]


def cells(cli, text, *options):
    report = cli.json("table", "-", *options, stdin=text)
    return [list(map(int, row)) for row in report["table"]["cells"]]


def observations(rows="mw", columns=("yes", "no"), table=TABLE):
    return [
        (rows[i], columns[j])
        for i, counts in enumerate(table)
        for j, count in enumerate(counts)
        for _ in range(count)
    ]


def saved(header, lines, mark=","):
    return "".join(mark.join(map(str, line)) + "\n" for line in [header, *lines] if line)


WORDS, CODES = observations(), observations("12", "01")
RAW = saved(["sex", "cured"], WORDS)
