from fractions import Fraction

from exactmdl.complexity import least_squares, regression_complexity


def test_first_rows_singular():
    assert regression_complexity([1, 3, 2, 5], [[1], [1], [2], [3]]).errors(2) == (1, 2, 0, 3)


def test_a_large_offset():
    y, years = [1, 3, 2, 5, 4, 6], range(2000, 2006)
    assert least_squares(y, years)[1] == Fraction(31, 35)
    assert sum(e * e for e in regression_complexity(y, years).errors(2)[2:]) == Fraction(1561, 100)
