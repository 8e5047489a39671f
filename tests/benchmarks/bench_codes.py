"""The number type and the closed forms."""

import math
import random
from fractions import Fraction

import mpmath
from mpmath import mp

import exactmdl as mdl
from exactmdl import codes
from exactmdl.codes.constant import _ball
from exactmdl.exact import deferred
from tests.benchmarks.harness import Row


def pair(draw, ours, baseline, times, digits=30):
    """Both sides on the same fresh inputs, the baseline at a fixed mpmath precision."""

    def prepare():
        inputs = [draw() for _ in range(times)]

        def theirs():
            with mpmath.workdps(digits):
                return [baseline(x) for x in inputs]

        return lambda: [ours(x) for x in inputs], theirs

    return prepare


def counts(low, high, m=2):
    return lambda: [int(10 ** random.uniform(low, high)) for _ in range(m)]


def table(r, s, most):
    return lambda: [[random.randint(1, most) for _ in range(s)] for _ in range(r)]


def laplace_script(c):
    return (mp.loggamma(c[0] + c[1] + 2) - mp.loggamma(c[0] + 1) - mp.loggamma(c[1] + 1)) / mp.ln2


def dirichlet_script(c, alpha):
    prior = len(c) * alpha
    cells = mp.fsum(mp.loggamma(n + alpha) for n in c) - len(c) * mp.loggamma(alpha)
    return (mp.loggamma(sum(c) + prior) - mp.loggamma(prior) - cells) / mp.ln2


def log_star_script(n):
    length, x = 0, mp.log(n) / mp.ln2
    while x > 0:
        length, x = length + x, mp.log(x) / mp.ln2
    return length


def constant_script(_):
    def summand(n):
        denominator, x = mp.mpf(n), mp.log(n) / mp.ln2
        while x > 1:
            denominator, x = denominator * x, mp.log(x) / mp.ln2
        return 1 / denominator

    return mp.fsum(map(summand, range(1, 65537))) + mp.ln2**5 / (1 - mp.ln2)


def g_script(t):
    rows, columns = [sum(row) for row in t], [sum(column) for column in zip(*t, strict=True)]
    n = mp.mpf(sum(rows))
    cells = (
        (x, r * c)
        for r, row in zip(rows, t, strict=True)
        for x, c in zip(row, columns, strict=True)
    )
    return float(2 * mp.fsum(x * mp.log(n * x / margins) for x, margins in cells))


def independence_script(t):
    rows, columns = [sum(row) for row in t], [sum(column) for column in zip(*t, strict=True)]
    free = dirichlet_script([x for row in t for x in row], 1)
    return float(free - dirichlet_script(rows, len(columns)) - dirichlet_script(columns, len(rows)))


def nml_script(c):
    n, binary, term, k = sum(c), mp.zero, mp.one, 0
    while term > mp.eps:
        binary, term, k = binary + term, term * (n - k) / n, k + 1
    sums = [mp.one, binary]
    for k in range(1, len(c) - 1):
        sums.append(sums[-1] + sums[-2] * n / k)
    return float((mp.log(sums[-1]) + n * mp.log(n) - mp.fsum(x * mp.log(x) for x in c)) / mp.ln2)


def bits(code, *arguments):
    return lambda x: float(code(x, *arguments).bits)


def split_million():
    ones = random.randint(290_000, 310_000)
    return [10**6 - ones, ones]


ROWS = [
    Row(
        "`laplace` as a double, 1,000 pairs of counts from 10^3 to 10^18",
        "three mpmath `loggamma` calls, 30 digits",
        pair(counts(3, 18), bits(mdl.laplace), lambda c: float(laplace_script(c)), 1000),
    ),
    Row(
        "`laplace` as a double, 1,000 pairs of counts below 100",
        "the same",
        pair(counts(0, 2), bits(mdl.laplace), lambda c: float(laplace_script(c)), 1000),
    ),
    Row(
        "`laplace` to 1,000 digits, 20 pairs",
        "the same, 1,020 digits",
        pair(
            counts(3, 18),
            lambda c: f"{mdl.laplace(c).bits:.999e}",
            lambda c: mp.nstr(laplace_script(c), 1000),
            20,
            1020,
        ),
    ),
    Row(
        "`laplace(...).probability`, n = 10^6",
        "`Fraction` with `math.comb`",
        pair(
            split_million,
            lambda c: mdl.laplace(c).probability,
            lambda c: Fraction(1, (sum(c) + 1) * math.comb(sum(c), c[0])),
            1,
        ),
        100,
    ),
    Row(
        "`laplace(...).probability`, 1,000 pairs below 100",
        "the same",
        pair(
            counts(0, 2),
            lambda c: mdl.laplace(c).probability,
            lambda c: Fraction(1, (sum(c) + 1) * math.comb(sum(c), c[0])),
            1000,
        ),
    ),
    Row(
        "`kt`, 300 sets of 4 counts",
        "mpmath `loggamma`",
        pair(counts(0, 9, 4), bits(mdl.kt), lambda c: float(dirichlet_script(c, mp.mpf(0.5))), 300),
    ),
    Row(
        "`dirichlet`, α = 1/3, 10^4 counts",
        "mpmath `loggamma`",
        pair(
            counts(0, 9, 10**4),
            bits(mdl.dirichlet, "1/3"),
            lambda c: float(dirichlet_script(c, mp.one / 3)),
            1,
        ),
    ),
    Row(
        "c to 1,000 digits",
        "65,536 terms in mpmath at that precision",
        # log_star_constant() keeps its ball, so each round takes a new atom.
        pair(list, lambda _: f"{deferred(_ball):.999f}", constant_script, 1, 1000),
        10,
    ),
    Row(
        "`log_star`, 1,000 integers up to 10^18",
        "an mpmath loop",
        pair(
            counts(0, 18, 1),
            lambda n: float(mdl.log_star(*n)),
            lambda n: float(log_star_script(*n)),
            1000,
        ),
    ),
    Row(
        "`universal_length`, 1,000 integers up to 10^18",
        "an mpmath loop, with c stored",
        pair(
            counts(0, 18, 1),
            lambda n: float(mdl.universal_length(*n).bits),
            lambda n: float(log_star_script(*n) + mp.log(2.8651084158399) / mp.ln2),
            1000,
        ),
    ),
    *(
        Row(
            f"{work}, {times} tables of {r} × {r}",
            "mpmath",
            pair(table(r, r, 10**5), ours, baseline, times),
        )
        for work, ours, baseline in [
            ("`g_statistic`", lambda t: float(mdl.g_statistic(t)), g_script),
            (
                "`independence_test`",
                lambda t: float(mdl.independence_test(t).statistic.bits),
                independence_script,
            ),
            (
                "`bdeu`",
                bits(codes.bdeu),
                lambda t: float(mp.fsum(dirichlet_script(row, mp.one / len(t) ** 2) for row in t)),
            ),
        ]
        for r, times in [(2, 300), (100, 2)]
    ),
    Row(
        "`nml`, 100 sets of 4 counts below 100",
        "the recurrence in mpmath",
        pair(counts(0, 2, 4), bits(mdl.nml), nml_script, 100),
    ),
    Row(
        "`nml`, n near 10^9, 1,000 symbols",
        "the same",
        pair(counts(5.9, 6.1, 1000), bits(mdl.nml), nml_script, 1),
    ),
]
