import numpy as np
import pytest

from exactmdl import InvalidInput, arrays
from tests.arrays.samples import DRAWS, assert_right


@pytest.mark.parametrize(
    "name", ["log_star", "universal_length", "elias_gamma", "elias_delta", "elias_omega"]
)
def test_the_integer_codes(name):
    edges = [n + d for n in (2, 4, 16, 65536, 2**49, 2**63 - 2) for d in (-1, 0, 1)]
    n = np.concatenate([edges, DRAWS["any size"](np.random.default_rng(5), 50)])
    assert_right(name, n)
    assert_right(name, n, unit="nats")
    with pytest.raises(InvalidInput, match="at least 1"):
        getattr(arrays, name)(np.arange(50))
