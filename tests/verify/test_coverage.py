"""Only an input that was answered and compared can pass, and a report says how far it went."""

import math
import sys

import numpy as np
import pytest

from exactmdl import InvalidInput, recipes, verify
from exactmdl.codes import elias_gamma
from exactmdl.verify import Quantity, Region, check
from tests.corpus.specimens import Specimen
from tests.verify.budgets import small_budgets  # noqa: F401

quick = pytest.mark.usefixtures("small_budgets")


def only_even(n):
    if n % 2:
        raise ValueError("odd")
    return elias_gamma(n)


def with_reference(reference):
    examples = [(n,) for n in range(1, 41)]
    return Quantity("own", reference, {"n": int}, [Region("ordinary", "all", examples=examples)])


def test_a_reference_that_refuses_every_input_passes_nothing():
    with pytest.raises(InvalidInput, match="No ordinary input can be compared"):
        check(lambda n: 42, with_reference(lambda n: only_even(2 * n + 1)))


def test_refused_inputs_are_counted_and_are_no_trials():
    report = check(lambda n: 2 * n.bit_length() - 1, with_reference(only_even))
    assert {trial.arguments for trial in report.trials} == {(n,) for n in range(2, 41, 2)}
    assert report.refused >= 20
    assert f"{report.refused} that the reference has no value for" in report.explanation


@quick
@pytest.mark.parametrize("error", [MemoryError, np.linalg.LinAlgError, ZeroDivisionError])
@pytest.mark.parametrize("options", [{}, {"accept": "rounding"}, {"abs_tol": 10**30}], ids=str)
def test_an_exception_passes_under_no_option(error, options):
    def laplace(counts):
        if sum(counts) == 1024:
            raise error
        return recipes.laplace(counts)

    report = check(laplace, "laplace", inputs=[([1000, 24],)], **options)
    assert not report
    assert report.counterexample.failure == f"raised {error.__name__}"


def test_an_exception_on_a_further_input_is_not_taken_for_slowness():
    def laplace(counts):
        if sum(counts) == 1024:
            raise MemoryError
        return recipes.laplace(counts)

    assert check(laplace, "laplace").trigger == "n == 1024"


@quick
def test_singular_normal_equations_are_not_accepted_as_rounding():
    def by_inverse(y, regressors):
        x = np.array([[1, *row] for row in regressors], float)
        return np.linalg.inv(x.T @ x) @ x.T @ np.array(y, float)

    stamps = [[1_700_000_000 + i] for i in range(3)]
    assert not check(by_inverse, "least_squares", accept="rounding", inputs=[([1, 3, 2], stamps)])


@quick
def test_a_pass_by_rounding_says_where_no_digit_is_left():
    single = Specimen("textbook", "textbook.dirichlet", format="binary32").build()
    report = check(single, "dirichlet", format="binary32", accept="rounding")
    assert report
    assert "rounding leaves no digit" in report.explanation


@quick
@pytest.mark.parametrize("name", ["g_statistic", "k2", "laplace", "nml", "ctw"])
def test_the_empty_input_is_tried(name):
    quantity = verify.find(name)

    def function(*arguments):
        size = len(arguments[0]) if name == "ctw" else np.sum(arguments[0], dtype=object)
        return quantity.reference(*arguments) if size else math.nan

    report = check(function, name, max_size=20)
    assert (report.verdict, report.trigger) == ("wrong", "n == 0")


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


def test_a_program_that_prints_more_lines_is_not_blamed_for_state():
    script = "while n := int(input()): print(n, 2 * n.bit_length() - 1, 0, sep='\\n')"
    report = verify.check_program([sys.executable, "-Suc", script], "elias_gamma", max_size=99)
    assert (report.verdict, report.cause) == ("wrong", "extra output")
