"""Stirling's series, and the expansions that follow from it for counts and tables.

`order` is the last power of 1/n that is kept. Where the paper prints an expansion, the order
"printed" gives that one.
"""

from fractions import Fraction
from typing import Literal

from exactmdl.codes import formulas, terms
from exactmdl.codes.approximation import Approximation, Group
from exactmdl.codes.terms import Formula, Matrix, Value, Vector
from exactmdl.exact import InvalidInput, Number, Real, limits, read_choice, read_integer
from exactmdl.inputs import AlphabetLike, CountsLike, TableLike, read_counts, read_table, two_counts


def read_order(order: Number) -> int:
    """Read the last power of 1/n that is kept."""
    power = read_integer(order, "order")
    limits.EXPANSION_ORDER.check(power)
    return power


def _read_order_or_printed(order: Number, is_printed: bool) -> int | Literal["printed"]:
    """Read an order, which may be "printed" if the paper prints this expansion."""
    is_word = isinstance(order, str) and order.isalpha()
    if not is_word:
        return read_order(order)
    read_choice(order, ["printed"], "order, if not a whole number,")
    if not is_printed:
        raise InvalidInput(
            "order is 'printed', but the paper prints only (2.8) and (5.1), for two counts, "
            "and (5.4). Give a whole number."
        )
    return "printed"


def _groups(formula: Formula, *labels: str, width: int = 1) -> tuple[Group, ...]:
    """Return the formula's rising factorials, with a label for the counts of each of its terms."""
    groups = tuple(
        Group(label, tuple(counts), int(2 * shifts[0]), sign, width)
        for label, (sign, _, counts, shifts) in zip(labels, formula.terms, strict=True)
    )
    if not groups[0].counts[0]:
        raise InvalidInput("An expansion in 1/n needs n ≥ 1, but all counts are 0.")
    return groups


# These five take counts that are already read, as numbers or as symbols.


def expand_factorial(n: Value, order: Number) -> Approximation:
    groups = _groups(terms.log_factorials([n]), "n")
    return Approximation("Stirling", _read_order_or_printed(order, is_printed=False), groups)


def expand_laplace(counts: Vector, order: Number) -> Approximation:
    groups = _groups(formulas.laplace(counts), "n", "n_{0}")
    kept = _read_order_or_printed(order, is_printed=len(counts) == 2)
    return Approximation("Laplace", kept, groups, _equation="(2.8)", _parameters=1)


def expand_kt(counts: Vector, order: Number) -> Approximation:
    groups = _groups(formulas.kt(counts), "n", "n_{0}")
    return Approximation("KT", _read_order_or_printed(order, is_printed=False), groups)


def expand_fair_coin(counts: Vector, order: Number) -> Approximation:
    groups = _groups(formulas.fair_coin_test(counts).alternative, "n", "n_{0}")
    kept = _read_order_or_printed(order, is_printed=True)
    return Approximation(
        "fair coin", kept, groups, _equation="(5.1)", _parameters=1, _bits_per_symbol=-1
    )


def expand_independence(table: Matrix, order: Number) -> Approximation:
    r, s = len(table), len(table[0])
    statistic = formulas.independence_test(table).statistic
    groups = _groups(statistic, "n", "n_{1}_{2}", "n", "r_{0}", "n", "c_{0}", width=s)
    kept = _read_order_or_printed(order, is_printed=True)
    return Approximation(
        "independence", kept, groups, _equation="(5.4)", _parameters=(r - 1) * (s - 1)
    )


def stirling(n: Number, order: Number = 0) -> Approximation:
    """Expand ln n! = (n + ½) ln n − n + ½ ln 2π + 1/(12n) − 1/(360n³) + ….

    The bound is the first omitted term, and the error has that term's sign.

    >>> a = stirling(10, order=1)
    >>> f"{a.value.nats:.9f}", f"{a.error.nats:.4e}", a.bound.nats
    ('15.104415343', '-2.7699e-06', Real(1/360000))
    """
    [n] = read_counts([read_integer(n, "n", 1)], "n")
    return expand_factorial(n, order)


def robbins_bounds(n: Number) -> tuple[Real, Real]:
    """Return Robbins' bounds on ln n!: Stirling's formula plus 1/(12n + 1), and plus 1/(12n).

    >>> [f"{bound:.6f}" for bound in robbins_bounds(10)]
    ['15.104346', '15.104415']
    """
    n = read_integer(n, "n", 1)
    formula = stirling(n).value.nats
    return formula + Fraction(1, 12 * n + 1), formula + Fraction(1, 12 * n)


