import sys
from xml.etree import ElementTree

import pytest

DATA = "$\\frac$,_x <b>\x1b\n1,0\n3,1\n5,2\n7,3\n9,4\n11,5\n"


def test_labels_stay_text(cli, tmp_path):
    path = tmp_path / "a.svg"
    cli.text("regression", "-", "-y", "$\\frac$", "--degree", 2, "--plot", path, stdin=DATA)
    texts = {text.strip() for text in ElementTree.parse(path).getroot().itertext()}
    assert {"$\\frac$", "_x <b>\\x1b", "shortest: degree 1"} <= texts


@pytest.mark.parametrize(
    ("arguments", "name", "start"),
    [
        (["sequence", "docs/examples/sunspots.txt"], "a.PNG", b"\x89PNG"),
        (["loss", "--example", "static-kl", "--loss", "kl"], "a.svg", b"<?xml"),
        (["predict", "docs/examples/coins.toml", "0110"], "a.pdf", b"%PDF"),
    ],
)
def test_the_name_chooses_the_format(cli, tmp_path, arguments, name, start):
    cli.text(*arguments, "--plot", tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(("name", "message"), [("a.csv", ".png"), ("no/a.png", "folder")])
def test_a_bad_name_is_refused_before_the_work(cli, tmp_path, name, message):
    assert message in cli.error("sequence", "missing.txt", "--plot", tmp_path / name)


@pytest.mark.parametrize(("history", "heights"), [("", [8 / 15]), ("1", [8 / 15, 563 / 960])])
def test_a_plot_of_predictions_ends_with_the_next_symbol(cli, monkeypatch, history, heights):
    drawn = []
    monkeypatch.setattr("exactmdl.cli.options.draw", lambda charts, path: drawn.extend(charts))
    cli.text("predict", "docs/examples/coins.toml", history, "--rule=bayes", "--plot=a.png")
    assert drawn[0].series[0].y == heights


def test_values_past_the_doubles_are_refused(cli, tmp_path):
    data = "y,x\n1e400,1\n3,2\n5,4\n"
    assert "too large" in cli.error(
        "regression", "-", "--degree=1", "--plot", tmp_path / "a.png", stdin=data
    )
    assert not list(tmp_path.iterdir())


def test_without_matplotlib_the_message_says_what_to_install(cli, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    message = cli.error("sequence", "missing.txt", "--plot", tmp_path / "a.png")
    assert "python -m pip install matplotlib" in message


def labels(cli, path, *arguments, stdin=""):
    cli.text(*arguments, "--plot", path, stdin=stdin)
    return {text.strip() for text in ElementTree.parse(path).getroot().itertext()}


def test_a_log_axis_is_labelled_between_its_powers_of_ten(cli, tmp_path):
    nile = "regression", "docs/examples/nile.csv", "-y", "flow", "--degree=6", "--variance=1"
    shown = labels(cli, tmp_path / "a.svg", *nile)
    assert {"5,000,000", "10,000,000", "20,000,000", "code length (bits), log scale"} <= shown


def test_an_exact_fit_is_drawn_though_its_length_is_infinite(cli, tmp_path):
    arguments = "regression", "-", "--subsets", "--start=2"
    shown = labels(cli, tmp_path / "a.svg", *arguments, stdin="x,y\n1,2\n2,4\n5,10\n3,6")
    assert "shortest: x, an exact fit (−∞)" in shown
