from flint import arb

from exactmdl.asymptotics.boxes import Box, Range
from exactmdl.asymptotics.monomials import Monomial
from exactmdl.asymptotics.signs import N
from exactmdl.exact.precision import at_precision


def test_a_monomial_may_peak_inside_a_range():
    m = Monomial({(N, 0): -1, (N, 1): 10})  # ln¹⁰ n / n is largest at e¹⁰.
    peak = at_precision(128, Box(Range(16, 10**9)).peak, m)
    assert peak > arb(22026).log() ** 10 / 22026
