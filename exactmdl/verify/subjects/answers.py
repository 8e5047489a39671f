"""What a function returned, as exact numbers."""

import math
import re
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from exactmdl.codes import HypothesisTest
from exactmdl.complexity import Complexity
from exactmdl.exact import CodeLength, ExactMDLError, Real, brief
from exactmdl.exact.machine_numbers import EXACT_INTEGERS
from exactmdl.inputs import is_pandas, labelled, read_list

# The precision of the rational that replaces a returned Real. It is so far beyond a double's 53
# bits that the replacement adds only about 2^−200 ulps to an error.
RATIONAL_BITS = 256
# The ways in which floating point breaks down, as opposed to a slip in the logic.
_ARITHMETIC_FAILURE = re.compile(
    r"returned .*\b(nan|inf)\b"
    r"|raised (Overflow|ZeroDivision|FloatingPoint|LinAlg)Error"
    r"|raised ValueError \((math domain|expected a (positive|nonneg)|cannot convert)"
)


class Answer(NamedTuple):
    """The outcome of one call.

    values    the numbers that were returned
    kind      what held them: bool, float for any single number, or list
    failure   what happened in their place, such as "raised ValueError"
    late      whether time ran out. That fails, but says nothing about the function's formula.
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
    def is_arithmetic_failure(self) -> bool:
        """Whether it is an infinity, a NaN, or an exception that arithmetic raises."""
        if self.failure:
            return bool(_ARITHMETIC_FAILURE.match(self.failure))
        return not self.is_finite

    @property
    def overflowed(self) -> bool:
        """Whether it is an infinity, or the exception that stands for one."""
        return self.failure.startswith("raised Overflow") if self.failure else not self.is_finite

    def scaled(self, factor: Real) -> "Answer":
        return self._replace(values=tuple(number * factor for number in self.numbers))


def _is_infinite(value: float | Real) -> bool:
    return value.is_infinite if isinstance(value, Real) else math.isinf(value)


def _number(value: Any, as_rational: bool) -> float | Real:
    """Read one number, as a float if it plainly is one. Raise ExactMDLError if it is no number."""
    if type(value) in (int, bool) and abs(value) <= EXACT_INTEGERS:
        return float(value)
    if type(value) is float and not math.isnan(value):
        return value
    if isinstance(value, HypothesisTest):
        value = value.statistic
    if isinstance(value, CodeLength):
        value = value.bits
    if isinstance(value, str | bytes):
        raise ExactMDLError
    if as_rational and isinstance(value, Real) and not value.is_infinite:
        short = value.short_fraction()
        value = value.enclosure(RATIONAL_BITS)[0] if short is None else short
    return Real(value)


def _in_order(entries: Mapping[Hashable, object], is_series: bool) -> list[object]:
    """Return the entries with the labels 0, 1, and so on. Raise KeyError if one is missing."""
    # Labels such as those of statsmodels' coefficients name no place, so order decides.
    if is_series and not any(str(label).isdigit() for label in entries):
        return list(entries.values())
    return [entries[place] for place in range(len(entries))]


def read_answer(value: object, as_rational: bool = False) -> Answer:
    """Read a number, a length (in bits), a decision, or a list, array or dict of numbers.

    The keys of a dict, and the labels of a pandas Series, are the places 0, 1, and so on.
    With `as_rational`, a rational replaces a Real, whose equality with another may be undecidable.

    >>> read_answer({1: 0.25, 0: 0.75}).numbers, read_answer(float("nan")).failure
    ((Real(3/4), Real(1/4)), 'returned nan')
    """
    if type(value) is float and not math.isnan(value):
        return Answer((value,), float)
    if isinstance(value, Answer):
        return value
    if isinstance(value, Complexity):
        value = {key: length for key, length in value.lengths.items() if key is not None}
    try:
        entries = labelled(value, "result")
        if entries is not None:
            value = _in_order(entries, is_series=is_pandas(value))
        elif hasattr(value, "tolist"):  # numpy's scalars and arrays.
            value = value.tolist()
        if isinstance(value, Iterable) and not isinstance(value, str | bytes):
            return Answer(tuple(_number(x, as_rational) for x in read_list(value, "result")), list)
        kind = bool if isinstance(value, bool) else float
        return Answer((_number(value, as_rational),), kind)
    except (ExactMDLError, KeyError):
        return Answer(failure=f"returned {brief(value)}")


def failure_of(answer: Answer, exact: Answer) -> str | None:
    """Say what the function did in place of giving finite numbers. Return None if it gave them."""
    if answer.failure:
        return answer.failure
    if len(answer.values) != len(exact.values):
        return f"returned {len(answer.values)} numbers in place of {len(exact.values)}"
    return next((f"returned {float(x)}" for x in answer.values if _is_infinite(x)), None)
