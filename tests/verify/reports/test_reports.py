"""A whole report gives a reader what they can act on."""

from exactmdl.verify import check
from tests.corpus import textbook
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.diagnosis.helpers import quick
from tests.verify.implementations import lgamma_laplace


def test_an_inaccurate_report_shows_the_loss_its_reach_and_the_recipe():
    report = check(lgamma_laplace, "laplace")
    [returned], [value] = report.counterexample.returned, report.counterexample.exact
    assert abs(returned - value) > value / 100
    assert report.recipe == "exactmdl.recipes.laplace" and report.recipe in report.explanation
    assert 10**3 <= report.digits[12] < 10**5 and 10**9 <= report.digits[6] < 10**11
    assert check(lgamma_laplace, "laplace", max_size=report.digits[12], rel_tol=1e-12, seed=1)


@quick
def test_the_report_opens_with_short_lines_on_everyday_inputs():
    lines = str(check(textbook.laplace, "laplace")).splitlines()
    lead = " ".join(lines[1 : lines.index("")])
    assert lines[0] == "laplace: inaccurate"
    assert lead.startswith("On everyday inputs")
    assert all(words in lead for words in ("digits", "bits", "cancellation", "recipes.laplace"))
    assert max(map(len, lines[:-1])) <= 100
