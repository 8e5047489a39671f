"""Files of results, as `vectors` writes them and as people save them."""

import csv
import io
import json

import pytest

from tests.cli.commands.verifying import SAMPLES, judged, verdict
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.implementations import lgamma_laplace

pytestmark = pytest.mark.usefixtures("small_budgets")


def with_results(text, result, delimiter=","):
    rows = list(csv.DictReader(io.StringIO(text)))
    output = io.StringIO()
    writer = csv.DictWriter(output, [*rows[0], "result"], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(row | {"result": result(row)} for row in rows)
    return output.getvalue()


@pytest.mark.parametrize(
    "name",
    [
        "bdeu",
        "markov_complexity",
        "hybrid",
        "select",
        "code_length",
        "nml_sum",
        "ctw",
        "fair_coin_test",
        "least_squares",
        "conditional_g_statistic",
        "arma_length",
    ],
)
def test_vectors_with_their_own_values_as_results_are_correct(cli, name):
    text = cli.text("vectors", name, "--format", "csv", "--max-size", 12)
    report = judged(cli, name, "--results", "-", stdin=with_results(text, lambda row: row["hex"]))
    assert (report["check"]["verdict"], report["check"]["inputs"]) == (
        "correct",
        str(text.count("\n") - 1),
    )


def test_results_keep_their_regions_whatever_the_seed(cli):
    text = cli.text("vectors", "laplace", "--format", "csv", "--seed", 5, "--region", "lopsided")
    results = with_results(text, lambda row: lgamma_laplace([*map(int, row["counts"].split())]))
    report = judged(cli, "laplace", "--results", "-", stdin=results)
    assert report["check"]["verdict"] == "inaccurate"
    assert "lopsided" in [region["region"] for region in report["regions"]]


def test_the_first_releases_vectors_open(cli):
    document = json.loads((SAMPLES / "vectors-1.json").read_text())
    for case in document["cases"]:
        case["result"] = float.fromhex(case["hex"])
    arguments = ["laplace", "--results", "-", "--max-ulps", 0]
    assert verdict(cli, *arguments, stdin=json.dumps(document)) == ("correct", "nats")
    document["cases"][-1]["result"], document["version"] = None, 1.0
    assert verdict(cli, *arguments, stdin=json.dumps(document)) == ("inaccurate", "nats")
    results = with_results((SAMPLES / "vectors-1.csv").read_text(), lambda row: row["decimal"])
    assert verdict(cli, *arguments, stdin=results) == ("correct",)


@pytest.mark.parametrize(
    "text",
    [
        "n,k,result\n10,3,6.906890595608519\n1000,1,9.965784284662087\n",
        "\ufeffRun 4\r\n\r\nResult;K;N\r\n"
        "6,906890595608519;3;10\r\n\r\n9,965784284662087;1;1.000\r\n",
        'n, k, result\n10, 3, 6.906890595608519E+00\n"1,000", 1.0, 9.965784284662087\n',
    ],
)
def test_results_as_people_save_them(cli, text):
    report = judged(cli, "log_binomial", "--results", "-", stdin=text)
    assert (report["check"]["verdict"], report["check"]["inputs"]) == ("correct", "2")


def test_spaces_in_a_lone_result_separate_thousands_and_an_unknown_region_is_ignored(cli):
    text = "region;counts;result\nsimple;535 535;1 074,7069600811383\n"
    report = judged(cli, "laplace", "--results", "-", stdin=text)
    assert (report["check"]["verdict"], report["regions"][0]["region"]) == ("correct", "long")


def test_lists_may_be_in_brackets_but_bare_commas_are_ambiguous(cli):
    text = 'y,regressors,result\n"[1, 2, 3]","[[0], [2], [4]]","[1.0, 0.5]"\n'
    assert verdict(cli, "least_squares", "--results", "-", stdin=text) == ("correct",)
    text = 'counts,result\n"1,200",15.309263\n'
    assert "[1, 200]" in cli.error("verify", "laplace", "--results", "-", stdin=text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("laplace", "counts,result\n3 7,0x1.4bb8e95d3f7dap+3\n"),
        ("fair_coin_test", "The result of run 4\n\ncounts;result\n5 5;TRUE\n"),
        ("g_statistic", "table,result\n100 200;300 600;0 0,0\n"),
    ],
)
def test_results_whose_cells_are_not_lone_numbers(cli, name, text):
    assert verdict(cli, name, "--results", "-", stdin=text) == ("correct",)


def test_results_without_a_header_and_in_binary32(cli):
    arguments = ["log_binomial", "--results", "-", "--no-header", "--max-ulps", "0.5"]
    assert verdict(cli, *arguments, "--format", "binary32", stdin="10 3 6.90689039\n") == (
        "correct",
    )


@pytest.mark.parametrize("text", ["counts\n3 7\n1 1\n8 9\n", "Run 4\n\nCounts\n3;7\n1;1\n8;9\n"])
def test_inputs_alone_are_not_offered_as_inputs_and_results(cli, text):
    status, _, err = cli("verify", "laplace", "--results", "-", stdin=text)
    assert status == 2
    assert "headings counts and result" in err
    assert "--no-header" not in err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("n,k,value\n10,3,6.9\n", "headings n, k and result"),
        ("n,result\n10,6.9\n", "no column is named 'k'"),
        ("n,k,result\n10,3,6.9\n11,3,\n", "row 3, column 3 ('result'): it is empty"),
        ("n,k,result\n10,3,6.9\n11,3,#NUM!\n", "'#NUM!' is not a number"),
        ("n,k,result\n1.23457E+15,3,6.9\n", "with all its digits"),
        ("n,k,result\n1e999999999,3,6.9\n", "row 2"),
        ("n,k,result\n10,3,1e999999999\n", "row 2"),
        ("n,k,result\n3,10,6.9\n", "row 2: the input has no reference"),
        ("n;k;result\n10;3;6,9\n11;3;7.4\n", "'7.4' lacks the decimal comma"),
        ("n,k,result\n10,3,6.9\n10,3,7.9\n", "two different results"),
        ('{"format": "exactmdl-vectors", "version": 2}', "Upgrade"),
        ('{"format": "exactmdl-vectors", "version": 1}', "'quantity' is missing"),
        ("[1, 2]", "is not a file with"),
        ((SAMPLES / "vectors-1.json").read_text(), "it is for 'laplace'"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_results(cli, text, message):
    assert message in cli.error("verify", "log_binomial", "--results", "-", stdin=text)
