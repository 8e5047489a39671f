from fractions import Fraction

from exactmdl.complexity import regression_complexity
from exactmdl.complexity.regression import screened_costs
from tests.complexity.regression.screens import ROWS, drawn
from tests.complexity.regression.screens import few_rows as few_rows
from tests.complexity.regression.tables import check_predictive_code, split


def test_coarse_squares_choose_the_same_models(monkeypatch):
    monkeypatch.setattr(screened_costs, "_BITS", 3)
    monkeypatch.setattr(screened_costs, "_SHARPNESS", 0)
    rows = drawn(ROWS["small integers"], 1)
    check_predictive_code(regression_complexity(*split(rows)), rows)


def test_an_outlier_sends_the_race_to_exact_errors(monkeypatch):
    rows = drawn(ROWS["doubles"], 2)
    rows[-1] = (Fraction(10**12), *rows[-1][1:])
    monkeypatch.setattr(screened_costs.ScreenedCosts, "rounded", None)
    check_predictive_code(regression_complexity(*split(rows)), rows)
