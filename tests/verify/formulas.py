"""Six quantities that no catalogue holds, each with right, textbook and faulty float code.

The right code is the formula in mpmath at 80 digits, rounded once.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from math import comb, lgamma
from typing import NamedTuple

import mpmath

from exactmdl import codes
from exactmdl.exact import code_length, log2, log_gamma
from exactmdl.verify import Counts, Float, Integer, Sequence, Table

LN2 = math.log(2)


class Example(NamedTuple):
    reference: Callable
    options: dict
    precise: Callable
    textbook: Callable
    faulty: Callable

    def right(self, *arguments):
        with mpmath.workdps(80):
            return float(self.precise(*arguments))


def log_choose(n, k, lgamma=lgamma):
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


def log_beta(a, b, lgamma=lgamma):
    return lgamma(a) + lgamma(b) - lgamma(a + b)


LOG_BETA = Example(
    lambda a, b: log_gamma(a) + log_gamma(b) - log_gamma(a + b),
    {"arguments": {"a": Float(1e-6, 1e12), "b": Float(1e-6, 1e12)}},
    lambda a, b: log_beta(mpmath.mpf(a), mpmath.mpf(b), mpmath.loggamma),
    log_beta,
    lambda a, b: log_beta(a, b) - (math.log(a + b) if min(a, b) < 0.5 else 0),
)


def log_mass(N, m, n, k, lgamma=lgamma):
    terms = m, N - m, n, N - n
    others = N, k, m - k, n - k, N - m - n + k
    return sum(lgamma(x + 1) for x in terms) - sum(lgamma(x + 1) for x in others)


HYPERGEOMETRIC = Example(
    lambda N, m, n, k: Fraction(comb(m, k) * comb(N - m, n - k), comb(N, n)),
    {
        "arguments": {name: Integer(0, 2000) for name in ("N", "m", "n", "k")},
        "where": lambda N, m, n, k: k <= min(m, n) and n - k <= N - m,
    },
    lambda *arguments: mpmath.exp(log_mass(*arguments, mpmath.loggamma)),
    lambda *arguments: math.exp(log_mass(*arguments)),
    lambda N, m, n, k: math.exp(log_mass(N, m, n, k)) if k else 0.0,
)


def table_length(usages, log2=math.log2, ratio=lambda a, b: a / b, times=1):
    """The data in the code table's own code, and each code word that is used once more."""
    return sum((u + times) * log2(ratio(sum(usages), u)) for u in usages if u)


CODE_TABLE = Example(
    lambda usages: table_length(usages, log2, Fraction),
    {"arguments": {"usages": Counts()}},
    lambda usages: table_length(usages, lambda x: mpmath.log(x, 2), mpmath.fdiv),
    table_length,
    lambda usages: table_length(usages, times=0),
)


def graph_length(v, e, log=math.log, lgamma=lgamma, loops=0):
    pairs = v * (v - 1) // 2 + loops * v
    return (log(pairs + 1) + log_choose(pairs, e, lgamma)) / log(2)


def exact_graph_length(v, e):
    pairs = v * (v - 1) // 2
    return code_length(Fraction(1, pairs + 1)) + codes.log_binomial(pairs, e)


GRAPH = Example(
    exact_graph_length,
    {
        "arguments": {"v": Integer(2, 10**6), "e": Integer(0, 10**9)},
        "where": lambda v, e: e <= v * (v - 1) // 2,
    },
    lambda v, e: graph_length(v, e, mpmath.log, mpmath.loggamma),
    graph_length,
    lambda v, e: graph_length(v, e, loops=v > 1000),
)


def running_sum(terms):
    """Add in order. From Python 3.12 on, `sum` compensates for its rounding errors."""
    return reduce(operator.add, terms, 0)


def cut_margin(table, log2=math.log2, ratio=lambda a, b: a / b, spare=2):
    """Fayyad and Irani's test of a cut into two rows: the gain, less what the cut must earn."""

    def entropy(counts):
        return running_sum(ratio(c, sum(counts)) * log2(ratio(sum(counts), c)) for c in counts if c)

    def classes(counts):
        return sum(map(bool, counts))

    whole = list(map(sum, zip(*table, strict=True)))
    n = sum(whole)
    gain = entropy(whole) - sum(ratio(sum(row), n) * entropy(row) for row in table)
    saved = classes(whole) * entropy(whole) - sum(classes(row) * entropy(row) for row in table)
    return gain - (log2(n - 1) + log2(3 ** classes(whole) - spare) - saved) / n


MDLP_CUT = Example(
    lambda table: cut_margin(table, log2, Fraction),
    {"arguments": {"table": Table()}, "where": lambda t: len(t) == 2 and all(map(any, t))},
    lambda table: cut_margin(table, lambda x: mpmath.log(x, 2), mpmath.fdiv),
    cut_margin,
    lambda table: cut_margin(table, spare=0),
)


def plug_in_length(xs, log2=math.log2, ratio=lambda a, b: a / b, peeks=False):
    """Each x is coded as geometric, with the smoothed estimate from those before it."""
    length, total = 0, 0
    for t, x in enumerate(xs):
        p = ratio(t + 1, t + total + 2 + peeks * x)
        length -= log2(p) + x * log2(1 - p)
        total += x
    return length


PLUG_IN = Example(
    lambda xs: plug_in_length(xs, log2, Fraction),
    {"arguments": {"xs": Sequence()}},
    lambda xs: plug_in_length(xs, lambda x: mpmath.log(x, 2), mpmath.fdiv),
    plug_in_length,
    lambda xs: plug_in_length(xs, peeks=True),
)

EXAMPLES = {
    "log-beta": LOG_BETA,
    "hypergeometric mass": HYPERGEOMETRIC,
    "code table": CODE_TABLE,
    "graph": GRAPH,
    "MDLP cut": MDLP_CUT,
    "geometric plug-in": PLUG_IN,
}
