"""The figures of a summary are those of the inputs behind it."""

import math

import numpy as np

from exactmdl import recipes
from exactmdl.verify import check
from tests.corpus import textbook
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.diagnosis.helpers import quick


@quick
def test_the_everyday_errors_are_those_of_the_everyday_trials():
    report = check(textbook.dirichlet, "dirichlet")
    trials = [t for t in report.trials if t.size <= 10**6 and 1e-3 <= t.arguments[1] <= 1e3]
    assert report.everyday.inputs == len(trials) < report.inputs
    assert report.everyday.worst_absolute == max(trial.absolute for trial in trials)
    assert 0 < report.everyday.worst_relative < 1e-6


@quick
def test_an_answer_that_is_not_finite_makes_the_everyday_errors_infinite():
    report = check(lambda c: recipes.kt(c) if sum(c) != 35 else -np.inf, "kt", inputs=[([5, 30],)])
    assert report.everyday[2:] == (math.inf, math.inf)
