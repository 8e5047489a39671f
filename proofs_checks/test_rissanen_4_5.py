"""Rissanen, Sections 4 and 5: information and tests"""

from fractions import Fraction
from math import comb, factorial, prod

import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl import (
    code_length,
    exact,
    fair_coin_test,
    g_statistic,
    independence_test,
    laplace,
    log_star,
    log_star_constant,
    prove,
    symbolic,
    universal_length,
)
from exactmdl import definitions as d
from exactmdl.codes import (
    decimal_length,
    fair_coin_expansion,
    free_table,
    independence_expansion,
    independent_table,
    universal_density,
)
from exactmdl.complexity import (
    fair_coin_size,
    hypothesis_test,
    likelihood_information,
    prior_information,
    useful_information,
)
from exactmdl.exact import log, log2
from exactmdl.models import Bernoulli
from exactmdl.verify.strategies import histories
from proofs_checks.algebra import at_the_start, count_symbols, next_step, table_symbols, vanishes
from proofs_checks.cases import (
    counts_of,
    table_of,
    tables,
)
from proofs_checks.evidence import illustrated, property_tested, proved, refuted

thetas = st.fractions("1/9", "8/9", max_denominator=9)
TABLE = [[3, 1, 2], [2, 4, 3]]
C = log_star_constant()
SHAPES = [(2, 2), (2, 3), (3, 2)]
fac, ln = sympy.factorial, sympy.log


@property_tested("(4.1)", universal_density)
@given(st.integers(1, 10**6), st.fractions(0, "99/100"))
@example(1, 0)
def test_universal_density(n, offset):
    """q* is 2^(−log* n)/c on each cell (n − 1, n], so it integrates to Σ 2^(−L*(n))."""
    assert -log2(universal_density(n - offset)) == d.neutral_length([n - offset], C, exact)


@refuted("(4.1)", decimal_length, log_star)
def test_cost_of_275_233():
    """275.233 does not cost about 22 bits. 10 + log* 276 is 23.40, and the full cost is 24.88."""
    assert f"{10 + log_star(276):.2f}" == "23.40"
    assert decimal_length("275.233").bits == log2(1000) + universal_length(276).bits
    assert f"{decimal_length('275.233'):.4f}" == "24.8795 bits"


@property_tested("(4.2), (4.3), (4.4)", useful_information, prior_information)
@given(histories(2, 10, 1), thetas, st.integers(1, 5))
def test_information_splits(bits, theta, k):
    """The useful information is the prior information plus −log f0(x) − l(x) + L*(k0)."""
    x = [1 + bit for bit in bits]
    length, guess = laplace(counts_of(bits, 2)), Bernoulli(theta).code_length(bits)
    useful, prior = useful_information(x, length), prior_information(x, guess, k)
    assert useful.bits == d.useful_information(x, length.bits, C, exact)
    assert prior.bits == d.prior_information(x, guess.bits, k, C, exact)
    assert (useful - prior).bits == d.likelihood_information(length.bits, guess.bits, k, C, exact)
    assert useful - prior == likelihood_information(length, guess, k)


@illustrated("(4.4)", likelihood_information)
def test_likelihood_teaches_in_the_end():
    """For large n the likelihood adds information in the mean, if the prior guess is wrong."""
    truth, guess = Bernoulli("1/3"), Bernoulli("1/2")

    def mean(n):
        samples = {k: "1" * k + "0" * (n - k) for k in range(n + 1)}
        return sum(
            comb(n, k)
            * truth.probability(x)
            * likelihood_information(laplace([n - k, k]), guess.code_length(x), 0)
            for k, x in samples.items()
        )

    assert mean(5) < 0 < mean(25) < mean(125)


@property_tested("Section 5", hypothesis_test)
@given(histories(2), thetas, thetas)
@example((0, 1), Fraction(1, 3), Fraction(2, 3))
def test_simple_hypotheses_give_the_likelihood_ratio(x, null, alternative):
    """For two simple hypotheses D is the log-likelihood ratio, and the null stands if D ≥ 0."""
    p, q = Bernoulli(null).probability(x), Bernoulli(alternative).probability(x)
    test = hypothesis_test(code_length(p), code_length(q))
    assert test.statistic.bits == log2(p / q)
    assert test.accepts_null == (p >= q)


@property_tested("Example 3, (5.1)", fair_coin_test)
@given(st.integers(0, 60), st.integers(0, 60))
@example(0, 1)  # D = 0
def test_fair_coin_statistic(n0, n1):
    """D = log((n + 1)!/(n0! n1!)) − n, and the coin is accepted as fair if D ≥ 0."""
    test, ratio = fair_coin_test([n0, n1]), d.fair_coin_ratio(n0, n1)
    assert test.statistic.bits == log2(ratio)
    assert test.accepts_null == (ratio >= 1)


