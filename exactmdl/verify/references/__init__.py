"""A user's own reference: an exact function, a sympy expression, or a function in mpmath.

A *reference* computes the true values that an implementation is judged against.
"""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from exactmdl.exact import InvalidInput, brief
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.references.float_detection import FloatDetector, observed
from exactmdl.verify.references.reference import Reference

if TYPE_CHECKING:
    import sympy


def read_reference(given: Any, names: Sequence[str], sample: Sequence[Arguments]) -> Reference:
    """Return the Reference for a function or an expression whose arguments have these names.

    Its behaviour on the sample of inputs shows whether it is exact or needs mpmath.
    """
    if hasattr(given, "bits"):  # A length of `exactmdl.symbolic`.
        given = given.bits
    is_sympy = hasattr(type(given), "free_symbols")
    if is_sympy and not getattr(given, "signature", None):  # A sympy.Lambda is a function.
        return _of_expression(given, names, sample)
    check_parameters(given, names, "The reference")
    reference = Reference(given)
    return _in_mpmath(given) if _uses_mpmath(reference, sample) else reference


def _uses_mpmath(reference: Reference, sample: Sequence[Arguments]) -> bool:
    """Tell whether the reference calls mpmath, or returns one of its numbers, on some input."""
    detector = FloatDetector()
    results = []
    for arguments in sample:
        with suppress(Exception), observed(detector):
            results.append(reference.call(arguments))
    return "mpmath" in detector.packages or any(hasattr(result, "_mpf_") for result in results)


def _in_mpmath(function: Callable[..., object]) -> Reference:
    from exactmdl.verify.references.multiprecision import Multiprecision

    return Multiprecision(function)


def _of_expression(
    given: "sympy.Basic", names: Sequence[str], sample: Sequence[Arguments]
) -> Reference:
    """Evaluate the expression exactly, or in mpmath if it holds a function that Real lacks."""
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


def check_parameters(function: object, names: Sequence[str], what: str) -> None:
    """Raise InvalidInput unless the function can take the named arguments, in this order.

    It may have other names for them, but not the same names in another order.
    """
    if not callable(function):
        raise InvalidInput(f"{what} is {brief(function)}, which cannot be called.")
    try:
        signature = inspect.signature(function)
    except ValueError:  # Some compiled functions have none.
        return
    own_names = list(signature.parameters)
    is_reordered = own_names != list(names) and sorted(own_names) == sorted(names)
    if is_reordered or not takes_arguments(signature, len(names)):
        raise InvalidInput(f"{what} takes {signature}, but the arguments are ({', '.join(names)}).")


def takes_arguments(signature: inspect.Signature, count: int) -> bool:
    """Tell whether a call with so many positional arguments fits the signature."""
    try:
        signature.bind(*range(count))
    except TypeError:
        return False
    return True
