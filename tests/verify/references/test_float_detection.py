"""References that round on the way to an exact result."""

import cProfile
import math
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

from exactmdl import InvalidInput, verify
from exactmdl.exact import log
from exactmdl.verify import Integer, check
from tests.verify import formulas
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.references.helpers import X

pytestmark = pytest.mark.usefixtures("small_budgets")


@pytest.mark.parametrize(
    "reference",
    [
        math.log,
        lambda n: np.log(float(n)),
        lambda n: Decimal(n).ln(),
        lambda n: [log(n), n / 3],
        lambda n: log(n) if n < 10**6 else math.log(n),
        lambda n: float(mpmath.log(n)),
        lambda n: log(n) / math.log(2),
        lambda n: log(n) / formulas.LN2,
        lambda n: log(n / 7),
        lambda n: mpmath.log(n / 7),
        lambda n: Fraction(n / 7),
        lambda n: math.ceil(math.log2(n)),
        lambda n: log(n + 0.5),
        lambda n: Fraction(Decimal(n).ln()),
        lambda n: Fraction(str(sympy.log(n).evalf(10))),
    ],
)
def test_a_reference_that_rounds_is_refused_with_the_way_to_make_it_exact(reference):
    with pytest.raises(InvalidInput, match="To make it exact"):
        check(math.log, reference, arguments={"n": Integer(1, 10**18)})


def test_a_profiler_goes_on_after_a_reference_has_been_watched():
    def afterwards():
        pass

    with cProfile.Profile() as profiler:
        verify.formula(lambda x: log(x), X)
        afterwards()
    assert afterwards.__code__ in [entry.code for entry in profiler.getstats()]
