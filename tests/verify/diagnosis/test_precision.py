"""Lost digits are told apart from a wrong formula."""

import pytest

from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.diagnosis.helpers import of_the_corpus, quick


@quick
@pytest.mark.parametrize("story", ["pi typed as 3.14159", "log2(e) typed as 1.4427"])
def test_a_short_constant_costs_digits(story):
    report = of_the_corpus(story)
    assert (report.verdict, report.cause) == ("inaccurate", "fewer digits")
