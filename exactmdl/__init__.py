"""Minimum Description Length mathematics in exact and certified arithmetic.

The most used names are here. The rest are in `exact`, `codes`, `arrays`, `models`, `prediction`,
`complexity`, `symbolic`, `asymptotics` and `verify`. `definitions` states both papers in plain
Python, and `recipes` has float code to copy.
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
from exactmdl.exact import (
    CodeLength,
    ExactMDLError,
    InvalidInput,
    Real,
    TooLarge,
    Undecided,
    code_length,
)

_HOMES = ("models", "prediction", "complexity", "asymptotics")  # of the names that load on use
_LOADED_ON_USE = (*_HOMES, "verify", "arrays", "symbolic", "definitions", "recipes")

if TYPE_CHECKING:
    from exactmdl import arrays as arrays
    from exactmdl import asymptotics as asymptotics
    from exactmdl import complexity as complexity
    from exactmdl import definitions as definitions
    from exactmdl import models as models
    from exactmdl import prediction as prediction
    from exactmdl import recipes as recipes
    from exactmdl import symbolic as symbolic
    from exactmdl import verify as verify
    from exactmdl.asymptotics import prove
    from exactmdl.complexity import (
        Complexity,
        least_squares,
        markov_complexity,
        predictive_least_squares,
        regression_complexity,
    )
    from exactmdl.models import IID, Bernoulli, Model
    from exactmdl.prediction import ModelClass, expected_loss
else:

    def __getattr__(name: str) -> object:
        if name in _LOADED_ON_USE:
            return importlib.import_module(f"exactmdl.{name}")
        if name not in __all__:
            raise AttributeError(f"module 'exactmdl' has no attribute {name!r}")
        package = next(p for p in map(__getattr__, _HOMES) if name in p.__all__)
        return globals().setdefault(name, getattr(package, name))

    def __dir__() -> list[str]:
        return [*__all__, "exact", "codes", *_LOADED_ON_USE]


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
    "prove",
    "regression_complexity",
    "universal_length",
]
