"""Closed forms: entropies, and the lengths that are built on them"""

from fractions import Fraction
from itertools import permutations, product
from math import comb

import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl import code_length, exact, prove, symbolic
from exactmdl import definitions as d
from exactmdl.codes import (
    conditional_entropy,
    conditional_g_statistic,
    entropy,
    fnml,
    g_statistic,
    gaussian_length,
    laplace,
    log_multinomial,
    maximum_likelihood,
    mutual_information,
    qnml,
)
from exactmdl.exact import log2
from exactmdl.verify.strategies import histories
from proofs_checks.algebra import at_the_start, count_symbols, next_step, table_symbols, vanishes
from proofs_checks.cases import counts_of, grids, sizes, table_of, tables
from proofs_checks.evidence import property_tested, proved

small = st.integers(0, 6)
filled_tables = tables(small).filter(lambda table: any(map(any, table)))
pair_lists = st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1)), max_size=4)


def bits(counts):
    """The entropy of the frequencies, by its definition."""
    return d.entropy([Fraction(count, sum(counts)) for count in counts], exact)


def cells(table):
    return [cell for row in table for cell in row]


def transposed(table):
    return list(zip(*table, strict=True))


def normalized_likelihood(x, alphabet):
    return d.maximum_likelihood(x) / d.kraft_sum(d.maximum_likelihood, alphabet, len(x))


@property_tested("Entropy", entropy, maximum_likelihood)
@given(st.lists(small, min_size=1, max_size=5).filter(any))
@example([3, 3, 3])
def test_entropy(counts):
    """H = −Σ p log p is the maximum-likelihood length over n. Only equal counts reach log m."""
    h = entropy(counts).bits
    assert h == bits(counts) == maximum_likelihood(counts).bits / sum(counts)
    assert h == log2(len(counts)) if len(set(counts)) == 1 else 0 <= h < log2(len(counts))


@proved("Entropy", entropy)
def test_binary_entropy():
    """On two symbols, H is at most 1 bit, and less unless the counts are equal."""
    a, b = sympy.symbols("a b")
    h = symbolic.entropy([a, b]).bits
    assert prove(h <= 1, a + b >= 1)
    assert prove(h < 1, a < b)
    assert prove(h < 1, a > b)


@proved("Entropies", entropy, conditional_entropy, mutual_information)
def test_entropy_identities():
    """On any 2 × 3 table of positive weights, I = H(column) − H(column | row) = G²/2n nats."""
    table = table_symbols(2, 3, positive=True)
    (rows, columns), n = d.margins(table), sum(cells(table))
    h = {side: symbolic.entropy(x).nats for side, x in [("row", rows), ("column", columns)]}
    joint, given_row = symbolic.entropy(cells(table)).nats, symbolic.conditional_entropy(table).nats
    information = symbolic.mutual_information(table).nats
    assert vanishes(n * joint + sum(c * sympy.log(c / n) for c in cells(table)))
    assert vanishes(n * given_row - (n * joint - n * h["row"]))
    assert vanishes(n * information - (n * h["column"] - n * given_row))
    assert vanishes(2 * n * information - symbolic.g_statistic(table))


@property_tested("Conditional entropy", conditional_entropy)
@given(filled_tables)
def test_chain_rule(table):
    """H(column | row) = H(cell) − H(row), and it is at most H(column)."""
    rows, columns = d.margins(table)
    assert conditional_entropy(table).bits == bits(cells(table)) - bits(rows) <= bits(columns)


@property_tested("Mutual information", mutual_information, g_statistic)
@given(filled_tables)
@example([[1, 2], [3, 6]])
def test_mutual_information(table):
    """I = H(row) + H(column) − H(cell) is G²/2n nats, and is 0 only if the table has rank 1."""
    (rows, columns), information = d.margins(table), mutual_information(table)
    assert information.bits == bits(rows) + bits(columns) - bits(cells(table)) >= 0
    assert information.nats == g_statistic(table) / (2 * sum(rows))
    assert (information == 0) == (sympy.Matrix(table).rank() == 1)


