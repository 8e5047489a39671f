"""Closed forms, expansions, predictions and expected losses as sympy expressions.

Putting numbers into any of them gives the exact value, which `Real(expression)` certifies.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from exactmdl.symbolic import closed_forms
from exactmdl.symbolic.expansions import (
    Expansion,
    fair_coin_expansion,
    independence_expansion,
    kt_expansion,
    laplace_expansion,
    nml_sum_expansion,
    stirling,
)
from exactmdl.symbolic.functions import nml_sum
from exactmdl.symbolic.integers import (
    elias_delta,
    elias_gamma,
    elias_omega,
    log_star,
    universal_length,
)
from exactmdl.symbolic.lengths import SymbolicLength, SymbolicTest
from exactmdl.symbolic.losses import expected_loss, expected_redundancy
from exactmdl.symbolic.prediction import predict

globals().update(closed_forms.FUNCTIONS)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Callable[..., Any]: ...


__all__ = [
    "Expansion",
    "SymbolicLength",
    "SymbolicTest",
    "elias_delta",
    "elias_gamma",
    "elias_omega",
    "expected_loss",
    "expected_redundancy",
    "fair_coin_expansion",
    "independence_expansion",
    "kt_expansion",
    "laplace_expansion",
    "log_star",
    "nml_sum",
    "nml_sum_expansion",
    "predict",
    "stirling",
    "universal_length",
]
__all__ += closed_forms.FUNCTIONS
