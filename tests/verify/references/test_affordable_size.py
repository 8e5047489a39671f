"""A reference that is slow on large inputs."""

import math

import pytest

from exactmdl.exact import log
from exactmdl.verify import Integer, check
from exactmdl.verify.references import affordable_size
from tests.verify.budgets import small_budgets  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_budgets")


def test_a_slow_reference_is_spared_large_inputs_and_the_report_says_so(monkeypatch):
    monkeypatch.setattr(affordable_size, "SLOW", 0.005)
    report = check(
        lambda n: math.lgamma(n + 1),
        lambda n: log(math.factorial(n)),
        arguments={"n": Integer(0, 10**18)},
        accept="rounding",
    )
    assert report.verdict == "correct"
    assert f"too slow for sizes above {report.reach['n'][1]:,}" in report.explanation
