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

from tests.cli.commands.verifying import EXAMPLES, SAMPLES, judged, source, verdict
from tests.cli.conftest import ROOT
from tests.verify.budgets import small_budgets  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_budgets")
posix = pytest.mark.skipif(os.name != "posix", reason="needs process groups")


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
