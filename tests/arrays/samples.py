"""Rows of many sizes, and the check that each result is the correctly rounded exact value."""

import inspect
import math

import numpy as np

from exactmdl import Real, arrays, codes

ROWS = 70
DRAWS = {
    "tiny": lambda rng, shape: rng.integers(0, 4, shape),
    "small": lambda rng, shape: rng.integers(0, 300, shape),
    "large": lambda rng, shape: rng.integers(0, 10**7, shape),
    "any size": lambda rng, shape: (2 ** rng.uniform(0, 62, shape)).astype(np.int64),
    "sums overflow": lambda rng, shape: rng.integers(2**62, 2**63 - 1, shape, endpoint=True),
    "nearly equal": lambda rng, shape: 10**9 + rng.integers(0, 3, shape),
}


def exact(name, *arguments, unit="bits"):
    value = getattr(codes, name)(*arguments)
    value = getattr(value, "statistic", value)
    return value if isinstance(value, Real) else getattr(value, unit)


def assert_right(name, data, *parameters, unit="bits"):
    truths = [exact(name, row, *parameters, unit=unit) for row in data.tolist()]
    function = getattr(arrays, name)
    options = {"unit": unit} if "unit" in inspect.signature(function).parameters else {}
    got = function(data, *parameters, **options)
    assert [x.hex() for x in getattr(got, "statistic", got)] == [float(t).hex() for t in truths]
    ball = arrays.enclose(name, data, *parameters, unit=unit)
    for truth, high, low, radius in zip(truths, *(part.tolist() for part in ball), strict=True):
        assert high == float(truth)
        assert truth.is_infinite or abs(truth - high - low) <= radius <= max(
            math.ulp(high) / 512, 5e-324
        )