def laplace_expansion(
    counts: CountsLike, order: Number = 0, *, alphabet: AlphabetLike | None = None
) -> Approximation:
    """Expand `laplace`, as (2.8) does.

    For two counts at a fixed proportion p = n0/n, strictly between 0 and 1, it is in nats

        nH(p) + ½ ln n − ½ ln(2πp(1−p)) + (13 − 1/(p(1−p)))/(12n) + O(1/n²),

    of which (2.8) prints the first two terms. The remainder is not uniform in p: on the counts
    (1, t) it tends to 0.00227. `.bound` holds for any counts.

    >>> f"{laplace_expansion([3000, 7000], 'printed').error:.4f}"
    '-0.1999 bits'
    """
    return expand_laplace(read_counts(counts, "counts", alphabet), order)


def kt_expansion(
    counts: CountsLike, order: Number = 0, *, alphabet: AlphabetLike | None = None
) -> Approximation:
    """Expand `kt`.

    For two counts at a fixed proportion, neither empty, it is nH + ½ ln n + ½ ln(π/2) + … nats.

    >>> kt_expansion([300, 700], order=2)
    Approximation(KT, order 2: 886.6 bits, within 1.6e-10 bits)
    """
    return expand_kt(read_counts(counts, "counts", alphabet), order)


def fair_coin_expansion(counts: CountsLike, order: Number = 0) -> Approximation:
    """Expand the statistic of `fair_coin_test`. (5.1) prints ½ log n − n(1 − H(n0/n)) bits.

    >>> a = fair_coin_expansion([40, 60], "printed")
    >>> f"{a.exact:.4f}", f"{a.value:.4f}"
    ('0.1312 bits', '0.4170 bits')
    """
    return expand_fair_coin(read_counts(two_counts(counts)), order)


def independence_expansion(table: TableLike, order: Number = 0) -> Approximation:
    """Expand the statistic D of `independence_test`, as (5.4) does.

    At fixed proportions, none of them 0, in nats,

        2D = (r−1)(s−1) ln n − G² + K + O(1/n), and (5.4) prints this without the constant
        K = 2 ln[(rs−1)!/((s−1)!^r (r−1)!^s)] − (r−1)(s−1) ln 2π
            + (2s−1) Σ ln p_i. + (2r−1) Σ ln p_.j − Σ ln p_ij.

    A cell that stays small leaves more: on [[1, t], [t, t]] the remainder tends to −0.162.
    `.bound` holds for any table.

    >>> table = [[3, 1, 2], [2, 4, 3]]
    >>> half = independence_expansion(table).value - independence_expansion(table, "printed").value
    >>> f"{2 * half.nats:.11f}"
    '-2.61796383867'
    """
    return expand_independence(read_table(table), order)


def count_approximations(
    counts: CountsLike, order: Number = 2, *, alphabet: AlphabetLike | None = None
) -> tuple[Approximation, ...]:
    """Return every expansion that applies to these counts, up to this order. With n = 0, none does.

    >>> [a.name for a in count_approximations([3, 7], order=0)]
    ['Laplace, (2.8) as printed', 'Laplace, order 0', 'KT, order 0',
     'fair coin, (5.1) as printed', 'fair coin, order 0']
    """
    exact_counts = read_counts(counts, "counts", alphabet)
    orders = range(read_order(order) + 1)
    if not any(exact_counts):
        return ()
    if len(exact_counts) == 2:
        with_printed: list[Number] = ["printed", *orders]
        laplace = [expand_laplace(exact_counts, k) for k in with_printed]
        fair_coin = [expand_fair_coin(exact_counts, k) for k in with_printed]
    else:
        laplace = [expand_laplace(exact_counts, k) for k in orders]
        fair_coin = []
    kt = [expand_kt(exact_counts, k) for k in orders]
    return (*laplace, *kt, *fair_coin)


def table_approximations(table: TableLike, order: Number = 2) -> tuple[Approximation, ...]:
    """Return (5.4) as printed and the expansions of D up to this order. With n = 0 there are none.

    >>> for a in table_approximations([[1198, 1493], [557, 1278]], order=1):
    ...     print(f"{a.name}: off by {a.error:.1e}")
    independence, (5.4) as printed: off by -7.5e-01 bits
    independence, order 0: off by 4.6e-04 bits
    independence, order 1: off by -1.5e-07 bits
    """
    rows = read_table(table)
    orders: list[Number] = ["printed", *range(read_order(order) + 1)]
    if not any(map(any, rows)):
        return ()
    return tuple(expand_independence(rows, k) for k in orders)
