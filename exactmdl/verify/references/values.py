"""A reference's values, each computed once and none waited for too long."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from heapq import nlargest
from typing import Any

from exactmdl.exact import TooLarge, exp
from exactmdl.verify.inputs.arguments import Arguments, entry_count, frozen, leaves
from exactmdl.verify.inputs.regions import Case
from exactmdl.verify.references.affordable_size import Reach, find_reach
from exactmdl.verify.references.float_detection import InexactReference
from exactmdl.verify.references.reference import NoNumber, Reference, doubles
from exactmdl.verify.subjects.answers import read_answer
from exactmdl.verify.subjects.function import Late, alarm, described

LONGEST_WAIT = 5  # seconds
KEPT = 8192  # Enough for the inputs of one check. A sweep must not keep all.
MPMATH_COST = 3  # How many times dearer a value is in mpmath.
FLOAT_COST = 4  # For each float in a list. It is a long fraction, and is rehearsed.
LARGEST_LOGARITHM = 10**6  # of a value, whose ulp is built as a fraction
WATCHED = 6  # Watching makes a call several times slower.


def _bulk(arguments: Arguments) -> float:
    return entry_count(arguments) + max(map(abs, leaves(arguments)), default=0)


def _check_range(result: Any) -> None:
    """This also rounds the result, which is when an exact value does its work."""
    if not all(map(math.isfinite, doubles(result))):
        for x in read_answer(result).numbers:
            if not x.is_infinite and abs(x) > exp(LARGEST_LOGARITHM):
                raise TooLarge("its value is too large to measure an error against.")


class ReferenceValues:
    """Once the reference has run out of time, it is asked for no input that is as large."""

    def __init__(self, reference: Reference, is_wanted: Callable[[Arguments], bool]) -> None:
        self.reference, self.is_wanted, self._too_large = reference, is_wanted, math.inf
        self.reach = Reach()
        self._kept = lru_cache(maxsize=KEPT)(self.afresh)

    def afresh(self, arguments: Arguments) -> Any:
        """The result, or what the reference raised in its place."""
        if self._too_large == math.inf or _bulk(arguments) < self._too_large:
            try:
                with alarm(LONGEST_WAIT):
                    result = self.reference.value(arguments)
                    _check_range(result)
                    return result
            except InexactReference:
                raise
            except Exception as error:  # A user's reference may refuse an input in any way.
                return error.with_traceback(None)
            except Late:
                self._too_large = _bulk(arguments)
        return TooLarge(f"it takes more than {LONGEST_WAIT} s on inputs as large as this.")

    def __call__(self, *arguments: Any) -> Any:
        if isinstance(result := self._kept(frozen(arguments)), Exception):
            raise result
        return result

    def cost(self, arguments: Arguments) -> float:
        """The work that is expected of one value, which has a few logarithms for each entry."""
        floats = sum(len(x) for x in arguments if type(x) is tuple and x and type(x[0]) is float)
        cost = 1 + entry_count(arguments) / 2 + FLOAT_COST * floats
        return cost if self.reference.digits is None else MPMATH_COST * cost

    def climb(self, cases: Sequence[Case], max_size: float) -> None:
        """Find the reference's reach. Only on large integers does a step such as c + 0.5 round."""
        reach = find_reach(self.afresh, self.cost, cases, max_size)
        within = (case for case in cases if case.size <= min(reach.size, max_size))
        largest = [case.arguments for case in nlargest(WATCHED, within, lambda case: case.size)]
        self.reference.watch([given for given in largest if self.or_none(given) is not None])
        self.reach = reach

    def is_slip(self, arguments: Arguments) -> bool:
        """Whether it raised an error that marks a slip in code, and seldom the end of a domain."""
        return isinstance(self._kept(arguments), TypeError | NameError | AttributeError)

    def why_not(self, arguments: Arguments) -> str:
        """What it did at an input that it has no value for."""
        error = self._kept(arguments)
        return str(error) if isinstance(error, NoNumber) else described(error)

    def if_wanted(self, arguments: Arguments) -> Any:
        """The same as `or_none`, for an input that the user's `where` has yet to accept."""
        try:
            is_wanted = self.is_wanted(arguments)
        except Exception:  # It may lie just outside the bounds that `where` was written for.
            return None
        return self.or_none(arguments) if is_wanted else None

    def or_none(self, arguments: Arguments) -> Any:
        """The result, or None outside the reference's domain."""
        return None if isinstance(result := self._kept(arguments), Exception) else result
