import pandas as pd
import pytest

from exactmdl import InvalidInput
from exactmdl.exact import total


def test_a_total_takes_values_and_never_keys():
    assert total({1: 5, 2: 6}.values()) == total(pd.Series([5, 6])) == total({5, 6}) == 11
    for bad in {1: 5, 2: 6}, "123", b"123", pd.DataFrame({1: [5], 2: [6]}):
        with pytest.raises(InvalidInput):
            total(bad)
