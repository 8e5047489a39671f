import csv
import io
import json

import pytest


def test_json_is_the_default_and_the_same_seed_gives_the_same_bytes(cli):
    text = cli.text("vectors", "kt", "--seed", 3, "--max-size", 100)
    assert text == cli.text("vectors", "kt", "--seed", 3, "--max-size", 100, "--json")
    assert text != cli.text("vectors", "kt", "--seed", 4, "--max-size", 100)
    document = json.loads(text)
    assert (document["format"], document["version"], document["seed"]) == (
        "exactmdl-vectors",
        1,
        "3",
    )


def test_csv_by_the_name_of_the_file(cli, tmp_path):
    path = tmp_path / "laplace.csv"
    assert not cli.text(
        "vectors",
        "laplace",
        "-o",
        path,
        "--unit",
        "nats",
        "--digits",
        8,
        "--symbols",
        2,
        "--max-size",
        10,
    )
    rows = {row["counts"]: row for row in csv.DictReader(io.StringIO(path.read_text()))}
    assert (rows["3 7"]["decimal"], rows["3 7"]["probability"]) == ("7.1853870e+00", "1/1320")
    assert all(len(counts.split()) == 2 for counts in rows)


def test_lists_are_exact_where_they_are_short(cli):
    cases = cli.json("vectors", "least_squares", "--region", "large offset")["cases"]
    assert ["-12391/7", "31/35"] in [case["exact"] for case in cases]


def test_lines_are_what_a_program_reads(cli):
    assert "1 1 0;1 1 0\t1\n" in cli.text("vectors", "bdeu", "--format", "lines", "--max-size", 4)


def test_listing(cli):
    assert "predictive_least_squares(y, regressors, k)" in cli.text("vectors", "--list")
    described = cli.json("vectors", "universal_length", "--list")
    assert "codes n + 1" in [convention["name"] for convention in described["conventions"]]


def test_a_users_own_quantity_and_domain(cli, tmp_path):
    source = tmp_path / "own.py"
    source.write_text(
        "from exactmdl.verify import Quantity, Region\n"
        "regions = [Region('ordinary', 'all', examples=[(1,), (2,), (3,)])]\n"
        "square = Quantity('square', lambda n: n * n, {'n': int}, regions)\n"
        "odd = lambda n: n % 2\n"
    )
    cases = cli.json("vectors", f"{source}:square", "--where", f"{source}:odd")["cases"]
    assert [case["exact"] for case in cases] == ["1", "9"]
    assert "is an input" in cli.error("vectors", f"{source}:square", "-o", source)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--list"),
        (["laplas"], "Choose from"),
        (["k2", "--symbols", "2"], "--symbols is for counts"),
        (["g_statistic", "--unit", "nats"], "no convention 'nats'"),
        (["kt", "--json", "--format", "csv"], "exclude"),
        (["kt", "--digits", "1e9"], "limit"),
        (["kt", "--where", "math:sqrt"], "--where raised TypeError"),
        (["kt", "-o", "no/such/folder.json"], "folder does not exist"),
    ],
)
def test_bad_input(cli, arguments, message):
    assert message in cli.error("vectors", *arguments)
