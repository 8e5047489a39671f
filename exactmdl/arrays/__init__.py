"""The closed forms on numpy arrays. Each result is the correctly rounded double.

Counts lie along the last axis, tables along the last two and strata along the last three.
"""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from exactmdl.arrays import closed_forms, integers
from exactmdl.arrays.closed_forms import HypothesisTests
from exactmdl.arrays.integers import (
    elias_delta,
    elias_gamma,
    elias_omega,
    log_star,
    universal_length,
)
from exactmdl.arrays.rounding import Enclosures, enclosures
from exactmdl.codes import formulas
from exactmdl.exact import read_choice

globals().update(closed_forms.FUNCTIONS)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Callable[..., Any]: ...


def enclose(name: str, *arguments: object, unit: str = "bits", **keywords: object) -> Enclosures:
    """Return the named function's doubles, and what they leave out to a thousandth of an ulp.

    Of a test it encloses the statistic.

    >>> high, low, radius = enclose("laplace", [[3, 7]])
    >>> print(high, low)
    [10.36632221] [-2.28021333e-16]
    """
    read_choice(name, [*closed_forms.FUNCTIONS, *integers.JOBS], "name")
    if name in integers.JOBS:
        return enclosures(integers.JOBS[name](*arguments, **keywords, unit=unit))
    form = getattr(formulas, name)
    call = inspect.signature(form).bind(*arguments, **keywords)
    call.apply_defaults()
    return enclosures(closed_forms.Call(form, call.arguments, unit).job())


__all__ = [
    "Enclosures",
    "HypothesisTests",
    "elias_delta",
    "elias_gamma",
    "elias_omega",
    "enclose",
    "log_star",
    "universal_length",
]
__all__ += closed_forms.FUNCTIONS
