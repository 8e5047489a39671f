import gzip
import io
import pickle
import sqlite3

import numpy as np
import pandas as pd
import pytest

FRAME = pd.DataFrame({"y": [1, 2], "x": [4, 3]})


def written(save):
    save(file := io.BytesIO())
    return file.getvalue()


def database():
    connection = sqlite3.connect(":memory:")
    FRAME.to_sql("data", connection)
    return connection.serialize()


FILES = {
    "ARFF": "% Trips\n\n@RELATION trips\n@attribute sky {a,b}\n@data\na\nb",
    "JSON": FRAME.to_json(orient="records"),
    "HTML or XML": FRAME.to_html(),
    "Stata": written(FRAME.to_stata),
    "numpy": written(lambda file: np.save(file, FRAME.to_numpy())),
    "pickle": pickle.dumps([[1, 2], [4, 3]]),
    "SQLite": database(),
    "gzip": gzip.compress(b"y,x\n1,4\n2,3", mtime=0),
}


@pytest.mark.parametrize("command", ["table", "regression"])
@pytest.mark.parametrize("name", FILES)
def test_a_format_that_is_not_read_is_named(cli, command, name):
    assert f"in the {name} format" in cli.error(command, "-", stdin=FILES[name])


def test_any_file_is_still_a_sequence_of_bytes(cli):
    assert "--format bytes" in cli.error("sequence", "-", stdin=FILES["gzip"])
    report = cli.json("sequence", "-", "--format=bytes", "--max-order=0", stdin=FILES["gzip"])
    assert report["input"]["length"] == str(len(FILES["gzip"]))
