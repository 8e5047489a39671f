"""What a function returned, as exact numbers."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from exactmdl.codes import HypothesisTest
from exactmdl.complexity import Complexity
from exactmdl.exact import CodeLength, ExactMDLError, Real, brief


class Answer(NamedTuple):
    """Numbers, or a `failure` such as "raised ValueError". `kind` is bool, float or list."""

    numbers: tuple[Real, ...] = ()
    kind: type | None = None
    failure: str | None = None

    def scaled(self, factor: Real) -> "Answer":
        return self._replace(numbers=tuple(number * factor for number in self.numbers))


def _number(value: Any) -> Real:
    if isinstance(value, HypothesisTest):
        value = value.statistic
    if isinstance(value, CodeLength):
        return value.bits
    if isinstance(value, str | bytes):
        raise ExactMDLError
    return Real(value)


def read_answer(value: Any) -> Answer:
    """Read a number, a length (in bits), a decision, or a list, array or dict of numbers.

    >>> read_answer({1: 0.25, 0: 0.75}).numbers, read_answer(float("nan")).failure
    ((Real(3/4), Real(1/4)), 'returned nan')
    """
    if isinstance(value, Answer):
        return value
    if hasattr(value, "tolist"):  # numpy's scalars and arrays.
        value = value.tolist()
    if isinstance(value, Complexity):
        value = {key: length for key, length in value.lengths.items() if key is not None}
    try:
        if isinstance(value, Mapping):
            value = [value[symbol] for symbol in range(len(value))]
        if isinstance(value, Iterable) and not isinstance(value, str | bytes):
            return Answer(tuple(map(_number, value)), list)
        return Answer((_number(value),), bool if isinstance(value, bool) else float)
    except (ExactMDLError, KeyError):
        return Answer(failure=f"returned {brief(value)}")
