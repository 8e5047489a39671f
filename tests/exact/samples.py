"""Values and strategies that the tests of several modules share."""

from fractions import Fraction

from hypothesis import strategies as st

import exactmdl as mdl
from exactmdl import Real
from exactmdl.exact import LN2, LOG_PI, exp, log, log_gamma, sqrt

POSITIVE = st.fractions(min_value=Fraction(1, 1000), max_value=1000, max_denominator=1000)
# Γ(1/3) Γ(2/3) = 2π/√3 is true, and beyond the zero test.
UNPROVABLE_ZERO = log_gamma("1/3") + log_gamma("2/3") - LN2 - LOG_PI + log(3) / 2
SAMPLES = [
    Real("-2/3"),
    mdl.laplace([10**18, 10**17]).bits,
    mdl.kt([300, 500]).nats,
    mdl.universal_length(17).bits,
    mdl.nml([3, 4]).bits,
    mdl.nml([10**9, 4]).bits,
    sqrt(2) * log(3) / log(log(5)) + exp(sqrt(log(7))) - LOG_PI,
]
HIDDEN_ZERO = log(15) - log(3) - log(5)
TINY = log(1 + Fraction(1, 2**3000))
DOUBLES = st.floats(allow_nan=False, allow_infinity=False)
