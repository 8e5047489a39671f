from decimal import Decimal

import mpmath

from exactmdl.prediction import bounds
from tests.cli.commands.reference import COINS, by, digits


def test_loss_of_example_8(cli):
    report = cli.json("loss", "--example", 8, "--size", 3)
    rows = by("rule", report["losses"])
    assert {rule: (row["loss"], row["bound"]) for rule, row in rows.items() if rule != "bayes"} == {
        "dynamic": ("2", "24"),
        "dynamic-normalized": ("1", "6"),
        "static": ("4", "63"),
        "static-normalized": ("4", "96"),
        "hybrid": ("2", None),
    }
    assert Decimal(rows["bayes"]["loss"]) == digits(lambda: mpmath.mpf(13) / 18)
    assert {row["verdict"] for row in report["bounds"]} == {"holds"}
    (kl, _) = cli.json("loss", "--example", 8, "--rule", "bayes", "--loss", "kl")["bounds"]
    assert (kl["bound"], kl["verdict"]) == ("2", "attained")


def test_loss_follows_the_truth_and_the_tie_rule(cli):
    def static(*options, stdin=""):
        report = cli.json("loss", *options, "--rule", "static", "--horizon", 1, stdin=stdin)
        return report["losses"][0]["loss"], report["losses"][0]["bound"]

    assert static(COINS) == ("0.18", "84")
    assert static(COINS, "--truth", "fair") == ("0", "42")
    outside = '[truth]\ntype = "kt"\n[[model]]\ntype = "bernoulli"\ntheta = 0.4'
    assert static("-", stdin=outside) == ("0.02", None)
    arguments = "loss", "--example", 17, "--rule", "hybrid"
    assert cli.json(*arguments, "--tie", "weight")["losses"][0]["loss"] == "0"
    assert Decimal(cli.json(*arguments)["losses"][0]["loss"]) > 1


def test_a_broken_bound_gives_status_1(cli, monkeypatch):
    monkeypatch.setitem(bounds.CONSTANTS, "static", (1, "A false claim"))
    status, out, _ = cli("loss", "--example", 8, "--rule", "static")
    assert (status, out.splitlines()[-1]) == (1, "A bound fails.")


def test_an_infinite_horizon_and_our_sharp_bound(cli):
    arguments = "loss", "--example", 8, "--size", 3, "--rule", "static", "--horizon", "inf"
    report = cli.json(*arguments, "--loss", "hellinger", "--truth", "model 3")
    (row,) = report["losses"]
    assert (report["input"]["horizon"], row["loss"], row["bound"], row["ours"]) == (
        "inf",
        "4",
        "63",
        "4",
    )
    assert report["bounds"][-1]["verdict"] == "attained"
