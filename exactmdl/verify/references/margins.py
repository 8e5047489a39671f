"""How near a reference's decision is to a tie, which rounding could flip."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from types import FrameType
from typing import Any

from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.references.float_detection import observed
from exactmdl.verify.references.neighbourhood import terms_around
from exactmdl.verify.references.reference import Reference, doubles
from exactmdl.verify.references.values import ReferenceValues

COMPARISONS = {"__lt__", "__le__", "__gt__", "__ge__"}


def _last_gap(function: Callable[..., Any], *arguments: Any) -> Any:
    """The difference of the last two numbers that it compares, which are taken to decide."""
    sides: list[Any] = []

    def observer(frame: FrameType, event: str, result: Any) -> None:
        code = frame.f_code
        if event == "return" and code.co_name in COMPARISONS and result is not NotImplemented:
            sides[:] = (frame.f_locals[name] for name in code.co_varnames[:2])

    with observed(observer):
        function(*arguments)
    return sides[0] - sides[1] if sides else None


def margin_of(reference: Reference, is_wanted: Callable[[Arguments], bool]) -> Callable[..., float]:
    """The function that gives that gap as a share of its terms."""
    gaps = ReferenceValues(type(reference)(partial(_last_gap, reference.function)), is_wanted)

    def margin(*arguments: Any) -> float:
        gap = gaps.or_none(arguments)
        # Equal fractions round alike, so the rule for their tie is a part of the formula.
        if gap is None or (isinstance(gap, Fraction) and not gap):
            return math.inf
        [size], terms = map(abs, doubles(gap)), terms_around(gaps, arguments)
        return size / (terms.absolute + max(terms.relative, 1) * size) if size else 0.0

    return margin
