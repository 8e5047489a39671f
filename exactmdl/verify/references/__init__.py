"""A user's own reference: an exact function, a sympy expression, or a function in mpmath."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from exactmdl.exact import InvalidInput, brief
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.references.float_detection import Calls, observed
from exactmdl.verify.references.reference import Reference


def read_reference(given: Any, names: Sequence[str], sample: Sequence[Arguments]) -> Reference:
    """Tell which of the three it is, from how it behaves on a sample of inputs."""
    if hasattr(given, "bits"):  # A length of `exactmdl.symbolic`.
        given = given.bits
    if hasattr(type(given), "free_symbols") and not getattr(given, "signature", None):
        return _of_expression(given, names, sample)
    check_parameters(given, names, "The reference")
    reference, calls, results = Reference(given), Calls(), []
    for arguments in sample:
        with suppress(Exception), observed(calls):
            results.append(reference.call(arguments))
    if "mpmath" in calls.packages or any(hasattr(result, "_mpf_") for result in results):
        return _in_mpmath(given)
    return reference


def _in_mpmath(function: Callable[..., Any]) -> Reference:
    from exactmdl.verify.references.multiprecision import Multiprecision

    return Multiprecision(function)


def _of_expression(given: Any, names: Sequence[str], sample: Sequence[Arguments]) -> Reference:
    from exactmdl.verify.references import expressions

    expression = expressions.read_expression(given, names)
    reference = Reference(expressions.exact_function(expression, names))
    for arguments in sample:
        try:
            reference.call(arguments)
        except Exception as error:
            if "has no exact value here" in str(error):
                return _in_mpmath(expressions.mpmath_function(expression, names))
    return reference


def check_parameters(function: Any, names: Sequence[str], what: str) -> None:
    """It is called with the arguments in the order of their names."""
    if not callable(function):
        raise InvalidInput(f"{what} is {brief(function)}, which cannot be called.")
    try:
        signature = inspect.signature(function)
    except ValueError:  # Some compiled functions have none.
        return
    own = list(signature.parameters)
    with suppress(TypeError):
        signature.bind(*names)
        if own == list(names) or sorted(own) != sorted(names):
            return
    raise InvalidInput(f"{what} takes {signature}, but the arguments are ({', '.join(names)}).")
