import numpy as np
import pytest

from exactmdl.complexity import regression_complexity
from exactmdl.exact import TooLarge, limits
from tests.complexity.regression.screens import few_rows as few_rows


def test_exact_errors_are_refused_where_only_balls_are_affordable(monkeypatch):
    monkeypatch.setattr(limits, "REGRESSION_WORK", limits.Limit("word operations", 200_000))
    rng = np.random.default_rng(0)
    y, u = rng.normal(size=500), rng.normal(size=(500, 5))
    c = regression_complexity(y + u[:, 0], u)
    assert c.best >= 2
    assert len(c.errors(1)) == 500
    with pytest.raises(TooLarge, match="word operations"):
        c.errors(6)
