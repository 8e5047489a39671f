"""The variants of selection and of the prediction rules get their verdicts and their names."""

from functools import partial

import pytest

from exactmdl.prediction import RULES
from exactmdl.verify import check
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.quantities.verdicts import found

pytestmark = pytest.mark.usefixtures("small_budgets")


def first_best(models, weights, history):
    scores = field.masses(models, weights, history)
    return scores.index(max(scores))


def test_selection_is_compared_exactly():
    check_select = partial(found, quantity="select", max_size=100)
    assert check_select(field.select) == ("correct", "", None)
    assert check_select(first_best) == ("convention", "ties to the lowest index", None)
    report = check(partial(field.select, number=float), "select", max_size=100, abs_tol=10)
    assert report.verdict == "inaccurate"
    assert report.regions["ties"].failed and not report.regions["ordinary"].failed
    assert check(partial(field.select, number=float), "select", max_size=100, accept="rounding")


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_passes_as_itself_and_is_named_as_another(rule):
    function = partial(field.predict, rule=rule)
    other = [*RULES, *RULES][list(RULES).index(rule) + 1]
    assert found(function, rule, max_size=20) == ("correct", "", None)
    assert found(function, other, max_size=20) == ("wrong", "", f"the {rule} rule")


def test_predictions_that_do_not_sum_to_one_break_a_law():
    report = check(partial(field.predict, rule="dynamic"), "dynamic-normalized", max_size=20)
    assert report.broken_laws[0].startswith("predictions sum to 1, but")
