"""The log-gamma and log-beta functions, on which most packages rest."""

from dataclasses import replace
from fractions import Fraction

from exactmdl.exact import Real, log_gamma
from exactmdl.verify.inputs.kinds import Float
from exactmdl.verify.quantities.formulas import IN_BITS, formula
from exactmdl.verify.quantities.quantity import NEGATED


def log_beta(a: Fraction, b: Fraction) -> Real:
    return log_gamma(a) + log_gamma(b) - log_gamma(a + b)


# Both references are in nats.
_CONVENTIONS = IN_BITS, NEGATED
QUANTITIES = (
    replace(
        formula(log_gamma, {"x": Float(1e-300, 1e300)}),
        summary="ln Gamma(x), for x > 0",
        conventions=_CONVENTIONS,
    ),
    replace(
        formula(log_beta, {"a": Float(1e-18, 1e18), "b": Float(1e-18, 1e18)}),
        summary="ln Gamma(a) + ln Gamma(b) - ln Gamma(a + b), for a, b > 0",
        conventions=_CONVENTIONS,
    ),
)
