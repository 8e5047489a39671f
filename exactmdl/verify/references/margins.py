"""How near a reference's decision is to a tie, which rounding could flip.

The last two numbers that the reference compares are taken to decide. Their difference is the *gap*,
and the *margin* is the gap as a share of the terms that it is computed from.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from types import FrameType

from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.references.float_detection import observed
from exactmdl.verify.references.neighbourhood import terms_around
from exactmdl.verify.references.reference import Reference, doubles
from exactmdl.verify.references.values import ReferenceValues

COMPARISONS = {"__lt__", "__le__", "__gt__", "__ge__"}


def _last_gap(function: Callable[..., object], *arguments: object) -> object:
    """Call the function and return its gap, or None if no comparison is seen."""
    sides = None

    def observer(frame: FrameType, event: str, result: object) -> None:
        nonlocal sides
        code = frame.f_code
        if event == "return" and code.co_name in COMPARISONS and result is not NotImplemented:
            sides = [frame.f_locals[name] for name in code.co_varnames[:2]]

    with observed(observer):
        function(*arguments)
    return sides[0] - sides[1] if sides else None


def margin_of(reference: Reference, is_wanted: Callable[[Arguments], bool]) -> Callable[..., float]:
    """Return the function that gives the margin at an input. It is infinite where none applies."""
    gap_reference = type(reference)(partial(_last_gap, reference.function))
    gaps = ReferenceValues(gap_reference, is_wanted)

    def margin(*arguments: object) -> float:
        gap = gaps.or_none(arguments)
        # Equal fractions round alike, so the rule for their tie is a part of the formula.
        if gap is None or (isinstance(gap, Fraction) and gap == 0):
            return math.inf
        [size] = map(abs, doubles(gap))
        terms = terms_around(gaps, arguments)
        if size == 0:
            return 0.0
        return size / (terms.absolute + max(terms.relative, 1) * size)

    return margin
