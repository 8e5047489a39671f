"""Minimum Description Length mathematics in exact and certified arithmetic."""

from exactmdl.codes import (
    dirichlet,
    fair_coin_test,
    g_statistic,
    independence_test,
    kt,
    laplace,
    log_star,
    log_star_constant,
    nml,
    universal_length,
)
from exactmdl.exact import (
    CodeLength,
    ExactMDLError,
    InvalidInput,
    Real,
    TooLarge,
    Undecided,
    code_length,
)

__all__ = [
    "CodeLength",
    "ExactMDLError",
    "InvalidInput",
    "Real",
    "TooLarge",
    "Undecided",
    "code_length",
    "dirichlet",
    "fair_coin_test",
    "g_statistic",
    "independence_test",
    "kt",
    "laplace",
    "log_star",
    "log_star_constant",
    "nml",
    "universal_length",
]
