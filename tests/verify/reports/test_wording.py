"""A diagnosis is put in the plainest words that are true."""

from exactmdl import recipes
from exactmdl.verify import check
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.diagnosis.helpers import quick


@quick
def test_a_result_of_0_is_called_that():
    report = check(lambda c: recipes.kt(c) if sum(c) < 500 else 0, "kt")
    assert report.explanation.startswith("It is wrong exactly when n >= 500. There it returns 0.")
