"""A convention or a known mistake is named only if the function follows it."""

import math

import sympy

from exactmdl import verify
from exactmdl.verify import check
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.diagnosis.helpers import of_the_corpus, quick


@quick
def test_a_wrong_tie_rule_is_no_rounding():
    def select(models, weights, history):
        mass = field.masses(models, weights, history)
        return max(range(len(models)), key=lambda i: (mass[i], -weights[i], -i))

    report = check(select, "select", accept="rounding", max_size=40)
    assert (report.verdict, report.trigger, report.conventions) == ("wrong", "tie", ())


@quick
def test_an_extra_parameter_in_bic():
    def bic(y, regressors):
        return float(verify.find("bic").reference(y, regressors)) + math.log(len(y))

    report = check(bic, "bic")
    assert report.conventions or report.residual == sympy.log(sympy.Symbol("n"))


@quick
def test_yatess_correction_is_known_for_mutual_information():
    def corrected(table):
        n = sum(map(sum, table))
        return field.g_squared(table, yates=True) / (2 * n * math.log(2)) if n else 0

    report = check(corrected, "mutual_information", max_size=10**6)
    assert "Yates" in " ".join([report.mistake or "", *report.conventions])


def test_a_convention_with_a_wider_domain_than_its_quantity():
    report = of_the_corpus("the filter starts from the shock's covariance")
    assert report.conventions == ("conditional",)
