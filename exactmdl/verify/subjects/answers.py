"""What a function returned, as exact numbers."""

import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from exactmdl.codes import HypothesisTest
from exactmdl.complexity import Complexity
from exactmdl.exact import CodeLength, ExactMDLError, Real, brief
from exactmdl.inputs import labelled, read_list

SETTLED_BITS = 256
# The ways in which floating point gives out, as opposed to a slip in the logic.
_ARITHMETIC = re.compile(
    r"returned .*\b(nan|inf)\b"
    r"|raised (Overflow|ZeroDivision|FloatingPoint|LinAlg)Error"
    r"|raised ValueError \((math domain|expected a (positive|nonneg)|cannot convert)"
)


class Answer(NamedTuple):
    """Numbers, or a `failure` such as "raised ValueError". `kind` is bool, float or list.

    An answer that is `late` fails, but says nothing about the function's formula.
    """

    values: tuple[float | Real, ...] = ()
    kind: type | None = None
    failure: str | None = None
    late: bool = False

    @property
    def numbers(self) -> tuple[Real, ...]:
        return tuple(value if isinstance(value, Real) else Real(value) for value in self.values)

    @property
    def is_finite(self) -> bool:
        return not self.failure and not any(map(_is_infinite, self.values))

    @property
    def gave_out(self) -> bool:
        """Whether it is an infinity, a NaN, or an exception that arithmetic raises."""
        return bool(_ARITHMETIC.match(self.failure)) if self.failure else not self.is_finite

    @property
    def overflowed(self) -> bool:
        """Whether it is an infinity, or the exception that stands for one."""
        return self.failure.startswith("raised Overflow") if self.failure else not self.is_finite

    def scaled(self, factor: Real) -> "Answer":
        return self._replace(values=tuple(number * factor for number in self.numbers))


def _is_infinite(value: float | Real) -> bool:
    return value.is_infinite if isinstance(value, Real) else math.isinf(value)


def _number(value: Any, settled: bool) -> float | Real:
    if type(value) in (int, bool) and abs(value) <= 2**53:
        return float(value)
    if type(value) is float and value == value:
        return value
    if isinstance(value, HypothesisTest):
        value = value.statistic
    if isinstance(value, CodeLength):
        value = value.bits
    if isinstance(value, str | bytes):
        raise ExactMDLError
    if settled and isinstance(value, Real) and not value.is_infinite:
        short = value.short_fraction()
        value = value.enclosure(SETTLED_BITS)[0] if short is None else short
    return Real(value)


def read_answer(value: Any, settled: bool = False) -> Answer:
    """Read a number, a length (in bits), a decision, or a list, array or dict of numbers.

    The keys of a dict, and the labels of a pandas Series, are the places 0, 1, and so on.
    If `settled`, a rational stands in for a Real, whose equality with another may be undecidable.

    >>> read_answer({1: 0.25, 0: 0.75}).numbers, read_answer(float("nan")).failure
    ((Real(3/4), Real(1/4)), 'returned nan')
    """
    if type(value) is float and value == value:
        return Answer((value,), float)
    if isinstance(value, Answer):
        return value
    if isinstance(value, Complexity):
        value = {key: length for key, length in value.lengths.items() if key is not None}
    try:
        if (entries := labelled(value, "result")) is not None:
            # Labels such as those of statsmodels' coefficients name no place, so order decides.
            named = hasattr(value, "iloc") and not any(str(key).isdigit() for key in entries)
            value = list(entries.values()) if named else [entries[a] for a in range(len(entries))]
        elif hasattr(value, "tolist"):  # numpy's scalars and arrays.
            value = value.tolist()
        if isinstance(value, Iterable) and not isinstance(value, str | bytes):
            return Answer(tuple(_number(x, settled) for x in read_list(value, "result")), list)
        return Answer((_number(value, settled),), bool if isinstance(value, bool) else float)
    except (ExactMDLError, KeyError):
        return Answer(failure=f"returned {brief(value)}")


def failure_of(answer: Answer, exact: Answer) -> str | None:
    """What the function did in place of giving finite numbers, if anything."""
    if answer.failure:
        return answer.failure
    if len(answer.values) != len(exact.values):
        return f"returned {len(answer.values)} numbers in place of {len(exact.values)}"
    return next((f"returned {float(x)}" for x in answer.values if _is_infinite(x)), None)
