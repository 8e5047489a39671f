"""An expansion at given counts: its value, its true error, its proved bound and its formula."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import TYPE_CHECKING, Literal, NamedTuple

from flint import fmpq, fmpq_poly

from exactmdl.codes.rising import RisingSum
from exactmdl.exact import (
    LN2,
    CodeLength,
    InvalidInput,
    Number,
    Real,
    limits,
    log,
    to_fmpq,
)
from exactmdl.exact.caching import cached_property
from exactmdl.exact.rationals import BITS_PER_DIGIT

if TYPE_CHECKING:
    import sympy

# `good_from` encloses the error on a range of n by this many further powers of 1/n, and a bound on
# the rest. Fewer give a wider enclosure, so that more ranges are split. More make each test slower.
LOOKAHEAD = 4
# Its test rounds the coefficients of those powers to at least this many bits, which is one word.
_LEAST_SEARCH_BITS = 64
# The errors at t and at t + 1 times the counts differ by about one part in t. To tell them apart,
# the test needs the bits of t and some to spare. With too few, more t are evaluated one by one.
_SPARE_SEARCH_BITS = 16


class Group(NamedTuple):
    """The terms sign · ln (a)_x for these counts x, where a = twice_shift / 2.

    `label` names a count in formulas. Its {0} is the index, and {1} and {2} are row and column
    in a table of `width` columns.
    """

    label: str
    counts: tuple[int, ...]
    twice_shift: int
    sign: int
    width: int = 1

    def named(self) -> Iterator[tuple[str, int]]:
        """Yield the name and value of each count that is not 0."""
        for i, x in enumerate(self.counts):
            if x:
                yield self.label.format(i, *divmod(i, self.width)), x


@dataclass(frozen=True, repr=False)
class Approximation:
    """An expansion of `quantity`, through the term in 1/n^order or as the paper prints it.

    exact = value + error, and |error| ≤ bound is proved. All four are code lengths.

    >>> from exactmdl.codes import laplace_expansion
    >>> a = laplace_expansion([3, 7], order=1)
    >>> f"{a.exact:.6f}", f"{a.value:.6f}", f"{a.error:.6f}", f"{a.bound:.6f}"
    ('10.366322 bits', '10.372937 bits', '-0.006614 bits', '0.007217 bits')
    """

    quantity: str
    order: int | Literal["printed"]
    _groups: tuple[Group, ...]  # The first holds n alone.
    _equation: str = ""  # the number of the printed form in Rissanen's paper
    _parameters: int = 0  # A printed form charges ½ ln n for each.
    _bits_per_symbol: int = 0  # The quantity is the sum of the groups, plus n times so many bits.

    @property
    def name(self) -> str:
        """Such as "Laplace, order 1" or "Laplace, (2.8) as printed"."""
        if self.order == "printed":
            return f"{self.quantity}, {self._equation} as printed"
        return f"{self.quantity}, order {self.order}"

    def __repr__(self) -> str:
        return f"Approximation({self.name}: {self.value:.6g}, within {self.bound:.2g})"

    @property
    def _n(self) -> int:
        return self._groups[0].counts[0]

    @property
    def _last_power(self) -> int:
        return 0 if self.order == "printed" else self.order

    @cached_property
    def _sum(self) -> RisingSum:
        return RisingSum((g.twice_shift, x, g.sign) for g in self._groups for x in g.counts)

    def _length(self, nats: Real) -> CodeLength:
        return CodeLength(nats=nats + self._bits_per_symbol * self._n * LN2)

    @cached_property
    def _dropped(self) -> Real:
        """The terms of the expansion of order 0 that a printed form leaves out, in nats."""
        if self.order != "printed":
            return Real(0)
        return self._sum.logarithmic() - self._parameters * log(self._n) / 2

    @cached_property
    def exact(self) -> CodeLength:
        """The quantity itself."""
        return self._length(self._sum.exact())

    @cached_property
    def value(self) -> CodeLength:
        """What the expansion gives."""
        return self._length(self._sum.expansion(self._last_power) - self._dropped)

    @cached_property
    def error(self) -> CodeLength:
        """exact − value."""
        remainder = self._sum.remainder(self._last_power)
        if self.order == "printed":
            remainder += self._dropped
        return CodeLength(nats=remainder)

    @cached_property
    def bound(self) -> CodeLength:
        """A proved bound on |error|, from the first omitted terms."""
        return CodeLength(nats=abs(self._dropped) + self._sum.remainder_bound(self._last_power))

    @property
    def symbols(self) -> "dict[sympy.Symbol, int]":
        """The sympy symbols of `expression`, with their values here. An empty count has none.

        >>> from exactmdl.codes import kt_expansion
        >>> kt_expansion([3, 0, 7]).symbols
        {n: 10, n_0: 3, n_2: 7}
        """
        import sympy

        limits.SYMBOLIC_COUNTS.check(sum(x > 0 for group in self._groups for x in group.counts))
        named = (pair for group in self._groups for pair in group.named())
        return {sympy.Symbol(name, positive=True): x for name, x in named}

    @property
    def expression(self) -> "sympy.Expr":
        """The expansion in nats, in sympy. It holds for all counts that are empty where these are.

        >>> from exactmdl.codes import stirling
        >>> stirling(10, order=3).expression
        n*log(n) - n + log(n)/2 + log(2*pi)/2 + 1/(12*n) - 1/(360*n**3)
        """
        symbols = {str(symbol): symbol for symbol in self.symbols}
        groups = (
            g._replace(counts=tuple(symbols[name] for name, _ in g.named())) for g in self._groups
        )
        value, _ = replace(self, _groups=tuple(groups)).expressions()
        return value

    def expressions(self) -> "tuple[sympy.Expr, sympy.Expr]":
        """`value` and `bound` in nats, as sympy expressions of counts that may be symbols."""
        import sympy

        from exactmdl.codes import series_expressions as part

        n, rising = self._n, self._sum
        # Each group's counts add up to n, so the terms −x of a group add up to −n.
        linear = n * (self._bits_per_symbol * sympy.log(2) - sum(g.sign for g in self._groups))
        leading = linear + part.entropy(rising)
        bound = part.remainder_bound(rising, self._last_power)
        if self.order == "printed":
            printed = self._parameters * sympy.log(n) / 2
            dropped = part.logarithmic(rising) - printed
            return leading + printed, sympy.Abs(dropped, evaluate=False) + bound
        return leading + part.logarithmic(rising) + part.powers(rising, self.order), bound

    def _repr_latex_(self) -> str:
        rows = {"exact": self.exact, "value": self.value, "error": self.error, "bound": self.bound}
        lines = (rf"\text{{{name}}} & \text{{{length:.10g}}}" for name, length in rows.items())
        table = r" \\ ".join(lines)
        return rf"$\text{{{self.name}}} \quad \begin{{array}}{{ll}} {table} \end{{array}}$"

    def _in_lowest_terms(self) -> "Approximation":
        """Return the same expansion at the smallest counts that have these proportions."""
        common = math.gcd(*(x for g in self._groups for x in g.counts))
        groups = (g._replace(counts=tuple(x // common for x in g.counts)) for g in self._groups)
        return replace(self, _groups=tuple(groups))

    def good_from(self, *, bits: Number | None = None, nats: Number | None = None) -> int | None:
        """Return the least n from which on |error| stays within the tolerance, or else None.

        n runs over the sample sizes that allow exactly the proportions of these counts.

        >>> from exactmdl.codes import laplace_expansion, stirling
        >>> stirling(1).good_from(nats="1e-6")
        83334
        >>> laplace_expansion([3, 7], order=1).good_from(bits="1e-9")
        26860
        >>> print(laplace_expansion([3, 7], order="printed").good_from(bits="0.1"))
        None
        """
        tolerance = CodeLength(bits=bits, nats=nats).nats
        if tolerance <= 0 or tolerance.is_infinite:
            raise InvalidInput("The tolerance must be positive and finite, such as bits='1e-9'.")
        unit = self._in_lowest_terms()
        if not unit._eventually_meets(tolerance):
            return None
        return (unit._last_miss(tolerance) + 1) * unit._n

    @cached_property
    def _next_powers(self) -> list[Real]:
        """The first omitted terms, one for each power of 1/n."""
        first = self._last_power + 1
        return [self._sum.powers(k, k) for k in range(first, first + LOOKAHEAD)]

    def _eventually_meets(self, tolerance: Real) -> bool:
        """Whether all large multiples of these counts meet the tolerance."""
        if self.order == "printed" and 2 * self._sum.growth() != self._parameters:
            return False  # The dropped terms grow like ln n.
        if abs(self._dropped) != tolerance:
            return abs(self._dropped) < tolerance
        # The error tends to the tolerance itself, so it must come from the inside.
        first_nonzero = next((power for power in self._next_powers if power), 0)
        return first_nonzero * self._dropped.sign() <= 0

    def _range_test(self, tolerance: Real, bits: int) -> Callable[[fmpq, fmpq], bool]:
        """Return a sufficient test that t times these counts meet the tolerance for a range of 1/t.

        The error there is dropped + Σ e_k/t^k, over LOOKAHEAD powers, give or take a bound times
        the next power. Each term is monotone in t, so its values at the ends of the range enclose
        it on the whole range.
        """
        bound = self._sum.remainder_bound(self._last_power + LOOKAHEAD)
        sides = []  # for error ≤ tolerance, and for −error ≤ tolerance
        for sign in 1, -1:
            room = tolerance - sign * self._dropped
            powers = [*(sign * e for e in self._next_powers), bound]
            rounded_up = [to_fmpq(e.enclosure(bits)[1]) for e in powers]
            coefficients = [fmpq()] * (self._last_power + 1) + rounded_up
            if not room:  # Only the sign matters, and dividing by the leading power keeps it.
                coefficients = list(dropwhile(lambda e: not e, coefficients))
            plus = fmpq_poly([max(e, fmpq()) for e in coefficients])
            minus = fmpq_poly([min(e, fmpq()) for e in coefficients])
            sides.append((plus, minus, to_fmpq(room.enclosure(bits)[0])))
        return lambda low, high: all(plus(high) + minus(low) <= room for plus, minus, room in sides)

    def _last_miss(self, tolerance: Real) -> int:
        """Return the largest t at which t times these counts miss the tolerance, or else 0.

        They must meet it eventually, so that the dropped part is the same for every t. The search
        finds a `top` from which on they do, and bisects the t below it, upper half first.
        """
        is_met = self._range_test(tolerance, _LEAST_SEARCH_BITS)
        top = 1
        while not is_met(fmpq(), fmpq(1, top)):
            top *= 2 + top.bit_length() ** 2  # Doubling would be slow to reach a t of many digits.
            digits = (self._last_power + LOOKAHEAD + 1) * top.bit_length() / BITS_PER_DIGIT
            limits.SEARCH_DIGITS.check(digits, "A wider tolerance needs fewer.")
        bits = top.bit_length() + _SPARE_SEARCH_BITS
        if bits > _LEAST_SEARCH_BITS:
            is_met = self._range_test(tolerance, bits)
        ranges = [(1, top)]
        steps = 0
        while ranges:
            first, last = ranges.pop()
            steps += 1
            limits.SEARCH_STEPS.check(steps, "A wider tolerance needs fewer.")
            if is_met(fmpq(1, last), fmpq(1, first)):
                continue
            if first < last:
                middle = (first + last) // 2
                ranges += [(first, middle), (middle + 1, last)]
                continue
            error = self._sum.scaled(first).remainder(self._last_power) + self._dropped
            if abs(error) > tolerance:
                return first
        return 0
