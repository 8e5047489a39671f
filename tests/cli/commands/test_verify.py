import csv
import io
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.cli.conftest import ROOT
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.implementations import lgamma_laplace

pytestmark = pytest.mark.usefixtures("small_budgets")
EXAMPLES = "docs/examples/verify"
SAMPLES = ROOT / "tests" / "verify" / "samples"
posix = pytest.mark.skipif(os.name != "posix", reason="needs process groups")


def judged(cli, *arguments, stdin=b""):
    status, out, err = cli("verify", *arguments, "--json", stdin=stdin)
    report = json.loads(out)
    assert (status, err) == (int(report["check"]["verdict"] != "correct"), "")
    return report


def verdict(cli, *arguments, stdin=b""):
    found = judged(cli, *arguments, stdin=stdin)["check"]
    return found["verdict"], *found["conventions"]


def test_a_module_and_a_file(cli):
    assert verdict(cli, "kt", "exactmdl:kt", "--max-size", 50) == ("correct",)
    target = f"{EXAMPLES}/lgamma_laplace.py:length"
    report = judged(cli, "laplace", target, "--region", "lopsided")
    assert (report["check"]["verdict"], report["check"]["conventions"]) == ("inaccurate", ["nats"])
    assert report["counterexample"]["line"].startswith("assert ")
    narrow = ["--max-size", 100, "--rel-tol", "1e-12", "--unit", "nats"]
    assert verdict(cli, "laplace", target, *narrow) == ("correct", "nats")


def test_what_a_function_prints_or_raises_stays_out_of_the_terminal(cli, tmp_path):
    source = tmp_path / "json.py"
    source.write_text(
        "print('hello')\ndef f(n):\n    assert n < 2, '\\x1b[2J'\n    return print(n) or 0"
    )
    status, out, err = cli("verify", "log_star", f"{source}:f", "--max-size", 3)
    assert (status, "\x1b" in out, "hello" in out, "hello" in err) == (1, False, False, True)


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


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_the_c_example(cli, tmp_path):
    program = tmp_path / "nml"
    subprocess.run(["cc", "-O2", "-o", program, ROOT / EXAMPLES / "nml.c", "-lm"], check=True)
    command = ["nml", "--program", shlex.quote(str(program)), "--region", "lopsided"]
    assert verdict(cli, *command) == ("inaccurate", "nats")
    assert verdict(cli, *command, "--unit", "nats", "--rel-tol", "1e-6") == ("correct", "nats")


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_the_javascript_example(cli):
    command = ["universal_length", "--program", f"node {EXAMPLES}/log_star.js", "--max-size", 99]
    assert verdict(cli, *command) == ("convention", "constant 2.865064")


def program(body, start="pass"):
    """A program that runs `body` on each integer n, for which `right` is the answer."""
    script = (
        f"import os, sys, time\n{start}\nfor line in sys.stdin:\n"
        f"    n = int(line); right = 2 * n.bit_length() - 1\n    {body}"
    )
    return [
        "elias_gamma",
        "--program",
        shlex.join([sys.executable, "-Suc", script]),
        "--max-size",
        "300",
    ]


@pytest.mark.parametrize(
    ("body", "expected", "message"),
    [
        ("print(float(right).hex())", "correct", "It is within"),
        ("print(right, end='\\r\\n')", "correct", "It is within"),
        ("print('-nan' if n == 9 else right)", "wrong", "At 9 it returned nan"),
        ("print('error too big' if n > 200 else right)", "wrong", "'error too big'"),
        ("print('oops' if n == 9 else right)", "wrong", "exactly when n == 9"),
        ("print('Welcome')", "wrong", "printed 'Welcome', not a number"),
        ("sys.stdout.buffer.write(b'\\xff\\n')", "wrong", "not a number"),
        ("while True: print('1' * 999, end='')", "wrong", "not a number"),
        (
            "sys.exit('no memory')",
            "wrong",
            "exited with status 1 with no answer, saying 'no memory'",
        ),
        ("print(right); print(right)", "wrong", "more than one line for an input"),
        ("print('x' * 10**4, file=sys.stderr); print(right)", "correct", "It is within"),
        ("print('%g' % (right * 0.693147180559945))", "inaccurate", "more than 6 digits"),
        pytest.param(
            "os.kill(os.getpid(), 9) if n == 256 else print(right)",
            "wrong",
            "At 256 it was killed by signal 9",
            marks=posix,
        ),
    ],
)
def test_programs(cli, body, expected, message):
    report = judged(cli, *program(body))
    assert report["check"]["verdict"] == expected
    assert message in report["conclusion"]


