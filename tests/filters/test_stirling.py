import numpy as np
import pytest
from flint import arb, fmpq

from exactmdl.filters.balls import Ball
from exactmdl.filters.stirling import LEAST, log_gamma_less_constant
from tests.truth import misses, values


def truths(n, a):
    return values(lambda n: (n + a).lgamma() - (2 * arb.pi()).log() / 2, n)


@pytest.mark.parametrize("quick", [True, False])
@pytest.mark.parametrize("a", [1, fmpq(1, 2), fmpq(1, 3), fmpq(1, 10**30)])
def test_the_series_holds_where_it_begins(a, quick):
    n = Ball.of(np.arange(LEAST, LEAST + 200))
    assert misses(log_gamma_less_constant(n, a, quick), truths(n, a), bare=True) == []


def test_the_quick_series_holds_the_terms_that_it_leaves_out():
    # From LEAST on they hide in the spare radius of y ln y. Here they have outgrown it.
    n = Ball.of(np.arange(150, 170))
    assert misses(log_gamma_less_constant(n, 1, quick=True), truths(n, 1)) == []
