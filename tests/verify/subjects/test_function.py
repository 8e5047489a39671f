"""Functions that are slow or hang."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from exactmdl.verify import check
from exactmdl.verify.subjects import function as running
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.subjects.functions import gamma

pytestmark = pytest.mark.usefixtures("small_budgets")


def test_a_slow_stretch_hides_no_fault_behind_it():
    def function(n):
        time.sleep(0.15 if 2**10 <= n <= 2**10 + 1 else 0)
        return gamma(n) + (n == 2**62 + 1)

    report = check(function, "elias_gamma")
    assert (report.verdict, report.untried) == ("inaccurate", 0)
    assert report.counterexample.arguments == (2**62 + 1,)


def test_every_region_is_tried_before_a_slow_one_runs_out_of_time():
    def function(n):
        time.sleep({65533: 0.05, 65534: 0.6}.get(n, 0))
        return field.iterations(n)

    report = check(function, "universal_length", timeout=0.5)
    assert (report.verdict, report.mistake) == ("wrong", "number of iterations")
    assert "large" in report.regions and "Kraft" in report.broken_laws[0]


def test_a_late_answer_fails_where_no_alarm_can_interrupt():
    def function(n):
        return time.sleep(0.6 * (n == 65536)) or gamma(n)

    with ThreadPoolExecutor() as pool:
        report = pool.submit(check, function, "elias_gamma", timeout=0.5).result()
    assert (report.verdict, report.counterexample.arguments) == ("inaccurate", (65536,))


def test_a_slow_function_is_spared_further_inputs_and_still_passes(monkeypatch):
    monkeypatch.setattr(running, "OPTIONAL_STAGE", 0)
    report = check(gamma, "elias_gamma")
    assert (report.verdict, report.untried, report.skipped > 0) == ("correct", 0, True)
    assert list(report.regions) == [region.name for region in report.quantity.regions]


def test_a_function_that_is_always_slow_runs_out_of_time_for_all_inputs():
    report = check(lambda n: time.sleep(0.008) or gamma(n), "elias_gamma", timeout=0.05)
    assert not report and "ran out of time" in report.explanation


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs SIGALRM")
def test_a_hang_is_a_finding_and_leaves_no_alarm_behind():
    def function(n):
        while n == 65536:
            try:
                time.sleep(1)
            except Exception:
                continue
        return gamma(n)

    handler = signal.getsignal(signal.SIGALRM)
    report = check(function, "elias_gamma", timeout=0.5)
    assert (report.verdict, report.counterexample.arguments) == ("inaccurate", (65536,))
    assert "no answer within 0.5 s" in report.explanation
    assert signal.getsignal(signal.SIGALRM) is handler
