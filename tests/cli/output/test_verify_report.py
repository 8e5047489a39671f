import pytest

from tests.cli.commands.verifying import EXAMPLES, judged, source
from tests.verify.budgets import small_budgets  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_budgets")


def test_plot(cli, tmp_path):
    pytest.importorskip("matplotlib")
    path = tmp_path / "errors.svg"
    assert (
        cli(
            "verify",
            "laplace",
            f"{EXAMPLES}/lgamma_laplace.py:length",
            "--plot",
            path,
            "--region",
            "lopsided",
        )[0]
        == 1
    )
    assert "lopsided" in path.read_text()


def test_the_report_gives_the_trigger_and_the_residual(cli, tmp_path):
    target = source(tmp_path, "recipes.laplace(counts) + 2 * (sum(counts) >= 20)")
    arguments = ["laplace", target, "--max-size", 40]
    found = judged(cli, *arguments)["check"]
    assert (found["verdict"], found["trigger"], found["residual"]) == ("wrong", "n >= 20", "2")
    assert "Fails when n >= 20 Off by 2" in " ".join(cli("verify", *arguments).out.split())


def test_a_huge_error_is_drawn_at_the_top(cli, tmp_path):
    path = tmp_path / "errors.svg"
    status, out, _ = cli("verify", "laplace", source(tmp_path, "1e250"), "--plot", path)
    assert (status, out.splitlines()[0]) == (1, "laplace(counts): wrong")
    assert "4 ulps" in path.read_text()
