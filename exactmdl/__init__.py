"""Minimum Description Length mathematics in exact and certified arithmetic.

The most used names are here. The rest are in `codes`, `models`, `prediction`, `complexity`,
`verify` and `exact`.
"""

import importlib
from typing import TYPE_CHECKING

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
from exactmdl.complexity import (
    Complexity,
    least_squares,
    markov_complexity,
    predictive_least_squares,
    regression_complexity,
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
from exactmdl.models import IID, Bernoulli, Model
from exactmdl.prediction import ModelClass, expected_loss

if TYPE_CHECKING:
    from exactmdl import verify as verify
else:

    def __getattr__(name: str) -> object:
        if name == "verify":
            return importlib.import_module("exactmdl.verify")
        raise AttributeError(f"module 'exactmdl' has no attribute {name!r}")


__all__ = [
    "IID",
    "Bernoulli",
    "CodeLength",
    "Complexity",
    "ExactMDLError",
    "InvalidInput",
    "Model",
    "ModelClass",
    "Real",
    "TooLarge",
    "Undecided",
    "code_length",
    "dirichlet",
    "expected_loss",
    "fair_coin_test",
    "g_statistic",
    "independence_test",
    "kt",
    "laplace",
    "least_squares",
    "log_star",
    "log_star_constant",
    "markov_complexity",
    "nml",
    "predictive_least_squares",
    "regression_complexity",
    "universal_length",
]
