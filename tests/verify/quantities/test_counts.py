"""The variants of the lengths from counts get their verdicts and their names."""

import math

import mpmath
import pytest

from exactmdl.verify import check
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.implementations import LN2, dirichlet_nats, precisely
from tests.verify.quantities.verdicts import found

pytestmark = pytest.mark.usefixtures("small_budgets")


def log_multinomial(counts):
    return mpmath.loggamma(sum(counts) + 1) - sum(mpmath.loggamma(c + 1) for c in counts)


@pytest.mark.parametrize(
    ("formula", "names"),
    [
        (dirichlet_nats, "nats"),
        (lambda counts: -dirichlet_nats(counts) / mpmath.ln2, "log-probability"),
        (lambda counts: dirichlet_nats(counts, mpmath.mpf(0.5)) / mpmath.ln2, "KT"),
        (lambda counts: -dirichlet_nats(counts, mpmath.mpf(0.5)), "nats, log-probability, KT"),
        (
            lambda counts: (dirichlet_nats(counts) - log_multinomial(counts)) / mpmath.ln2,
            "multinomial coefficient included",
        ),
    ],
)
def test_conventions_of_counts(formula, names):
    assert found(precisely(formula), "laplace") == ("convention", names, None)


def test_lgamma_cancels_on_lopsided_counts():
    report = check(lambda counts: field.lgamma_laplace(counts) * LN2, "laplace")
    assert (report.verdict, report.conventions) == ("inaccurate", ("nats",))
    assert report.regions["lopsided"].worst_ulps > 1e11
    assert "Its worst finite answer keeps no digit" in report.explanation


def test_a_running_product_underflows():
    report = check(field.running_product, "laplace", max_size=5000, max_ulps=100)
    assert report.verdict == "inaccurate"
    assert report.regions["long"].unbounded
    assert not report.regions["ordinary"].failed


@pytest.mark.parametrize(
    ("function", "name"),
    [
        (lambda c: field.lgamma_laplace(c) + math.lgamma(len(c)) / LN2, "(m-1)! left out"),
        (lambda c: field.lgamma_laplace([x for x in c if x] or [0]), "unseen symbols dropped"),
    ],
)
def test_a_mistake_is_named_though_its_formula_also_cancels(function, name):
    assert found(function, "laplace") == ("wrong", "", name)
    assert found(lambda c: function(c) + (c == [0, 900000]), "laplace") == ("wrong", "", None)


def test_units_confused():
    def length(counts):
        n = sum(counts)
        nats = -sum(c * math.log(c / n) for c in counts if c)
        return nats + (len(counts) - 1) / 2 * math.log2(n)

    assert found(length, "two_part_counts") == ("wrong", "", "units confused")
