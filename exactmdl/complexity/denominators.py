"""Sums and denominators of many fractions, with their size checked first."""

import math
import operator
from collections.abc import Callable, Iterable, Sequence

from flint import fmpq

from exactmdl.exact import check_fraction_bits, fold


def exact_sum(terms: Sequence[fmpq]) -> fmpq:
    """Return the sum, or raise TooLarge if its denominator could be past the limit."""
    check_fraction_bits(sum(q.bit_length() for q in {term.q for term in terms}))
    return fold(operator.add, [fmpq(0), *terms])


def common_denominator(denominators: Iterable[int], check: Callable[[int], None]) -> int:
    """Return the least common multiple. `check` is given its bits as it grows, and may raise."""
    common = 1
    for denominator in set(denominators):
        check(max(common, denominator).bit_length())
        common = math.lcm(common, denominator)
    check(common.bit_length())
    return common
