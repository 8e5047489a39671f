import pytest

from exactmdl.complexity import autoregressive_complexity, regression_complexity


def test_start_up_rows_decide_the_order_of_the_sunspots():
    x = pytest.importorskip("statsmodels.datasets.sunspots").load().data.SUNACTIVITY
    c = autoregressive_complexity(x, 12, variance="fitted")
    assert (c.best, c.nonpredictive_key, c.start_up[:2]) == (2, 9, (26, 9))
    squares = [e * e for e in c.errors(9)]
    assert float(c.start_up.share) == float(sum(squares[:26]) / sum(squares))
    later = autoregressive_complexity(x, 12, start=30)
    assert (later.best, later.start_up) == (9, None)


def test_start_up_rows_that_change_nothing_are_not_reported():
    y = [3 * u + u % 2 for u in range(30)]
    assert regression_complexity(y, range(30)).start_up is None