@proved("(5.1)", fair_coin_expansion)
def test_fair_coin_approximation():
    """D ≅ ½ log n − n(1 − H), up to the term in p that (2.8) lacks. That can change a verdict.

    In nats, the difference is within 13/(12n) + 1/(12 n0) + 1/(12 n1) of −½ ln(2πp(1−p)).
    """
    n0, n1 = sympy.symbols("n0 n1")
    n, statistic = n0 + n1, symbolic.fair_coin_test([n0, n1]).statistic.nats
    formula = ln(n) / 2 - n * ln(2) + symbolic.maximum_likelihood([n0, n1]).nats
    error = statistic - formula + ln(2 * sympy.pi * n0 * n1 / n**2) / 2
    assert prove(abs(error) < (13 / n + 1 / n0 + 1 / n1) / 12, n0 >= 1, n1 >= 1)
    printed = fair_coin_expansion([7, 15], "printed")
    assert printed.value.bits == d.asymptotic_length(7, 15, exact) - 22
    assert printed.exact < 0 < printed.value


@illustrated("Example 3", fair_coin_size)
def test_size_shrinks():
    """The test's level falls to 0. It is near 0.05 for n from 50 to 100, and 0.01 at n = 1000."""
    for n in 10, 50, 100:
        rejected = [k for k in range(n + 1) if not fair_coin_test([n - k, k]).accepts_null]
        assert fair_coin_size(n) == Fraction(sum(comb(n, k) for k in rejected), 2**n)
    sizes = [f"{fair_coin_size(n):.4f}" for n in (10, 50, 100, 1000, 10_000)]
    assert sizes == ["0.1094", "0.0649", "0.0352", "0.0104", "0.0032"]


@proved("Example 4, (5.2)", free_table)
def test_free_table_induction():
    """One more count in cell ij multiplies P_F by (n_ij + 1)/(n + rs), and P_F starts at 1.

    Only the factorials of that cell and of n change, so a larger table adds nothing to the proof.
    """
    for r, s in SHAPES:
        table = table_symbols(r, s)
        cells, length = sympy.flatten(table), symbolic.free_table(table)
        assert at_the_start(length, cells) == 1
        assert all(next_step(length, cell) == (cell + 1) / (sum(cells) + r * s) for cell in cells)


def printed_5_3(table):
    rows, columns = d.margins(table)
    r, s = len(rows), len(columns)
    top = prod(factorial(n + s - 1) for n in rows) * prod(factorial(n + r - 1) for n in columns)
    return Fraction(factorial(r * s - 1) * top, factorial(sum(rows)) ** 2)


@refuted("(5.3)", independent_table)
def test_5_3_is_no_distribution():
    """One observation can fall in four cells of a 2 × 2 table. The printed P_I gives each 24."""
    samples = [table_of([(i, j)], 2, 2) for i in range(2) for j in range(2)]
    assert [printed_5_3(table) for table in samples] == [24] * 4
    assert sum(independent_table(table).probability for table in samples) == 1


@proved("(5.3)", independent_table)
def test_independent_table_induction():
    """P_I = [(rs−1)!/(n+rs−1)!]² Π (n_i.+s−1)!/(s−1)! Π (n_.j+r−1)!/(r−1)! is the text's rule."""
    n, row, column, r, s = count_symbols("n n_i n_j r s")
    whole = (fac(r * s - 1) / fac(n + r * s - 1)) ** 2

    def margin(count, start):
        return fac(count + start - 1) / fac(start - 1)

    p = whole * margin(row, s) * margin(column, r)  # The other margins' factors stay.
    after = p.subs({n: n + 1, row: row + 1, column: column + 1}, simultaneous=True)
    assert sympy.gammasimp(after / p) == (row + s) * (column + r) / (n + r * s) ** 2
    for height, width in SHAPES:
        table = table_symbols(height, width)
        length, (rows, columns) = symbolic.independent_table(table), d.margins(table)
        stated = whole.subs({n: sum(rows), r: height, s: width})
        stated *= prod(margin(x, width) for x in rows) * prod(margin(x, height) for x in columns)
        assert length.probability == stated
        assert at_the_start(length, sympy.flatten(table)) == 1


