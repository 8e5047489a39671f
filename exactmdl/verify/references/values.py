"""A reference's values, each computed once and none waited for too long."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from heapq import nlargest

from exactmdl.exact import TooLarge, exp
from exactmdl.verify.inputs.arguments import Arguments, entry_count, frozen, leaves
from exactmdl.verify.inputs.regions import Case
from exactmdl.verify.references.affordable_size import AffordableSize, find_affordable_size
from exactmdl.verify.references.float_detection import InexactReference
from exactmdl.verify.references.reference import NoNumber, Reference, doubles
from exactmdl.verify.subjects.answers import read_answer
from exactmdl.verify.subjects.function import Late, alarm, described

# The seconds after which a call is interrupted. That is 50 times what an affordable value takes, so
# it ends a call that hangs, and not one that is only slow.
LONGEST_WAIT = 5
CACHED_VALUES = (
    8192  # The values to cache: enough for the inputs of one check. A sweep must not keep all.
)
# How many times dearer a value is in mpmath, which computes it at two precisions or more.
MPMATH_COST = 3
# The cost of each float in a list. It is a long fraction, and is used again at three precisions.
FLOAT_COST = 4
# The ulp of a value is built as a fraction, which for e to this power has 1.4 million bits.
LARGEST_LOGARITHM = 10**6
# How many of the largest inputs are searched for rounded floats. That makes a call several times
# slower, and these calls are the slowest already.
FLOAT_DETECTION_INPUTS = 6


def _magnitude(arguments: Arguments) -> float:
    """Return a rough measure of an input: its number of entries, plus the largest in size."""
    largest: float = max(map(abs, leaves(arguments)), default=0)
    return entry_count(arguments) + largest


def _check_range(result: object) -> None:
    """Raise TooLarge if no error can be measured against the result.

    This also rounds the result, which is when an exact value does its work.
    """
    if not all(map(math.isfinite, doubles(result))):
        for x in read_answer(result).numbers:
            if not x.is_infinite and abs(x) > exp(LARGEST_LOGARITHM):
                raise TooLarge("its value is too large to measure an error against.")


class ReferenceValues:
    """A reference as a function with a cache and a time limit.

    Once the reference has run out of time, it is asked for no input that is as large.

    is_wanted   the user's `where`, as a test of an input
    affordable  the size of input that the reference can afford, as far as that has been tried
    """

    def __init__(self, reference: Reference, is_wanted: Callable[[Arguments], bool]) -> None:
        self.reference = reference
        self.is_wanted = is_wanted
        self.affordable = AffordableSize()
        self._late_magnitude = math.inf
        self._outcome = lru_cache(maxsize=CACHED_VALUES)(self._compute)

    def _compute(self, arguments: Arguments) -> object:
        """Return the result, or the exception that the reference raised in its place."""
        if self._late_magnitude == math.inf or _magnitude(arguments) < self._late_magnitude:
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
                self._late_magnitude = _magnitude(arguments)
        return TooLarge(f"it takes more than {LONGEST_WAIT} s on inputs as large as this.")

    def __call__(self, *arguments: object) -> object:
        outcome = self._outcome(frozen(arguments))
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def or_none(self, arguments: Arguments) -> object:
        """Return the result, or None outside the reference's domain."""
        outcome = self._outcome(arguments)
        return None if isinstance(outcome, Exception) else outcome

    def if_wanted(self, arguments: Arguments) -> object:
        """Return the result, or None outside the reference's domain or the user's `where`."""
        try:
            is_wanted = self.is_wanted(arguments)
        except Exception:  # It may lie just outside the bounds that `where` was written for.
            return None
        return self.or_none(arguments) if is_wanted else None

    def is_slip(self, arguments: Arguments) -> bool:
        """Tell whether it raised an error that marks a bug, and seldom the end of a domain."""
        return isinstance(self._outcome(arguments), TypeError | NameError | AttributeError)

    def why_not(self, arguments: Arguments) -> str:
        """Say what it did at an input that it has no value for, as "raised …" or "returned …"."""
        error = self._outcome(arguments)
        return str(error) if isinstance(error, NoNumber) else described(error)

    def cost(self, arguments: Arguments) -> float:
        """Return the work that is expected of one value: a few logarithms for each entry."""
        floats = sum(len(x) for x in arguments if type(x) is tuple and x and type(x[0]) is float)
        cost = 1 + entry_count(arguments) / 2 + FLOAT_COST * floats
        is_mpmath = self.reference.digits is not None
        return MPMATH_COST * cost if is_mpmath else cost

    def find_affordable_size(self, cases: Sequence[Case], max_size: float) -> None:
        """Find the affordable size, and refuse the reference if it rounds on the largest cases.

        Only on large integers does a step such as c + 0.5 round.
        """
        affordable = find_affordable_size(self._compute, self.cost, cases, max_size)
        within = [case for case in cases if case.size <= min(affordable.size, max_size)]
        largest = nlargest(FLOAT_DETECTION_INPUTS, within, key=lambda case: case.size)
        inputs = [case.arguments for case in largest if self.or_none(case.arguments) is not None]
        self.reference.refuse_rounding(inputs)
        self.affordable = affordable
