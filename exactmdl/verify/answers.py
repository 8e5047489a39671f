"""What a function returned, as exact numbers."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from exactmdl.codes import HypothesisTest
from exactmdl.complexity import Complexity
from exactmdl.exact import CodeLength, ExactMDLError, Real, brief

SETTLED_BITS = 256


class Answer(NamedTuple):
    """Numbers, or a `failure` such as "raised ValueError". `kind` is bool, float or list.

    An answer that is `late` fails, but says nothing about the function's formula.
    """

    numbers: tuple[Real, ...] = ()
    kind: type | None = None
    failure: str | None = None
    late: bool = False

    def scaled(self, factor: Real) -> "Answer":
        return self._replace(numbers=tuple(number * factor for number in self.numbers))


def _number(value: Any, settled: bool) -> Real:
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

    If `settled`, a rational stands in for a Real, whose equality with another may be undecidable.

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
            return Answer(tuple(_number(entry, settled) for entry in value), list)
        return Answer((_number(value, settled),), bool if isinstance(value, bool) else float)
    except (ExactMDLError, KeyError):
        return Answer(failure=f"returned {brief(value)}")


def failure_of(answer: Answer, exact: Answer) -> str | None:
    """What the function did in place of giving finite numbers, if anything."""
    if answer.failure:
        return answer.failure
    if len(answer.numbers) != len(exact.numbers):
        return f"returned {len(answer.numbers)} numbers in place of {len(exact.numbers)}"
    infinite = [number for number in answer.numbers if number.is_infinite]
    return f"returned {float(infinite[0])}" if infinite else None
