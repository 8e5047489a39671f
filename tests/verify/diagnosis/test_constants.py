"""A constant that guards a logarithm is recognised."""

import math

import pytest

from exactmdl.verify import check
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.diagnosis.helpers import quick


@quick
@pytest.mark.parametrize("guard", [1e-10, 1e-12, 1e-8])
@pytest.mark.parametrize(
    ("factor", "conventions"), [(1, ()), (math.log(2), ("nats",))], ids=["bits", "nats"]
)
def test_a_guard_in_a_logarithm_is_an_added_constant(guard, factor, conventions):
    def entropy(counts):
        shares = [c / max(sum(counts), 1) for c in counts]
        return -factor * sum(p * math.log2(p + guard) for p in shares)

    report = check(entropy, "entropy")
    assert (report.verdict, report.cause) == ("wrong", "added constant")
    assert report.conventions == conventions
