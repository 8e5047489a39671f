"""Loading a function, and a reference of one's own, on the command line."""

import pytest

from tests.cli.commands.verifying import EXAMPLES, judged, verdict
from tests.verify.budgets import small_budgets  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_budgets")
GRAPH = f"{EXAMPLES}/graph.py"
KINDS = "--argument", "v=Integer(2, 1e6)", "--argument", "e = integer(0,1e9)"
OWN = """
import math, mpmath, sympy
from exactmdl import verify
expression = sympy.log(sympy.Symbol("x"))
quantity = verify.formula(expression, {"x": verify.Float(0.5, 9)})
def noisy(x):
    print("thinking")
    return mpmath.log(x)
"""


@pytest.fixture
def own(tmp_path):
    (path := tmp_path / "own.py").write_text(OWN)
    return path


def test_a_check_a_sweep_and_a_baseline(cli, tmp_path):
    given = f"{GRAPH}:exact", f"{GRAPH}:length", *KINDS
    assert verdict(cli, *given, "--where", f"{GRAPH}:fits") == ("inaccurate",)
    swept = judged(cli, *given, "--sweep", "--max-size", 12, "--accept", "rounding")["check"]
    expected = sum(min(v * (v - 1) // 2, 12) + 1 for v in range(2, 13))
    assert (swept["verdict"], swept["inputs"]) == ("correct", str(expected))
    path = tmp_path / "errors.json"
    assert cli("verify", *given, "--save-baseline", path)[0] == 0
    assert cli("verify", *given, "--baseline", path)[0] == 0


def test_an_expression_and_a_described_quantity(cli, own):
    assert verdict(cli, f"{own}:quantity", "math:log2") == ("convention", "bits")
    found = judged(cli, f"{own}:expression", "math:log", "--argument", "x=Float(1e-6, 0.1)")
    assert (found["check"]["verdict"], found["check"]["certified"]) == ("correct", True)


def test_vectors_come_back_as_results(cli, own, tmp_path):
    given = f"{own}:noisy", "--argument", "x=Float(0.5, 9)"
    status, out, _ = cli("vectors", *given, "--format", "csv")
    assert (status, out[:3]) == (0, "id,")
    (path := tmp_path / "results.csv").write_text(out.replace(",hex,", ",result,", 1))
    status, out, _ = cli("verify", *given, "--results", path, "--max-ulps", 0)
    assert status == 0
    assert "not certified" in out


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("Counts()", "integer[]"),
        ("table", "integer[][]"),
        ("Sequence()", "integer[]"),
        ("Sequence(Float(-1, 1))", "number[]"),
    ],
)
def test_each_kind_is_spelled_as_in_python(cli, kind, name):
    status, out, _ = cli("vectors", "builtins:len", "--argument", f"x={kind}", "--list")
    assert status == 0
    assert f" {name}\n" in out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "give the kinds of its arguments"),
        (["--argument", "v"], "must be NAME=KIND"),
        (["--argument", "v=Counts", "--argument", "v=Counts"], "with a new name"),
        (["--argument", "v=print(1)"], "has the kind 'print(1)'"),
        (["--argument", "v=Integer(1, 10**6)"], "not a number such as"),
        (["--argument", "v=Integer(1, 5)"], "but the arguments are (v)"),
    ],
)
def test_a_bad_description_is_refused(cli, arguments, words):
    assert words in cli.error("verify", f"{GRAPH}:exact", f"{GRAPH}:length", *arguments)


def test_a_file_that_fails_to_load_fails_the_same_way_again(cli, tmp_path):
    path = tmp_path / "broken.py"
    path.write_text("import no_such_module\n")
    for _ in range(2):
        assert "No module named 'no_such_module'" in cli.error("verify", "laplace", f"{path}:f")