def eventually(condition):
    stop = time.monotonic() + 30
    while not condition() and time.monotonic() < stop:
        time.sleep(0.02)
    return condition()


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")


def with_a_child(path, leave="None"):
    """Start-up code that forks a sleeper, and writes down both process ids."""
    return (
        f"child = os.fork() or {leave} or time.sleep(99) or os._exit(0)\n"
        f"with open({str(path)!r}, 'w') as file: print(os.getpid(), child, file=file)"
    )


needs_ps = pytest.mark.skipif(not shutil.which("ps") or os.name != "posix", reason="needs ps")


@needs_ps
@pytest.mark.parametrize(
    ("body", "message"),
    [("time.sleep(99)", "newline and flush it"), ("print(right)", "It is within")],
)
def test_neither_a_program_nor_its_child_is_left_running(cli, tmp_path, body, message):
    path = tmp_path / "pids"
    report = judged(cli, *program(body, with_a_child(path)), "--timeout", 0.5)
    assert message in report["conclusion"]
    assert eventually(lambda: all(map(has_ended, path.read_text().split())))


@needs_ps
@pytest.mark.skipif(not os.path.isdir("/proc"), reason="needs /proc")
def test_a_child_in_another_process_group_is_ended_too(cli, tmp_path):
    path = tmp_path / "pids"
    start = with_a_child(path, "os.setpgid(0, 0)")
    assert verdict(cli, *program("print(right)", start)) == ("correct",)
    assert eventually(lambda: all(map(has_ended, path.read_text().split())))


@needs_ps
def test_a_daemon_that_holds_the_pipes_does_not_hold_up_the_check(cli, tmp_path):
    path = tmp_path / "pids"
    report = judged(cli, *program("print(right)", with_a_child(path, "os.setsid()")))
    daemon = path.read_text().split()[1]
    assert not has_ended(daemon)
    os.kill(int(daemon), signal.SIGKILL)
    assert report["check"]["verdict"] == "correct"


def test_a_slow_program_is_told_how_to_narrow_the_domain(cli):
    report = judged(cli, *program("time.sleep(9 * (n > 200)); print(right)"), "--timeout", 0.5)
    assert report["check"]["verdict"] == "inaccurate"
    assert "--max-size" in report["conclusion"]


@needs_ps
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_ends_the_program_too(tmp_path, number):
    path = tmp_path / "pids"
    arguments = program("time.sleep(99)", with_a_child(path))
    with subprocess.Popen(
        [sys.executable, "-m", "exactmdl", "verify", *arguments, "--timeout", "60"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert eventually(lambda: path.exists() and path.read_text())
        process.send_signal(number)
    assert process.returncode == -number
    assert eventually(lambda: all(map(has_ended, path.read_text().split())))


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


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give one of"),
        (["math:log", "--program", "cat"], "Give one of"),
        (["./a.out"], "--program"),
        (["no_such_module:f"], "Cannot load no_such_module"),
        (["no_such_file.py:f"], "Cannot load no_such_file.py"),
        (["math:nothing"], "nothing named"),
        (["math:pi"], "cannot be called"),
        (["--program", "./no-such-program"], "Cannot run"),
        (["--program", "README.md"], "write ./README.md"),
        (["--program", r".\build\nml.exe"], r"Cannot run .\build\nml.exe:"),
        (["--program", "'open"], "quotation"),
        (["math:log", "--max-ulps", "many"], "max_ulps"),
        (["--results", Path(SAMPLES, "vectors-1.json")], 'no "result"'),
        (["--results", "-", "--max-size", "9"], "Every row"),
    ],
)
def test_bad_input(cli, arguments, message):
    assert message in cli.error("verify", "laplace", *arguments)


def test_a_file_that_fails_to_load_fails_the_same_way_again(cli, tmp_path):
    path = tmp_path / "broken.py"
    path.write_text("import no_such_module\n")
    for _ in range(2):
        assert "No module named 'no_such_module'" in cli.error("verify", "laplace", f"{path}:f")


def source(tmp_path, body):
    path = tmp_path / "mine.py"
    path.write_text(
        "import math, numpy as np\nfrom exactmdl import arrays, recipes\n"
        f"def f(counts, *rest):\n    return {body}\n"
    )
    sys.modules.pop(str(path), None)
    return f"{path}:f"


