import json
from fractions import Fraction

import click
import pytest

from exactmdl.cli.output.render import Style, as_json, as_text, number_text
from exactmdl.cli.output.report import CommandReport, Exact, Fact, Facts, ReportTable
from exactmdl.exact import INFINITY, Real, code_length, log


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (Real(300), 5, "300"),
        (Real(0), 5, "0"),
        (Real("0.25"), 5, "0.25"),
        (Real("0.250001"), 5, "0.25000"),
        (3 + log(1 + Fraction(1, 10**50)), 5, "3.0000"),
        (Real("0.125"), 2, "0.12"),
        (Real(12345), 5, "12345"),
        (Real(100001), 5, "1.0000e+05"),
        (Real(100000), 5, "1e+05"),
        (Real(96), 1, "1e+02"),
        (-INFINITY, 5, "-inf"),
        (code_length("1/8"), 5, "3"),
        (Fraction(1, 3), 1, "1/3"),
    ],
)
def test_only_an_exact_value_loses_its_trailing_zeros(value, digits, text):
    assert number_text(value, Style(digits, "bits")) == text


def text(sections, digits=20, room=None):
    return click.unstyle(as_text(CommandReport("T", sections), Style(digits, "nats"), room))


@pytest.mark.parametrize("room", [None, 20, 80])
def test_no_number_is_broken_at_any_width(room):
    table = ReportTable(
        "t", {"a": "A", "b": "B"}, [[log(2), log(3)], [log(5), log(7)]], [1], "best"
    )
    shown = text([table], 300, room)
    assert all(f"{log(n):#.300g}" in shown.split() for n in (2, 3, 5, 7))
    assert max(line.count(".") for line in shown.splitlines()) == (1 if room else 2)
    assert shown.count("<- best") == 1


def test_columns_line_up_beside_wide_characters():
    table = ReportTable(
        "t", {"a": "Name", "b": "Value"}, [["日本語", Real("10.5")], ["é", Real("2.25")]]
    )
    assert text([table]).splitlines()[-2:] == ["日本語  10.5", "é        2.25"]


def test_labels_stay_text():
    label = "[bold]$x$ =1+1\x1b[2J\n\u202e"
    report = CommandReport(
        label, [Facts("f", [Fact("k", label, label)]), ReportTable("t", {"k": label}, [[label]])]
    )
    shown = as_text(report, Style(5, "bits"))
    assert shown.count(r"[bold]$x$ =1+1\x1b[2J\n\u202e") == 5
    assert json.loads(as_json(report, Style(5, "bits")))["t"] == [{"k": label}]


def test_a_long_fraction_is_whole_in_json_and_absent_from_text():
    sections = [Facts("f", [Fact("p", "P", Exact(Fraction(1, 10**5000))), Fact("n", "N", 7)])]
    assert text(sections) == "T\n\nN  7"
    document = json.loads(as_json(CommandReport("T", sections), Style(5, "bits")))
    assert document["f"] == {"p": "1/1" + "0" * 5000, "n": "7"}
