"""Logarithms of integers in fixed point. They settle most comparisons of code lengths in bulk."""

import numpy as np

from exactmdl.exact import LN2
from exactmdl.models.grams import Integers

BLOCK = 1 << 15  # Entries taken at once: few enough to stay in the cache.


def fixed_point_logs(most: int) -> Integers:
    """2^40 ln v for v = 1, …, most < 2^31, each less than 1 away from the truth.

    numpy promises no accuracy for `log`, so this uses only operations that IEEE 754 rounds
    correctly. With v = f·2^e and z = (f − 1)/(f + 1) in [−1/3, 0], ln v = e ln 2 + 2 artanh z.
    Thirteen terms of the series leave less than 2^−46, the roundings add less than 2^−45, and
    the last rounding to an integer adds 1/2.
    """
    logs = np.empty(most, np.int64)
    ln2 = float(LN2)
    for start in range(0, most, BLOCK):
        f, e = np.frexp(np.arange(start + 1, min(start + BLOCK, most) + 1, dtype=np.float64))
        z = (f - 1) / (f + 1)
        square, series = z * z, np.zeros_like(z)
        for power in range(25, 0, -2):
            series *= square
            series += 2 / power
        logs[start : start + BLOCK] = np.rint((e * ln2 + z * series) * 2.0**40)
    return logs