def test_the_report_gives_the_trigger_and_the_residual(cli, tmp_path):
    target = source(tmp_path, "recipes.laplace(counts) + 2 * (sum(counts) >= 20)")
    arguments = ["laplace", target, "--max-size", 40]
    found = judged(cli, *arguments)["check"]
    assert (found["verdict"], found["trigger"], found["residual"]) == ("wrong", "n >= 20", "2")
    assert "Fails when n >= 20 Off by 2" in " ".join(cli("verify", *arguments).out.split())


def test_rounding_is_named_and_accepted_on_request(cli):
    arguments = ["laplace", f"{EXAMPLES}/lgamma_laplace.py:length", "--unit", "nats"]
    arguments += ["--region", "lopsided"]
    found = judged(cli, *arguments)["check"]
    assert (found["cause"], found["recipe"]) == ("cancellation", "exactmdl.recipes.laplace")
    assert int(found["size_for_12_digits"]) < int(found["size_for_6_digits"])
    assert verdict(cli, *arguments, "--accept", "rounding") == ("correct", "nats")


def test_sweeps(cli, tmp_path):
    target = source(tmp_path, "arrays.dirichlet(counts, *rest)")
    options = ["--sweep", "--max-size", 9, "--symbols", 3, "--set", "alpha=1/4", "--vectorized"]
    found = judged(cli, "dirichlet", target, *options)["check"]
    assert (found["verdict"], found["inputs"]) == ("correct", "220")
    found = judged(cli, *program("print(right + (n == 77))")[:3], "--sweep", "--max-size", 99)
    assert (found["regions"][0]["failed"], found["counterexample"]["input"]) == ("1", "77")


def test_baselines_of_a_function(cli, tmp_path):
    path, target = tmp_path / "errors.json", f"{EXAMPLES}/lgamma_laplace.py:length"
    saving = ["verify", "laplace", target, "--save-baseline", path, "--max-size"]
    assert "inaccurate" in cli.text(*saving, 30)
    assert "--overwrite" in cli.error(*saving, 20)
    cli.text(*saving, 20, "--overwrite")
    assert (
        cli.json("verify", "laplace", target, "--baseline", path)["check"]["verdict"] == "no worse"
    )
    worse = source(tmp_path, "recipes.laplace(counts) * 0.693147180")
    status, out, _ = cli("verify", "laplace", worse, "--baseline", path, "--json")
    assert (status, json.loads(out)["regressions"][0]["line"][:7]) == (1, "assert ")
    cli.text("verify", "laplace", worse, "--baseline", path, "--slack", "1e9")


def test_baselines_of_a_program_and_of_results(cli, tmp_path):
    path = tmp_path / "errors.json"
    cli.text(
        "verify", "elias_gamma", "--results", "-", "--save-baseline", path, stdin="n,result\n5,5\n"
    )
    for answer, status in (5, 0), (6, 1):
        given = f"n,result\n5,{answer}\n"
        assert (
            cli("verify", "elias_gamma", "--results", "-", "--baseline", path, stdin=given)[0]
            == status
        )
        assert cli("verify", *program(f"print({answer})")[:3], "--baseline", path)[0] == status


def test_the_first_releases_baseline_opens(cli):
    target = f"{EXAMPLES}/lgamma_laplace.py:length"
    assert "no worse" in cli.text(
        "verify", "laplace", target, "--baseline", SAMPLES / "baseline-1.json"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--sweep"], "give a max_size (--max-size)"),
        (["--vectorized"], "--vectorized needs --sweep"),
        (["--slack", "2"], "--slack needs --baseline"),
        (["--baseline", "x", "--max-ulps", "9"], "--max-ulps does not go with --baseline"),
        (["--baseline", "no-such.json"], "--save-baseline"),
        (["--save-baseline", "no/such/folder.json"], "folder does not exist"),
        (["--sweep", "--max-size", "9", "--set", "alpha"], "NAME=VALUE"),
        (["--sweep", "--max-size", "9", "--set", "alpha=1"], "no parameter 'alpha'"),
        (["--sweep", "--max-size", "1e9"], "limit"),
    ],
)
def test_options_that_do_not_go_together(cli, arguments, message):
    assert message in cli.error("verify", "laplace", "exactmdl.recipes:laplace", *arguments)
