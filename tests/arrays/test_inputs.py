from fractions import Fraction

import numpy as np
import pytest

from exactmdl import arrays, codes
from exactmdl.exact import TooLarge


@pytest.mark.parametrize(
    "rows",
    [
        np.array([[255, 255]], np.uint8),
        np.array([[2**64 - 1, 2**63]], np.uint64),
        np.array([[True, False]]),
        np.array([[300, 7]], ">i2"),
        np.array([[300, 7]], ">f8"),
        np.array([[3, 7]], np.float16),
        np.array([[3, 7]], np.longdouble),
        [[10**30, 1]],
        [[2**53 + 1, 1.0]],
        [["1e18", Fraction(4, 2)]],
    ],
)
def test_any_kind_of_count_is_read_exactly(rows):
    expected = float(codes.laplace(list(rows[0])).bits)
    many = rows * 40 if isinstance(rows, list) else rows.repeat(40, axis=0)
    assert arrays.laplace(many).tolist() == [expected] * 40


def test_an_oversize_broadcast_is_refused():
    n = np.arange(10**5)
    with pytest.raises(TooLarge, match="broadcast of n and k"):
        arrays.log_binomial(n[:, None] + 10**5, n)
    with pytest.raises(TooLarge, match="in parts"):
        arrays.kt(np.broadcast_to(1, (10**5, 10**5, 2)))
