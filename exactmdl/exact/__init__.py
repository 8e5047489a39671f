"""Exact real numbers and code lengths. Nothing here knows about models."""

from exactmdl.exact import limits
from exactmdl.exact.errors import ExactMDLError, InvalidInput, TooLarge, Undecided
from exactmdl.exact.functions import (
    INFINITY,
    LN2,
    LOG_PI,
    ball_of,
    deferred,
    exp,
    log,
    log2,
    log_gamma,
    log_gamma_sum,
    log_sum,
    sqrt,
    total,
)
from exactmdl.exact.length import CodeLength, code_length
from exactmdl.exact.rationals import (
    brief,
    check_fraction_bits,
    fraction_text,
    product,
    to_fmpq,
    to_fraction,
)
from exactmdl.exact.reading import (
    Number,
    read_choice,
    read_counts,
    read_integer,
    read_list,
    read_number,
    read_parameter,
    read_probability,
)
from exactmdl.exact.real import Real

__all__ = [
    "INFINITY",
    "LN2",
    "LOG_PI",
    "CodeLength",
    "ExactMDLError",
    "InvalidInput",
    "Number",
    "Real",
    "TooLarge",
    "Undecided",
    "ball_of",
    "brief",
    "check_fraction_bits",
    "code_length",
    "deferred",
    "exp",
    "fraction_text",
    "limits",
    "log",
    "log2",
    "log_gamma",
    "log_gamma_sum",
    "log_sum",
    "product",
    "read_choice",
    "read_counts",
    "read_integer",
    "read_list",
    "read_number",
    "read_parameter",
    "read_probability",
    "sqrt",
    "to_fmpq",
    "to_fraction",
    "total",
]
