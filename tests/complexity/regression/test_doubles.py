from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from exactmdl import definitions
from exactmdl.complexity import least_squares, regression_complexity
from exactmdl.complexity.regression.doubles import DoubleDesign
from exactmdl.complexity.regression.reading import read_design
from exactmdl.exact import InvalidInput
from tests.complexity.regression.tables import errors_of

COLUMNS = {
    "normal": lambda rng, n: rng.normal(size=n),
    "whole": lambda rng, n: 8.0 * rng.integers(-9, 9, n),
    "huge": lambda rng, n: rng.normal(size=n) * 1e300,
    "subnormal": lambda rng, n: rng.integers(-99, 99, n) * 5e-324,
    "spread": lambda rng, n: rng.normal(size=n) * 2.0 ** rng.integers(-90, 90, n),
    "all ones in binary": lambda rng, n: 2.0**53 - 1 - rng.integers(2, size=n),
}


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
@pytest.mark.parametrize("n", [511, 1100])
def test_doubles_in_bulk_are_their_stored_values(column, n):
    rng = np.random.default_rng(n)
    y, u = column(rng, n), np.column_stack([column(rng, n), rng.normal(size=n)])
    rows = [(Fraction(a), 1, *map(Fraction, b)) for a, b in zip(y, u, strict=True)]
    expected = tuple(definitions.fit(rows, 3))
    for data in (y, u), (y.tolist(), u.tolist()), (pd.Series(y), pd.DataFrame(u)):
        assert isinstance(read_design(*data, True), DoubleDesign)
        assert least_squares(*data) == expected
    assert regression_complexity(y, u).errors(3)[:6] == tuple(errors_of(rows[:6], 3))


@pytest.mark.parametrize(
    "kind",
    [
        list,
        lambda rows: np.array(rows, object),
        pd.DataFrame,
        lambda rows: pd.DataFrame(rows).convert_dtypes(),
    ],
)
@pytest.mark.parametrize("n", [6, 300])
def test_no_integer_is_rounded_beside_a_float(kind, n):
    rows = [[2**53 + t % 2, t * t / 2] for t in range(n)]
    assert least_squares([t % 2 for t in range(n)], kind(rows)) == (-(2**53), 1, 0)


def test_what_doubles_cannot_hold_is_read_the_slow_way():
    y = np.arange(300) % 2
    assert least_squares(y, y + 2**62) == (-(2**62), 1)
    assert least_squares(y, [10**400 * int(v) for v in y]) == (0, Fraction(1, 10**400))
    assert least_squares(y, np.where(y, 1, 2.0**-999))[1] == 1 / (1 - Fraction(1, 2**999))
    with pytest.raises(InvalidInput, match=r"regressors\[1\] is nan"):
        least_squares(y, np.where(y, np.nan, 1))
    with pytest.raises(InvalidInput, match=r"regressors\[0\]"):
        least_squares(y, np.ma.masked_equal(np.arange(300.0), 0))
    with pytest.raises(InvalidInput, match=r"regressors\[299\] has 2"):
        least_squares(y, [[1.0]] * 299 + [[1.0, 2.0]])
