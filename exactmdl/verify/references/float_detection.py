"""Detecting floats that a reference rounds on the way to an exact result.

`log(k / n)` and `length / math.log(2)` return exact values, but not those that were meant. Python's
profiling hook shows each call that the reference makes, and the numbers that it passes.
"""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from types import FrameType
from typing import Any

from exactmdl.exact import InvalidInput
from exactmdl.exact.machine_numbers import DOUBLE_BITS, SINGLE_BITS
from exactmdl.verify.inputs.kinds.numbers import rounded

# A function for `sys.setprofile`. The type of its last argument depends on the event.
Observer = Callable[[FrameType, str, Any], None]

HOW_TO_BE_EXACT = (
    "To make it exact, write it with Fraction and with log, log2, exp and log_gamma from"
    " exactmdl.exact, or as a sympy expression. It may also use mpmath's numbers throughout."
)
ARITHMETIC_PACKAGES = {"exactmdl", "fractions", "mpmath", "sympy"}
EXACT_IN_MATH = {
    *("comb", "perm", "factorial", "prod", "gcd", "lcm", "isqrt"),
    *("floor", "ceil", "trunc", "isinf", "isnan", "isfinite"),
}
# A float with more digits is taken to be computed, and not typed. A rounded result nearly always
# needs 15 to 17, so the closer this is to those, the more of them pass for typed.
TYPED_DIGITS = 12


class InexactReference(InvalidInput):
    """The reference cannot be trusted. This is never taken for an input outside its domain."""

    def __init__(self, fault: str) -> None:
        super().__init__(f"The reference {fault}. {HOW_TO_BE_EXACT}")


@contextmanager
def observed(observer: Observer) -> Iterator[None]:
    """Tell the observer of each call and return in this thread, and then restore any profiler."""
    profiler: object = sys.getprofile()
    sys.setprofile(observer)
    try:
        yield
    finally:
        sys.setprofile(profiler if callable(profiler) else None)
        if hasattr(profiler, "enable"):  # cProfile's is no function.
            profiler.enable()


def package_of(frame: FrameType | None) -> str:
    """Return the name of the top-level package whose code runs in the frame."""
    return str(frame.f_globals.get("__name__") if frame else "").partition(".")[0]


def is_user_code(frame: FrameType | None) -> bool:
    """Tell whether the frame is outside the standard library and the arithmetic packages."""
    package = package_of(frame)
    return package not in ARITHMETIC_PACKAGES and package not in sys.stdlib_module_names


def _is_rounded(x: object) -> bool:
    """Tell whether x looks like the result of an inexact step, as 0.5 and 1e-3 do not."""
    if isinstance(x, Decimal):
        return len(x.as_tuple().digits) > TYPED_DIGITS and x != x.to_integral_value()
    if not isinstance(x, float) or not math.isfinite(x):
        return False
    is_short = float(f"{x:.{TYPED_DIGITS}g}") == x or rounded(x, SINGLE_BITS) == x
    # From 2^52 on every double is whole, so being whole says nothing.
    is_multiple_of_half = x % 0.5 == 0 and abs(x) < 2 ** (DOUBLE_BITS - 1)
    return not (is_short or is_multiple_of_half)


def _passed_to(frame: FrameType) -> Iterator[object]:
    """Yield the arguments of a call that has just begun, and for a list its entries."""
    for given in frame.f_locals.values():
        if type(given) in (list, tuple):
            yield from given
        else:
            yield given


class FloatDetector:
    """An observer of the calls that the user's own code makes.

    packages   the arithmetic packages that it calls
    rounding   how it first used a rounded float, if it did
    """

    def __init__(self) -> None:
        self.packages: set[str] = set()
        self.rounding: str | None = None

    def __call__(self, frame: FrameType, event: str, callee: Any) -> None:
        # For a compiled function the frame is the caller's, and for one in Python it is its own.
        if event == "c_call" and is_user_code(frame):
            if callee.__module__ == "math" and callee.__name__ not in EXACT_IN_MATH:
                self._record(f"calls math.{callee.__name__}, which rounds")
        elif event == "call":
            package = package_of(frame)
            if package in ARITHMETIC_PACKAGES and is_user_code(frame.f_back):
                self._inspect_call(package, frame)

    def _inspect_call(self, package: str, frame: FrameType) -> None:
        """Look for rounding in a call from the user's code into an arithmetic package."""
        self.packages.add(package)
        if package == "sympy" and frame.f_code.co_name in ("evalf", "N"):
            self._record("calls sympy's evalf, which rounds")
        for x in filter(_is_rounded, _passed_to(frame)):
            self._record(f"computes the float {x}, which is rounded")

    def _record(self, rounding: str) -> None:
        if self.rounding is None:
            self.rounding = rounding
