"""A slip is not taken for lost digits, and one cause hides no other."""

import math

import sympy

from exactmdl.verify import check
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.diagnosis.helpers import by_gammas, of_the_corpus, quick

m = sympy.symbols("m")


@quick
def test_a_slip_in_large_counts_is_no_lost_digit():
    def function(counts):
        return by_gammas(
            counts,
            lambda n, m: math.lgamma(n + m) - math.lgamma(m),
            lambda c: math.lgamma(c + (c < 10**4)),
        )

    report = check(function, "laplace", accept="rounding")
    assert (report.verdict, report.trigger) == ("wrong", "max(counts) >= 10000")
    assert sorted(report.counterexample.arguments[0]) == [0, 10000]
    at = (
        report.residual.subs(m, 2)
        .doit()
        .subs({sympy.IndexedBase("counts")[j]: c for j, c in enumerate([7, 2**14])})
    )
    assert at.expand(log=True) == 14


def test_underflow_is_found_beside_cancellation():
    report = of_the_corpus("the probability of the sequence is formed before its logarithm")
    assert "due to underflow" in report.explanation
    assert "overflow" not in report.explanation
