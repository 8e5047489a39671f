"""Dot products of long integers, through doubles."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from exactmdl.exact.float_mode import check_defaults, two_to
from exactmdl.exact.machine_numbers import DOUBLE_BITS
from exactmdl.filters.balls import TINY, Doubles, Indices, U

_CHUNK = 1024  # Rows taken at once: few enough to stay in the cache.
_PIECE = 64  # Rows in one product. For more, BLAS starts threads that cost more than they save.


class Points:
    """Vectors of Python's integers, given as an array with a row for each coordinate."""

    def __init__(self, coordinates: NDArray[np.object_]) -> None:
        check_defaults()
        self._bits = [largest.bit_length() for largest in np.abs(coordinates).max(axis=1)]
        units = np.array([[1 << bits] for bits in self._bits], object)
        self._floats = (coordinates / units).astype(float)
        self._magnitudes = np.abs(self._floats)

    def nearest_to_plane(self, normal: Sequence[int], gone: Doubles) -> Indices:
        """Return the places of the points that may have the least |normal · point|.

        `gone` is ∞ for the points that are left out, and 0 for the others.

        A dot product of w terms with rounded inputs is off by less than (w + 3) U times the sum of
        their sizes. Doubling that covers the roundings of the comparison. No entry or weight is
        above 1, so TINY covers underflow.
        """
        shifted = [entry << bits for entry, bits in zip(normal, self._bits, strict=True)]
        unit = sum(map(abs, shifted))
        weights = np.array([entry / unit for entry in shifted])
        sizes = np.abs(np.einsum("i,ij->j", weights, self._floats)) + gone
        scale = np.einsum("i,ij->j", np.abs(weights), self._magnitudes)
        slack = scale * (2 * (len(normal) + 3) * U) + TINY
        return np.flatnonzero(sizes - slack <= (sizes + slack).min())


def gram_matrix(columns: Sequence[Doubles], bits: int) -> list[list[int]]:
    """Return the exact inner product of each pair of columns of whole numbers below 2^bits.

    The integers are cut into limbs so short that BLAS never has to round: every partial sum of n
    products of two limbs is an integer below 2^53, in any order.
    """
    check_defaults()
    width, n = len(columns), len(columns[0])
    limb_bits = (DOUBLE_BITS - n.bit_length()) // 2
    shifts = range(0, max(bits, 1), limb_bits)[::-1]
    sums = _limb_products(columns, shifts)
    blocks = sums.astype(np.int64).reshape(len(shifts), width, len(shifts), width)
    gram = np.zeros((width, width), object)
    for a, b in np.ndindex(len(shifts), len(shifts)):
        gram += blocks[a, :, b].astype(object) << (shifts[a] + shifts[b])
    return list(gram.tolist())


def _limb_products(columns: Sequence[Doubles], shifts: range) -> Doubles:
    """Cut the columns at these falling bit positions, and return the Gram matrix of the limbs."""
    limb_count = len(shifts) * len(columns)
    sums = np.zeros((limb_count, limb_count))
    for start in range(0, len(columns[0]), _CHUNK):
        rest = np.array([column[start : start + _CHUNK] for column in columns])
        limbs = np.empty((len(shifts), *rest.shape))
        for limb, shift in zip(limbs, shifts, strict=True):
            np.trunc(rest * two_to(-shift), out=limb)
            rest -= limb * two_to(shift)
        stacked = limbs.reshape(limb_count, -1)
        for i in range(0, stacked.shape[1], _PIECE):
            piece = stacked[:, i : i + _PIECE]
            sums += piece @ piece.T
    return sums