@property_tested("Conditional G²", conditional_g_statistic)
@given(st.lists(grids(small, 2, 3), min_size=1, max_size=3).filter(lambda t: any(cells(t[0]))))
@example([[[1, 2, 0], [3, 0, 1]], [[0, 0, 0], [0, 0, 0]]])
def test_conditional_g_statistic(strata):
    """Summed over the strata Z, empty or not, G² is 2n [H(XZ) + H(YZ) − H(XYZ) − H(Z)] nats."""
    xz, yz = (cells(side) for side in zip(*map(d.margins, strata), strict=True))
    xyz, z = cells(map(cells, strata)), [sum(cells(table)) for table in strata]
    information = bits(xz) + bits(yz) - bits(xyz) - bits(z)
    assert conditional_g_statistic(strata) == 2 * sum(z) * exact.LN2 * information


@property_tested("Multinomial", log_multinomial, laplace)
@given(histories(3, 6))
def test_log_multinomial_counts_the_orders(x):
    """It is the log of the number of orders of x. Laplace's code sends the counts, then that."""
    counts = counts_of(x, 3)
    assert log_multinomial(counts).bits == log2(len(set(permutations(x))))
    assert laplace(counts).bits == log2(comb(len(x) + 2, 2)) + log_multinomial(counts).bits
    assert log_multinomial(counts) <= maximum_likelihood(counts)


@proved("Multinomial", log_multinomial)
def test_multinomial_induction():
    """One more a multiplies n!/Π n_a! by (n + 1)/(n_a + 1), and it starts at 1."""
    counts = count_symbols("n:3")
    length = symbolic.log_multinomial(counts)
    assert at_the_start(length, counts) == 1
    assert all(next_step(length, count) == (count + 1) / (sum(counts) + 1) for count in counts)


@property_tested("fNML", fnml)
@given(histories(2, 3), sizes)
def test_fnml_is_nml_in_each_row(parents, r):
    """Each parent value's states get their own NML, so given the parents it sums to 1."""
    mass = 0
    for x in d.strings(range(r), len(parents)):
        pairs = list(zip(parents, x, strict=True))
        by_parent = ([k for i, k in pairs if i == j] for j in range(2))
        expected = d.probability(normalized_likelihood(states, range(r)) for states in by_parent)
        assert fnml(table_of(pairs, 2, r)).probability == expected
        mass += expected
    assert mass == 1


@property_tested("qNML", qnml)
@given(pair_lists)
def test_qnml_is_a_quotient(pairs):
    """It is the NML of the pairs over that of the parents. So X → Y and Y → X score alike."""
    joint = normalized_likelihood(pairs, list(product(range(2), repeat=2)))
    table = table_of(pairs, 2, 2)
    for side, oriented in enumerate([table, transposed(table)]):
        parents = normalized_likelihood([pair[side] for pair in pairs], range(2))
        assert qnml(oriented) + code_length(parents) == code_length(joint)


@proved("Gaussian length", gaussian_length)
def test_gaussian_length_is_least_at_the_fit():
    """At any other mean and variance, (2.10) exceeds (n/2) ln(2πe σ̂²), if σ̂² > 0.

    The mean squared error about another mean is σ̂² plus the square of the shift. The excess is then
    (n/2)(shift²/v + y − 1 − ln y) for y = σ̂²/v, and ln y ≤ y − 1.
    """
    n, fitted, v, shift = sympy.symbols("n sigma2 v shift", positive=True)
    length = n * (fitted + shift**2) / (2 * v) + n * sympy.log(2 * sympy.pi * v) / 2
    least, y = n * sympy.log(2 * sympy.pi * sympy.E * fitted) / 2, fitted / v
    excess = n * (shift**2 / v + y - 1 - sympy.log(y)) / 2
    assert sympy.expand(sympy.expand_log(length - least - excess)) == 0
    values = sympy.symbols("x:3", real=True)
    variance = sum((x - sum(values) / 3) ** 2 for x in values) / 3
    assert vanishes(symbolic.gaussian_length(values).nats - least.subs({n: 3, fitted: variance}))
    at_the_fit = d.gaussian_length([Fraction(e) for e in (-2, -1, 0, 3)], Fraction(7, 2), exact)
    assert gaussian_length([1, 2, 3, 6]).nats == at_the_fit
