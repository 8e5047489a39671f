"""The search finds errors that the regions miss."""

import math

from exactmdl import recipes
from exactmdl.verify import check
from tests.verify.implementations import LN2


def test_a_switch_of_method_is_found_between_the_regions():
    def function(n, k):
        if min(k, n - k) < 100:
            return recipes.log_binomial(n, k)
        return (math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)) / LN2

    assert check(function, "log_binomial", rel_tol=1e-13).worst_ulps > 1e15
