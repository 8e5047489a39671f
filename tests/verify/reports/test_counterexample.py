"""The line of a counterexample is Python that passes just what the tolerance does."""

import math

import pytest

from exactmdl.verify.errors.tolerance import read_tolerance
from exactmdl.verify.inputs.arguments import thawed
from exactmdl.verify.reports.counterexample import counterexample
from exactmdl.verify.subjects.answers import read_answer

TOLERANCE = read_tolerance("binary64", 2, 0, 0)


def line(arguments, returned, exact):
    return counterexample("f", arguments, read_answer(returned), read_answer(exact), TOLERANCE).line


def passes(line, function):
    try:
        exec(line, {"f": function})
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize("steps", range(-4, 5))
def test_the_line_passes_the_floats_within_the_tolerance(steps):
    assert passes(line((1,), 0.0, 3.0), lambda n: 3 + steps * math.ulp(3)) == (abs(steps) <= 2)


@pytest.mark.parametrize(
    "argument", [(), (1, *[0] * 30, 2), ((7,) * 12,) * 11, "ab" + "c" * 20, "", 0.1]
)
def test_the_line_passes_the_argument_however_it_is_abbreviated(argument):
    assert passes(line((argument,), 0.0, 1.0), lambda given: given == thawed(argument))


def test_a_long_run_is_written_as_a_product():
    assert "f([1] + [0] * 30 + [2])" in line(((1, *[0] * 30, 2),), 0.0, 1.0)


def test_the_line_for_a_list_tests_its_length_or_its_worst_entry():
    assert line((1,), [1.0], [1.0, 2.0]).startswith("assert len(f(1)) == 2  #")
    assert " <= f(1)[1] <= " in line((1,), [1.0, 5.0], [1.0, 2.0])
