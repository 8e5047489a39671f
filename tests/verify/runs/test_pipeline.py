"""What a report makes of a function that runs out of time."""

import math
import re
import time

import pytest

import exactmdl
from exactmdl.verify import check
from tests.verify.budgets import small_budgets  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_budgets")


@pytest.mark.parametrize("reach", [6, 5000])
def test_a_slow_function_fails_until_the_domain_is_narrowed_as_the_report_says(reach):
    def function(counts):
        return time.sleep(9 * (sum(counts) > reach)) or exactmdl.laplace(counts)

    report = check(function, "laplace", timeout=1)
    assert (report.verdict, report.worst_ulps, report.untried > 0) == ("inaccurate", math.inf, True)
    assert "Every finite answer is within 4 ulps" in report.explanation
    most = int(re.search(r"max_size=(\d+)", report.explanation)[1])
    assert check(function, "laplace", max_size=most, timeout=1)


def test_no_mistake_is_named_for_want_of_the_inputs_that_would_rule_it_out():
    def function(counts):
        return time.sleep(0.6 * (sum(counts) > 9)) or exactmdl.nml(counts)

    report = check(function, "nml", timeout=0.5)
    assert (report.verdict, report.mistake, list(report.regions)) == (
        "inaccurate",
        None,
        ["ordinary"],
    )
