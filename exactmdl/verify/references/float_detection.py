"""Watching a reference's calls, for floats that are rounded on the way to an exact result.

`log(k / n)` and `length / math.log(2)` return exact values, but not those that were meant.
"""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from types import FrameType
from typing import Any

from exactmdl.exact import InvalidInput
from exactmdl.verify.inputs.kinds.numbers import DOUBLE_BITS, SINGLE_BITS, rounded

Observer = Callable[[FrameType, str, Any], None]

HOW_TO_BE_EXACT = (
    "To make it exact, write it with Fraction and with log, log2, exp and log_gamma from"
    " exactmdl.exact, or as a sympy expression. It may also use mpmath's numbers throughout."
)
ARITHMETIC = {"exactmdl", "fractions", "mpmath", "sympy"}
EXACT_IN_MATH = {
    *("comb", "perm", "factorial", "prod", "gcd", "lcm", "isqrt"),
    *("floor", "ceil", "trunc", "isinf", "isnan", "isfinite"),
}
TYPED_DIGITS = 12  # A float with more digits was computed, and not typed.


class InexactReference(InvalidInput):
    """The reference cannot be trusted. This is never taken for an input outside its domain."""

    def __init__(self, fault: str) -> None:
        super().__init__(f"The reference {fault}. {HOW_TO_BE_EXACT}")


@contextmanager
def observed(observer: Observer) -> Iterator[None]:
    """Tell the observer of each call and return in this thread."""
    profiler: Any = sys.getprofile()
    sys.setprofile(observer)
    try:
        yield
    finally:
        sys.setprofile(profiler if callable(profiler) else None)
        if hasattr(profiler, "enable"):  # cProfile's is no function.
            profiler.enable()


def package_of(frame: FrameType | None) -> str:
    return str(frame.f_globals.get("__name__") if frame else "").partition(".")[0]


def is_users(frame: FrameType | None) -> bool:
    package = package_of(frame)
    return package not in ARITHMETIC and package not in sys.stdlib_module_names


def _is_rounded(x: Any) -> bool:
    """Whether it looks like the result of an inexact step, as 0.5 and 1e-3 do not."""
    if isinstance(x, Decimal):
        return len(x.as_tuple().digits) > TYPED_DIGITS and x != x.to_integral_value()
    if not isinstance(x, float) or not math.isfinite(x):
        return False
    is_typed = float(f"{x:.{TYPED_DIGITS}g}") == x or rounded(x, SINGLE_BITS) == x
    is_half = x % 0.5 == 0 and abs(x) < 2 ** (DOUBLE_BITS - 1)
    return not (is_typed or is_half)


def _passed_to(frame: FrameType) -> Iterator[Any]:
    """The arguments of a call that has just begun, with the entries of each list among them."""
    for given in frame.f_locals.values():
        if type(given) in (list, tuple):
            yield from given
        else:
            yield given


class Calls:
    """An observer of the calls that the user's own code makes.

    packages   those that it calls
    rounding   how it first used a rounded float, if it did
    """

    def __init__(self) -> None:
        self.packages: set[str] = set()
        self.rounding: str | None = None

    def __call__(self, frame: FrameType, event: str, callee: Any) -> None:
        if event == "c_call" and is_users(frame):
            if callee.__module__ == "math" and callee.__name__ not in EXACT_IN_MATH:
                self.rounding = self.rounding or f"calls math.{callee.__name__}, which rounds"
        elif event == "call" and package_of(frame) in ARITHMETIC and is_users(frame.f_back):
            self.packages.add(package_of(frame))
            if package_of(frame) == "sympy" and frame.f_code.co_name in ("evalf", "N"):
                self.rounding = self.rounding or "calls sympy's evalf, which rounds"
            for x in filter(_is_rounded, _passed_to(frame)):
                self.rounding = self.rounding or f"computes the float {x}, which is rounded"
