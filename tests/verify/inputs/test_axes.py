"""The axes of an input have names that a user can run."""

import pytest

from exactmdl.verify import Counts, Float, Integer, check
from tests.verify.budgets import small_budgets  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_budgets")


@pytest.mark.parametrize(
    ("arguments", "trigger"),
    [
        ({"N": Integer(0, 10**6), "n": Integer(0, 10**6)}, "n >= 300"),
        ({"m": Integer(0, 10**6), "n": Integer(0, 10**6)}, "m + n >= 5000"),
        ({"v": Integer(-(10**6), 10**6)}, "v <= -501"),
        ({"a": Float(1e-6, 1e6), "b": Float(1e-6, 1e6)}, "min(a, b) < 0.5"),
        ({"m": Float(0, 9), "n": Counts()}, "sum(n) >= 1000"),
        ({"counts": Counts(), "n": Integer(0, 10**6)}, "sum(counts) >= 1000"),
        ({"m": Counts(), "other": Counts()}, "len(other) >= 5"),
    ],
)
def test_a_trigger_is_python_in_the_arguments_whatever_their_names(arguments, trigger, monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr("exactmdl.verify.inputs.derived.BUDGET", 600)
    fails = eval(f"lambda {', '.join(arguments)}: {trigger}")
    report = check(lambda *given: 7 + fails(*given), lambda *given: 7, arguments=arguments)
    assert (report.verdict, report.trigger) == ("wrong", trigger)
