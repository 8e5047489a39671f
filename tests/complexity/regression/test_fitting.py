from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.complexity import (
    fitted_values,
    least_squares,
    regression_complexity,
)
from exactmdl.exact import InvalidInput
from tests.complexity.regression.tables import split, tables

# J. W. Longley, JASA 62 (1967), 819–841, with the certified values of NIST's reference datasets.
LONGLEY = """
60323 83.0 234289 2356 1590 107608 1947
61122 88.5 259426 2325 1456 108632 1948
60171 88.2 258054 3682 1616 109773 1949
61187 89.5 284599 3351 1650 110929 1950
63221 96.2 328975 2099 3099 112075 1951
63639 98.1 346999 1932 3594 113270 1952
64989 99.0 365385 1870 3547 115094 1953
63761 100.0 363112 3578 3350 116219 1954
66019 101.2 397469 2904 3048 117388 1955
67857 104.6 419180 2822 2857 118734 1956
68169 108.4 442769 2936 2798 120445 1957
66513 110.8 444546 4681 2637 121950 1958
68655 112.6 482704 3813 2552 123366 1959
69564 114.2 502601 3931 2514 125368 1960
69331 115.7 518173 4806 2572 127852 1961
70551 116.9 554894 4007 2827 130081 1962
"""
CERTIFIED = """-3482258.63459582 15.0618722713733 -0.0358191792925910 -2.02022980381683
-1.03322686717359 -0.0511041056535807 1829.15146461355"""


def test_longley_matches_the_certified_values():
    table = [line.split() for line in LONGLEY.strip().splitlines()]
    y, regressors = [row[0] for row in table], [row[1:] for row in table]
    for ours, text in zip(least_squares(y, regressors), CERTIFIED.split(), strict=True):
        assert round(ours, len(text.partition(".")[2])) == Fraction(text)
    assert round(regression_complexity(y, regressors).residual(7), 9) == Fraction(
        "836424.055505915"
    )


@given(tables())
def test_the_final_estimate_solves_the_normal_equations(rows):
    c = regression_complexity(*split(rows))
    for k in c.parameters:
        residuals = [definitions.error(c.estimate_at(k), row) for row in rows]
        for place in range(1, k + 1):
            assert sum(e * row[place] for e, row in zip(residuals, rows, strict=True)) == 0
        assert c.residual(k) == sum(e * e for e in residuals)
        fitted = tuple(row[0] - e for row, e in zip(rows, residuals, strict=True))
        assert c.fitted(k) == fitted == fitted_values(c.estimate_at(k), split(rows)[1])


@given(tables(), st.booleans())
def test_least_squares_follows_the_definition(rows, intercept):
    k, data = len(rows[0]) - 1, split(rows, intercept)
    if len(expected := definitions.fit(rows, k)) == k:
        assert list(least_squares(*data, intercept=intercept)) == expected
    else:
        with pytest.raises(InvalidInput, match=f"Column {len(expected) - intercept} of"):
            least_squares(*data, intercept=intercept)


def test_nist_noint1_has_its_certified_slope():
    (slope,) = least_squares(range(130, 141), range(60, 71), intercept=False)
    assert round(slope, 14) == Fraction("2.07438016528926")
    assert fitted_values([slope], [121], intercept=False) == (251,)
