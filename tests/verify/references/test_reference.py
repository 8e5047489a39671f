"""An exact function as a reference."""

import math
from fractions import Fraction

import mpmath
import pytest

from exactmdl import InvalidInput, verify
from exactmdl.verify import check
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.references.helpers import X, at

pytestmark = pytest.mark.usefixtures("small_budgets")


def test_a_function_gets_each_float_as_the_number_that_it_stores():
    assert at(lambda x: x * 10, 0.1, **X) == Fraction(0.1) * 10 != 1


def test_a_quantity_written_out_is_refused_floats_too():
    regions = [verify.Region("ordinary", "the formula", examples=[(2,), (3,)])]
    for reference in math.log, mpmath.log:
        with pytest.raises(InvalidInput, match="returns floats"):
            check(math.log, verify.Quantity("own", reference, {"n": int}, regions))
