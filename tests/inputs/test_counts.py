import numpy as np
import pytest

from exactmdl.exact import InvalidInput, TooLarge, read_integer
from exactmdl.inputs import read_counts


def test_counts_are_whole_and_in_a_list():
    assert read_counts(np.array([3.0, 1e18])) == (3, 10**18)
    assert read_counts(n for n in (1, 2)) == (1, 2)
    for bad, cause in [
        ([1, 2.7], r"counts\[1\] .* whole"),
        ([-1], "at least 0"),
        ([1e23], "not exactly"),
        ([], "empty"),
        ("37", "a list"),
        (bytearray(b"37"), "a list"),
        ({0: 3, 1: 7}, "a list"),
        ({3, 7}, "a list"),
        (5, "a list"),
        (np.array(5), "a list"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            read_counts(bad)
    with pytest.raises(TooLarge, match="digits in a count"):
        read_counts([10**10_000])
    with pytest.raises(TooLarge, match="range"):
        read_counts(range(10**30))
    with pytest.raises(InvalidInput, match="about 5,000 digits"):
        read_integer(-(10**5000))
