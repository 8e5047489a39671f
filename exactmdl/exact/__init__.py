"""Exact real numbers and code lengths. Nothing here knows about models.

`__all__` is public. The other names serve the rest of the package, and some take flint's types.
"""

from exactmdl.exact import limits as limits
from exactmdl.exact.errors import ExactMDLError, InvalidInput, TooLarge, Undecided
from exactmdl.exact.functions import (
    INFINITY,
    LN2,
    LOG_PI,
    exp,
    log,
    log2,
    log_gamma,
    pi,
    sqrt,
    total,
)
from exactmdl.exact.functions import ball_of as ball_of
from exactmdl.exact.functions import deferred as deferred
from exactmdl.exact.functions import log_gamma_sum as log_gamma_sum
from exactmdl.exact.functions import log_sum as log_sum
from exactmdl.exact.functions import narrow_ball_of as narrow_ball_of
from exactmdl.exact.functions import visible_rational as visible_rational
from exactmdl.exact.length import CodeLength, code_length
from exactmdl.exact.rationals import brief as brief
from exactmdl.exact.rationals import check_fraction_bits as check_fraction_bits
from exactmdl.exact.rationals import fold as fold
from exactmdl.exact.rationals import fraction_text as fraction_text
from exactmdl.exact.rationals import hypergeometric_sum as hypergeometric_sum
from exactmdl.exact.rationals import product as product
from exactmdl.exact.rationals import to_fmpq as to_fmpq
from exactmdl.exact.rationals import to_fraction as to_fraction
from exactmdl.exact.reading import Number as Number
from exactmdl.exact.reading import read_choice as read_choice
from exactmdl.exact.reading import read_integer as read_integer
from exactmdl.exact.reading import read_number as read_number
from exactmdl.exact.reading import read_parameter as read_parameter
from exactmdl.exact.reading import read_positive as read_positive
from exactmdl.exact.reading import read_probability as read_probability
from exactmdl.exact.real import Real

__all__ = [
    "INFINITY",
    "LN2",
    "LOG_PI",
    "CodeLength",
    "ExactMDLError",
    "InvalidInput",
    "Real",
    "TooLarge",
    "Undecided",
    "brief",
    "code_length",
    "exp",
    "fraction_text",
    "limits",
    "log",
    "log2",
    "log_gamma",
    "pi",
    "read_choice",
    "read_integer",
    "read_number",
    "sqrt",
    "total",
]
