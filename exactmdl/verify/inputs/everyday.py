"""Everyday inputs: those of a size and with parameters that ordinary work meets."""

from fractions import Fraction

from exactmdl.verify.inputs.arguments import Arguments

# These are a judgement, which reports and the manual state. With wider limits, errors that few
# users meet would be reported as everyday ones.
LARGEST_SIZE = 10**6
LEAST_PARAMETER, LARGEST_PARAMETER = 1e-3, 1e3


def has_everyday_parameters(arguments: Arguments) -> bool:
    """Tell whether each argument that is one real number is 0 or of an everyday magnitude."""
    return all(
        x == 0 or LEAST_PARAMETER <= abs(x) <= LARGEST_PARAMETER
        for x in arguments
        if type(x) in (float, Fraction)
    )
