"""A check goes far beyond the drawn inputs, and says how far it went."""

import sys

from exactmdl import recipes, verify
from exactmdl.verify import check


def test_a_table_that_ends_at_2_to_the_16_symbols_is_found():
    report = check(lambda counts: recipes.kt(counts[: 2**16]), "kt")
    assert (report.verdict, report.trigger) == ("wrong", "m >= 65537")


def test_a_correct_report_says_how_far_each_size_went():
    report = check(recipes.laplace, "laplace")
    largest = {
        "n": max(trial.size for trial in report.trials),
        "m": max(len(trial.arguments[0]) for trial in report.trials),
    }
    assert {name: high for name, (_, high) in report.reach.items()} == largest
    assert largest["n"] > 2**32
    assert f"m from 2 to {largest['m']:,}" in report.explanation
    assert largest["m"] > 2**16


def test_a_line_that_is_too_long_for_a_programs_buffer_is_left_out():
    script = (
        "import sys\nfrom math import lgamma, log\n"
        "while line := sys.stdin.readline(2**16):\n"
        "    c = [*map(int, line.split())]\n"
        "    print((lgamma(sum(c) + 1) - sum(lgamma(x + 1) for x in c)) / log(2))"
    )
    command = [sys.executable, "-Suc", script]
    report = verify.check_program(command, "log_multinomial", accept="rounding")
    assert report
    assert 2**12 < report.reach["m"][1] < 2**16
    assert "declined as too large" in report.explanation
