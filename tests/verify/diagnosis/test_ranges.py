"""Underflow and overflow are named, and only where a range ends."""

import math

from exactmdl import recipes
from exactmdl.verify import check
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.diagnosis.helpers import ctw, quick

log2 = math.log2


def raw_ctw(sequence, depth, alphabet):
    return -log2(2.0 ** -ctw(sequence, depth, alphabet))


def test_underflow_is_named():
    report = check(raw_ctw, "ctw", accept="rounding")
    assert (report.verdict, report.cause, report.residual) == ("inaccurate", "underflow", None)


@quick
def test_a_decision_inverted_from_a_size_is_no_overflow():
    def inverted(counts):
        n = sum(counts)
        accepts = n <= recipes.laplace(counts)
        return accepts != (n >= 20)

    report = check(inverted, "fair_coin_test", max_size=10**4)
    assert (report.verdict, report.cause, report.trigger) == ("wrong", None, "n >= 20")
