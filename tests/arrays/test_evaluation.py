import numpy as np
import pytest

from exactmdl import InvalidInput, arrays, codes
from tests.arrays.samples import ROWS, assert_right


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("entropy", [0, 1, 0]),
        ("entropy", [0.1, 0]),
        ("log_multinomial", [0, 1]),
        ("kt", [1]),
        ("g_statistic", [[1, 0], [1, 0]]),
        ("conditional_entropy", [[1, 0], [0, 1]]),
    ],
)
def test_zeros_by_cancellation_need_no_exact_path(name, pattern, left):
    data = np.random.default_rng(9).integers(1, 10**9, (ROWS, *np.shape(pattern))) * pattern
    assert_right(name, data)
    assert not getattr(arrays, name)(data).any() and not left


def test_terms_that_nearly_cancel_give_no_zero():
    big = 2**60 + np.arange(ROWS)
    assert_right("entropy", np.stack([big, big % 2], axis=1))
    assert_right("entropy", np.stack([big * 1.0, big % 2 * 1e-300], axis=1))


def test_the_largest_tables():
    data = np.random.default_rng(8).integers(0, 10**5, (2**19, 2))
    data[:30] = data[:30] % [3, 10**5]
    expected = [float(codes.kt(row).bits) for row in data[:300].tolist()]
    assert arrays.kt(data)[:300].tolist() == expected


@pytest.mark.parametrize(
    "name", ["entropy", "mutual_information", "conditional_entropy", "gaussian_length"]
)
def test_infinities_do_not_cancel(name):
    shape = (100, 1) if name in ("entropy", "gaussian_length") else (100, 1, 1)
    with pytest.raises(InvalidInput, match="finite"):
        getattr(arrays, name)(np.full(shape, np.inf))
