"""Exact sums and products of many terms, at the cost of a few operations on the result."""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

from flint import fmpq

from exactmdl.exact import check_fraction_bits

T = TypeVar("T")


def fold(combine: Callable[[T, T], T], items: Iterable[T]) -> T:
    """Reduce one or more items in order, always combining two parts of like size."""
    stack: list[T] = []
    for count, item in enumerate(items, 1):
        while count % 2 == 0:
            item, count = combine(stack.pop(), item), count // 2
        stack.append(item)
    while len(stack) > 1:
        stack[-2:] = [combine(*stack[-2:])]
    return stack[0]


def exact_sum(terms: Sequence[fmpq]) -> fmpq:
    """The sum, unless its denominator could be past the limit."""
    check_fraction_bits(sum(q.bit_length() for q in {term.q for term in terms}))
    return fold(operator.add, [fmpq(0), *terms])


def common_denominator(values: Iterable[Fraction], check: Callable[[int], None]) -> int:
    """The least one. `check` sees its bits as it grows, and raises if they are too many."""
    common = 1
    for denominator in {value.denominator for value in values}:
        check(max(common, denominator).bit_length())
        common = math.lcm(common, denominator)
    check(common.bit_length())
    return common
