"""A sum over thousands of counts as one term of a Real, which is expanded only to decide a tie.

All formulas on the same counts share that term, and so compute its ball once. G², the mutual
information, fNML and qNML of a table all hold Σ n ln n over its cells.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import TypeAlias
from weakref import WeakValueDictionary

from flint import arb

from exactmdl.exact import Real, log_gamma_sum, log_sum
from exactmdl.exact.deferral import Abbreviation
from exactmdl.exact.forms import ANY_SIGN, Form, single
from exactmdl.exact.gamma import log_gamma_ball

MANY_COUNTS = 2**10  # With fewer distinct ones, a sum takes a few milliseconds each time.
Multiplicities: TypeAlias = Counter[int]

_in_use: WeakValueDictionary[tuple[str, tuple[int, ...]], Abbreviation] = WeakValueDictionary()


def _x_log_x_ball(tally: Multiplicities, precision: int) -> arb:
    return sum((arb(n).log() * (n * times) for n, times in tally.items() if n), arb(0))


def _x_log_x(tally: Multiplicities) -> Form:
    return log_sum({n: n * times for n, times in tally.items()})._form


def _log_factorials_ball(tally: Multiplicities, precision: int) -> arb:
    return sum((log_gamma_ball(n + 1, 1, precision) * times for n, times in tally.items()), arb(0))


def _log_factorials(tally: Multiplicities) -> Form:
    return log_gamma_sum((n + 1, times) for n, times in tally.items())._form


# For each operation, the functions that give the sum's ball and its exact form
SUMS: dict[str, tuple[Callable[[Multiplicities, int], arb], Callable[[Multiplicities], Form]]] = {
    "x_log_x": (_x_log_x_ball, _x_log_x),
    "log_rising": (_log_factorials_ball, _log_factorials),
}


def long_sum(operation: str, counts: tuple[int, ...]) -> Real | None:
    """Return Σ n ln n or Σ ln n!, or None if fewer than MANY_COUNTS of the counts are distinct."""
    key = operation, counts
    atom = _in_use.get(key)
    if atom is None:
        tally = Counter(counts)
        if len(tally) < MANY_COUNTS:
            return None
        ball, exact = SUMS[operation]
        atom = _in_use[key] = Abbreviation(
            partial(ball, tally),
            partial(exact, tally),
            name="S",
            key=key,
            size=max(tally).bit_length(),
            written_out=True,
            span=None,
            signs=ANY_SIGN,
        )
    return Real._of(single(atom))
