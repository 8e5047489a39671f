"""Stirling's series, and the expansions that follow from it for counts and tables.

`order` is the last power of 1/n that is kept. Where the paper prints an expansion, the order
"printed" gives that one.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from typing import Literal

from exactmdl.codes.approximation import Approximation, Group
from exactmdl.codes.arguments import TableLike, read_table
from exactmdl.codes.formulas import margins
from exactmdl.exact import (
    InvalidInput,
    Number,
    Real,
    limits,
    read_choice,
    read_counts,
    read_integer,
)


def _read_order(order: Number, printed: bool) -> int | Literal["printed"]:
    if isinstance(order, str) and order.isalpha():
        read_choice(order, ["printed"], "order, if not a whole number,")
        if not printed:
            raise InvalidInput(
                "order is 'printed', but the paper prints only (2.8) and (5.1), for two counts, "
                "and (5.4). Give a whole number."
            )
        return "printed"
    limits.EXPANSION_ORDER.check(power := read_integer(order, "order"))
    return power


def _total(counts: Iterable[int], twice_shift: int, sign: int = 1) -> Group:
    if not (n := sum(counts)):
        raise InvalidInput("An expansion in 1/n needs n ≥ 1, but all counts are 0.")
    return Group("n", (n,), twice_shift, sign)


def _dirichlet_groups(counts: tuple[int, ...], twice_alpha: int) -> tuple[Group, Group]:
    return _total(counts, twice_alpha * len(counts)), Group("n_{0}", counts, twice_alpha, -1)


def stirling(n: Number, order: Number = 0) -> Approximation:
    """Expand ln n! = (n + ½) ln n − n + ½ ln 2π + 1/(12n) − 1/(360n³) + ….

    The bound is the first omitted term, and the error has that term's sign.

    >>> a = stirling(10, order=1)
    >>> f"{a.value.nats:.9f}", f"{a.error.nats:.4e}", a.bound.nats
    ('15.104415343', '-2.7699e-06', Real(1/360000))
    """
    group = _total(read_counts([read_integer(n, "n", 1)], "n"), 2)
    return Approximation("Stirling", _read_order(order, printed=False), (group,))


def robbins_bounds(n: Number) -> tuple[Real, Real]:
    """Return Robbins' bounds on ln n!: Stirling's formula plus 1/(12n + 1), and plus 1/(12n).

    >>> [f"{bound:.6f}" for bound in robbins_bounds(10)]
    ['15.104346', '15.104415']
    """
    n = read_integer(n, "n", 1)
    formula = stirling(n).value.nats
    return formula + Fraction(1, 12 * n + 1), formula + Fraction(1, 12 * n)


def laplace_expansion(counts: Iterable[Number], order: Number = 0) -> Approximation:
    """Expand `laplace`. For two counts with p = n0/n strictly between 0 and 1, it is in nats

    nH(p) + ½ ln n − ½ ln(2πp(1−p)) + (13 − 1/(p(1−p)))/(12n) + …,

    of which (2.8) prints the first two terms.

    >>> f"{laplace_expansion([3000, 7000], 'printed').error:.4f}"
    '-0.1999 bits'
    """
    counts = read_counts(counts)
    kept = _read_order(order, printed=len(counts) == 2)
    return Approximation("Laplace", kept, _dirichlet_groups(counts, 2), "(2.8)", 1)


def kt_expansion(counts: Iterable[Number], order: Number = 0) -> Approximation:
    """Expand `kt`. For two counts, neither empty, it is nH + ½ ln n + ½ ln(π/2) + … nats.

    >>> kt_expansion([300, 700], order=2)
    Approximation(KT, order 2: 886.6 bits, within 1.6e-10 bits)
    """
    groups = _dirichlet_groups(read_counts(counts), 1)
    return Approximation("KT", _read_order(order, printed=False), groups)


def fair_coin_expansion(counts: Iterable[Number], order: Number = 0) -> Approximation:
    """Expand the statistic of `fair_coin_test`. (5.1) prints ½ log n − n(1 − H(n0/n)) bits.

    >>> a = fair_coin_expansion([40, 60], "printed")
    >>> f"{a.exact:.4f}", f"{a.value:.4f}"
    ('0.1312 bits', '0.4170 bits')
    """
    counts = read_counts(counts)
    if len(counts) != 2:
        raise InvalidInput(f"A coin has two counts, not {len(counts)}.")
    kept = _read_order(order, printed=True)
    return Approximation("fair coin", kept, _dirichlet_groups(counts, 2), "(5.1)", 1, -1)


def independence_expansion(table: TableLike, order: Number = 0) -> Approximation:
    """Expand the statistic D of `independence_test`. With no empty cell, in nats,

    2D = (r−1)(s−1) ln n − G² + K + O(1/n), and (5.4) prints this without the constant
    K = 2 ln[(rs−1)!/((s−1)!^r (r−1)!^s)] − (r−1)(s−1) ln 2π
        + (2s−1) Σ ln p_i. + (2r−1) Σ ln p_.j − Σ ln p_ij.

    >>> table = [[3, 1, 2], [2, 4, 3]]
    >>> half = independence_expansion(table).value - independence_expansion(table, "printed").value
    >>> f"{2 * half.nats:.11f}"
    '-2.61796383867'
    """
    cells = read_table(table)
    rows, columns = margins(cells)
    r, s = len(rows), len(columns)
    groups = (
        _total(rows, 2 * r * s, -1),
        Group("n_{1}_{2}", tuple(chain(*cells)), 2, -1, s),
        Group("r_{0}", tuple(rows), 2 * s, 1),
        Group("c_{0}", tuple(columns), 2 * r, 1),
    )
    kept = _read_order(order, printed=True)
    return Approximation("independence", kept, groups, "(5.4)", (r - 1) * (s - 1))


def count_approximations(counts: Iterable[Number], order: Number = 2) -> tuple[Approximation, ...]:
    """Return every expansion that applies to these counts, up to this order. With n = 0, none does.

    >>> [a.name for a in count_approximations([3, 7], order=0)]
    ['Laplace, (2.8) as printed', 'Laplace, order 0', 'KT, order 0',
     'fair coin, (5.1) as printed', 'fair coin, order 0']
    """
    counts, orders = read_counts(counts), _orders(order)
    coin = len(counts) == 2
    plan = (
        (laplace_expansion, orders if coin else orders[1:]),
        (kt_expansion, orders[1:]),
        (fair_coin_expansion, orders if coin else []),
    )
    return tuple(expand(counts, k) for expand, ks in plan for k in ks if any(counts))


def table_approximations(table: TableLike, order: Number = 2) -> tuple[Approximation, ...]:
    """Return (5.4) as printed and the expansions of D up to this order. With n = 0 there are none.

    >>> for a in table_approximations([[1198, 1493], [557, 1278]], order=1):
    ...     print(f"{a.name}: off by {a.error:.1e}")
    independence, (5.4) as printed: off by -7.5e-01 bits
    independence, order 0: off by 4.6e-04 bits
    independence, order 1: off by -1.5e-07 bits
    """
    cells, orders = read_table(table), _orders(order)
    return tuple(independence_expansion(cells, k) for k in orders if any(map(any, cells)))


def _orders(last: Number) -> list[Number]:
    limits.EXPANSION_ORDER.check(last := read_integer(last, "order"))
    return ["printed", *range(last + 1)]
