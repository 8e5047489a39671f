import pickle
import random
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.complexity import (
    predictive_least_squares,
    regression_complexity,
)
from exactmdl.complexity.regression import errors, screening
from exactmdl.complexity.regression.reading import read_design
from exactmdl.exact import Real
from tests.complexity.regression.tables import errors_of, split, tables

ROWS = {
    "doubles": lambda rng, t: (rng.gauss(0, 1), rng.random(), rng.gauss(0, 1e6)),
    "small integers": lambda rng, t: (rng.randrange(3), rng.randrange(2), rng.randrange(3)),
    "offsets": lambda rng, t: (10**15 + rng.randrange(99), 10**17 + t, rng.random()),
    "long": lambda rng, t: (rng.getrandbits(300), -rng.getrandbits(90), rng.getrandbits(105)),
    "a late dummy": lambda rng, t: (rng.random(), int(t > 9), rng.random()),
    "nearly collinear": lambda rng, t: (rng.random(), u := rng.random(), u + rng.random() / 10**6),
}


@pytest.fixture(autouse=True)
def few_rows(monkeypatch):
    monkeypatch.setattr(errors, "_MANY_ROWS", 1)
    monkeypatch.setattr(screening, "_CHUNK", 16)


@pytest.mark.parametrize("row", ROWS.values(), ids=ROWS)
@pytest.mark.parametrize("start", [0, 13])
def test_the_balls_are_narrow_and_hold_the_definition(row, start):
    rng = random.Random(start)
    rows = [(Fraction(y), 1, *map(Fraction, u)) for y, *u in (row(rng, t) for t in range(40))]
    design = read_design(*split(rows), True)
    tails = screening.screen(design, [design.columns[:k] for k in range(4)], start)
    unit = (design.scales[0] * 2 ** design.bits[0]) ** 2
    for k, (first, ball) in enumerate(tails):
        squares = [e * e for e in definitions.one_step_errors(rows, k)]
        high, low, radius = (Fraction(float(x)) for x in (ball.high, ball.low, ball.safe_radius()))
        assert start <= first < 20
        assert abs(sum(squares[first:]) / unit - high - low) <= radius < high / 2**60
        total = predictive_least_squares(*split(rows), k, start=start)
        assert float(total) == float(sum(squares[start:]))
        assert pickle.loads(pickle.dumps(total)).as_fraction() == sum(squares[start:])


@given(tables(12), st.booleans())
def test_degenerate_data_get_the_same_digits_and_ties(rows, intercept):
    c = regression_complexity(*split(rows, intercept), intercept=intercept)
    sums = {k: sum(e * e for e in errors_of(rows, k)) for k in c.parameters}
    assert [c.squared_error(k).to_decimal(9) for k in sums] == [
        Real(s).to_decimal(9) for s in sums.values()
    ]
    assert c.ties == tuple(k for k in sums if sums[k] == min(sums.values()))


def test_a_rounded_sum_needs_no_exact_errors_but_the_first(monkeypatch):
    rng = np.random.default_rng(0)
    y, u = rng.normal(size=300), rng.normal(size=(300, 2))
    expected = float(sum(e * e for e in regression_complexity(y, u).errors(3)))
    monkeypatch.delattr(errors.Errors, "coding")
    assert float(predictive_least_squares(y, u, 3)) == expected
