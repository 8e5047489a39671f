"""Inputs that a reference has no value for."""

import pytest

from exactmdl import codes
from exactmdl.exact import exp
from exactmdl.verify import Integer, check
from exactmdl.verify.references import values
from tests.verify.budgets import small_budgets  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_budgets")


def test_inputs_on_which_the_reference_raises_are_counted_and_never_asked():
    def function(n, k):
        assert k <= n
        return float(codes.log_binomial(n, k).bits)

    report = check(function, codes.log_binomial, arguments=dict.fromkeys("nk", Integer(0, 1000)))
    assert report.verdict == "correct"
    assert f"{report.refused:,} that the reference has no value for" in report.explanation
    assert "the reference raised InvalidInput (k is" in report.explanation


def test_a_value_too_large_to_have_an_ulp_is_left_out():
    report = check(lambda z: 1.0, lambda z: exp(z), arguments={"z": Integer(0, 10**30)})
    assert report.verdict == "wrong"
    assert report.reach["z"][1] <= 10**6
    assert report.refused


def test_a_reference_that_hangs_is_interrupted(monkeypatch):
    def reference(n):
        while n > 500:
            pass
        return n

    monkeypatch.setattr(values, "LONGEST_WAIT", 0.5)
    report = check(abs, reference, arguments={"n": Integer(0, 10**6)})
    assert report.reach["n"][1] <= 500
    assert report.refused
    assert "takes more than 0.5 s" in report.explanation