@property_tested("Example 4", independence_test, g_statistic)
@given(tables(st.integers(0, 9)))
@example([[0, 1], [4, 2]])  # D = 0
@example([[1, 2], [3, 6]])  # G² = 0
def test_independence_statistics(table):
    """D = log(P_I/P_F), independence is rejected if D < 0, and the sum in (5.4) is G² ≥ 0."""
    ratio = d.independent_table(table) / d.free_table(table)
    assert independence_test(table).statistic.bits == log2(ratio)
    assert independence_test(table).accepts_null == (ratio >= 1)
    assert g_statistic(table) == d.g_statistic(table, exact) >= 0


@refuted("(5.4)", independence_test, g_statistic)
def test_remainder_of_5_4_does_not_vanish():
    """2D − (r−1)(s−1) ln n + G² is not O(1/n). On multiples of one table it tends to −2.618.

    That is with the corrected P_I. With the printed one it grows like 4(rs − 1) ln n.
    """
    for times in 1, 10, 100:
        table, n = [[times * cell for cell in row] for row in TABLE], 15 * times
        statistic = log(printed_5_3(table) / free_table(table).probability)
        assert 2 * statistic - 2 * log(n) + g_statistic(table) > 20 * log(n) - 10
    for times in 10**14, 10**20, 10**40:
        table = [[times * cell for cell in row] for row in TABLE]
        printed = 2 * log(15 * times) - g_statistic(table)
        assert printed == 2 * independence_expansion(table, "printed").value.nats
        assert f"{2 * independence_test(table).statistic.nats - printed:.11f}" == "-2.61796383867"


@proved("(5.4)", independence_expansion)
def test_corrected_5_4():
    """At fixed proportions, none of them 0, 2D = (r−1)(s−1) ln n − G² + K + O(1/n).

    K = 2 ln[(rs−1)!/((s−1)!^r (r−1)!^s)] − (r−1)(s−1) ln 2π + (2s−1) Σ ln p_i. + (2r−1) Σ ln p_.j
    − Σ ln p_ij.
    """
    n, r, s = sympy.symbols("n r s", positive=True)
    # Σ ln p and Σ p ln p, over the rows, the columns and the cells.
    logs, entropies = sympy.symbols("A:3"), sympy.symbols("E:3")
    gamma, two_pi = sympy.loggamma, ln(2 * sympy.pi)

    def rising(terms, a, log_p, p_log_p):
        """Σ ln[(np + a − 1)!/(a − 1)!] by Stirling's formula, over terms whose p add up to 1."""
        leading = n * (ln(n) + p_log_p) - n + (a - sympy.S.Half) * (terms * ln(n) + log_p)
        return leading + terms * (two_pi / 2 - gamma(a))

    whole = rising(1, r * s, 0, 0)
    independent = rising(r, s, logs[0], entropies[0]) + rising(s, r, logs[1], entropies[1])
    statistic = (independent - 2 * whole) - (rising(r * s, 1, logs[2], entropies[2]) - whole)
    g = 2 * n * (entropies[2] - entropies[0] - entropies[1])
    k = 2 * (gamma(r * s) - r * gamma(s) - s * gamma(r)) - (r - 1) * (s - 1) * two_pi
    k += (2 * s - 1) * logs[0] + (2 * r - 1) * logs[1] - logs[2]
    assert sympy.expand(2 * statistic - ((r - 1) * (s - 1) * ln(n) - g + k)) == 0

    for height, width in SHAPES:
        table = table_symbols(height, width, positive=True)
        groups, size = (*d.margins(table), sympy.flatten(table)), sum(sympy.flatten(table))
        at = {
            name: sum(ln(c) - ln(size) for c in cs) for name, cs in zip(logs, groups, strict=True)
        }
        stated = ((r - 1) * (s - 1) * ln(n) + k).subs({n: size, r: height, s: width, **at})
        ours = 2 * symbolic.independence_expansion(table).value
        assert vanishes(ours - stated + symbolic.g_statistic(table))


@proved("(5.4)", independence_expansion)
def test_corrected_5_4_needs_fixed_proportions():
    """No empty cell is not enough. On [[1, t], [t, t]] the remainder tends to ln 2π − 2 = −0.162.

    That is twice the error of Stirling's formula at 1!, for the cell that does not grow.
    """
    t = sympy.Symbol("t")
    table, limit = [[1, t], [t, t]], ln(2 * sympy.pi) - 2
    statistic = symbolic.independence_test(table).statistic.nats
    remainder = 2 * (statistic - symbolic.independence_expansion(table).value)
    assert prove(abs(remainder - limit) < 5 / t, t >= 1)
    assert f"{2 * independence_expansion([[1, 10**9], [10**9, 10**9]]).error.nats:.3f}" == "-0.162"
