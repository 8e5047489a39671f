"""A design whose data are doubles. It makes no Python number for an entry until one is needed."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np

from exactmdl.complexity.regression.design import Design
from exactmdl.exact import Number, limits
from exactmdl.exact.float_mode import flushes_subnormals, two_to
from exactmdl.filters import dot_products
from exactmdl.filters.balls import Doubles
from exactmdl.inputs import is_frame, is_pandas

_MACHINE_TYPES = {float, int, bool, np.float64, np.float32, np.int64, np.int32}
_WIDEST = 256  # The most bits in a column's integers. The work grows as their square.
_MANTISSA_BITS = 53  # of a double
_DOUBLE_BYTES = 8  # A wider number may not fit a double.


class DoubleDesign(Design):
    """Each column is an array of doubles that are whole numbers."""

    def gram_matrix(self) -> list[list[int]]:
        return dot_products.gram_matrix(self.table, max(self.bits))


def double_design(y: list[Number], regressors: object, intercept: bool) -> DoubleDesign | None:
    """The design, if these are well-formed data of which doubles hold every number exactly."""
    if flushes_subnormals():  # The general reader then tells whether that matters.
        return None
    response, rows = _as_doubles(y), _as_doubles(regressors)
    if response is None or rows is None or response.shape != rows.shape[:1]:
        return None
    given = [response]
    if intercept:
        given.append(np.ones(len(y)))
    given.extend(rows.reshape(len(y), -1).T)
    table, scales, bits = [], [], []
    for column in map(np.ascontiguousarray, given):
        low, high = _binary_places(column)
        if high - low > _WIDEST:
            return None
        table.append(np.ldexp(column, -low))
        scales.append(Fraction(2) ** low)
        bits.append(high - low)
    return DoubleDesign(table, scales, bits, intercept)


def _binary_places(column: Doubles) -> tuple[int, int]:
    """(low, high) such that each entry is a multiple of 2^low, and below 2^high in size."""
    fractions, exponents = np.frexp(column[column != 0])
    if not len(fractions):
        return 0, 0
    mantissas = (fractions * two_to(_MANTISSA_BITS)).astype(np.int64)
    # m & −m is the lowest set bit of m. If that is 2^j, frexp gives the exponent j + 1.
    _, lowest_bits = np.frexp((mantissas & -mantissas).astype(float))
    low = int((exponents + lowest_bits).min()) - 1 - _MANTISSA_BITS
    return low, int(exponents.max())


def _as_doubles(values: Any) -> Doubles | None:
    """A vector or a matrix of finite machine numbers, if the conversion rounds none of them."""
    if type(values) is list:
        return _list_as_doubles(values)
    dtypes = list(values.dtypes) if is_frame(values) else [values.dtype]
    is_unmasked = is_pandas(values) or type(values) is np.ndarray
    if not (is_unmasked and all(map(_is_machine_number, dtypes))):
        return None
    if values.ndim > 2 or values.size > limits.CELLS.most:
        return None
    return _if_exact(np.asarray(values, float), dtypes)


def _is_machine_number(dtype: object) -> bool:
    """Tell whether this is one of numpy's booleans, integers or floats, no wider than a double."""
    return isinstance(dtype, np.dtype) and dtype.kind in "biuf" and dtype.itemsize <= _DOUBLE_BYTES


def _list_as_doubles(values: list[Any]) -> Doubles | None:
    """Do as `_as_doubles` does, for a list of numbers or of rows."""
    types = set(map(type, values))
    shape = [len(values)]
    entries = iter(values)
    if values and types <= {list, tuple}:
        widths = set(map(len, values))
        if len(widths) > 1 or len(values) * max(widths) > limits.CELLS.most:
            return None
        types = set(map(type, chain.from_iterable(values)))
        shape = [len(values), *widths]
        entries = chain.from_iterable(values)
    if not types <= _MACHINE_TYPES:
        return None
    try:
        array = np.fromiter(entries, float, int(np.prod(shape)))
    except OverflowError:
        return None
    return _if_exact(array.reshape(shape), map(np.dtype, types))


def _if_exact(array: Doubles, dtypes: Iterable[np.dtype[np.generic]]) -> Doubles | None:
    """Return the array if it is finite, and no number of these types was rounded to make it."""
    # An integer that was rounded is at least 2^53 afterwards. NaN fails both comparisons.
    bound = two_to(_MANTISSA_BITS) if any(t.kind in "iu" for t in dtypes) else np.inf
    return array if -bound < array.min(initial=0) and array.max(initial=0) < bound else None
