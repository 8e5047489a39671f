from fractions import Fraction

import flint
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl.exact import gamma, log_gamma
from exactmdl.exact.precision import at_precision
from tests.oracle import second_opinion


@given(st.integers(1, 300), st.integers(1, 2**40), st.integers(1, 9), st.integers(1, 70))
def test_log_gamma_on_both_sides_of_its_own_series(magnitude, low, q, digits):
    p = 2**magnitude + low
    expected = second_opinion(lambda mp: mp.loggamma(mp.mpf(p) / q), digits)
    assert log_gamma(Fraction(p, q)).to_decimal(digits) == expected


@pytest.mark.parametrize("magnitude", [8, 20, 64])
def test_the_cut_stirling_series_holds_its_remainder(magnitude):
    def true_tail(z):
        return z.lgamma() - (z - 0.5) * z.log() + z

    z = flint.arb(2**magnitude)
    tail = at_precision(128, lambda: gamma._stirling_tail(128, magnitude)(1 / z))
    assert tail.contains(at_precision(1000, true_tail, z))
