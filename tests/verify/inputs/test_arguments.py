"""Arguments as nested tuples, against numpy's arrays of the same shape."""

import numpy as np
import pytest

from exactmdl.verify.inputs.arguments import entry_count, frozen, leaves, mapped, refilled, thawed

ARRAYS = [np.arange(24).reshape(shape) for shape in [(24,), (4, 6), (2, 3, 4)]]


@pytest.mark.parametrize("array", ARRAYS, ids=lambda array: str(array.shape))
def test_nested_tuples_behave_as_an_array_does(array):
    value = frozen(array)
    assert value in {frozen(array.tolist())}
    assert thawed(value) == array.tolist()
    assert leaves(value) == array.ravel().tolist()
    assert thawed(mapped(lambda x: x * x, value)) == (array * array).tolist()
    assert thawed(refilled(value, leaves(value)[::-1])) == np.flip(array).tolist()
    assert entry_count((value, "abc", 0.5, ())) == array.size + 3 + 1


def test_numpy_scalars_become_those_of_python():
    value = frozen([np.int64(1), [np.float32(0.5)], range(2), "ab"])
    assert value == (1, (0.5,), (0, 1), "ab")
    assert list(map(type, leaves(value))) == [int, float, int, int, str]
