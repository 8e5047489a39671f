import math
from fractions import Fraction

import numpy as np
import pytest

from exactmdl import InvalidInput
from exactmdl.inputs import as_ratios, read_plain, read_values


@pytest.mark.parametrize(
    "values",
    [[3, Fraction(-1, 7)], [0.1, 5e-324], [2**53 + 1, 0.1], ["0.1", 2], np.array([0.1, -2.5])],
)
def test_observations_keep_their_exact_values(values):
    numerators, denominators = as_ratios(read_plain(values, "y"))
    assert list(map(Fraction, numerators, denominators)) == list(map(Fraction, values))


@pytest.mark.parametrize("read", [read_plain, read_values])
@pytest.mark.parametrize("bad", [math.nan, math.inf, "one", None])
def test_an_error_names_the_place_of_the_observation(read, bad):
    with pytest.raises(InvalidInput, match=r"^x\[1\]\[4\] is "):
        read([0.5, bad], "x", "[{}][4]")
