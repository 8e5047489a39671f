"""Closed forms"""

from fractions import Fraction
from itertools import product
from math import prod

import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl import exact, symbolic
from exactmdl.codes import (
    bdeu,
    dirichlet,
    elias_delta,
    elias_gamma,
    elias_omega,
    free_table,
    independent_table,
    k2,
    kraft_sum,
    kt,
    laplace,
    log_binomial,
    log_star,
    nml,
)
from exactmdl.exact import total
from exactmdl.models import KT, Dirichlet, Laplace
from exactmdl.verify.strategies import histories
from proofs_checks.algebra import at_the_start, count_symbols, next_step, vanishes
from proofs_checks.cases import (
    counts_of,
    sizes,
    table_of,
)
from proofs_checks.evidence import property_tested, proved

samples = st.integers(1, 4).flatmap(lambda m: st.tuples(histories(m, 12), st.just(m)))
lengths = st.integers(0, 4)
positive = st.fractions("1/6", 5, max_denominator=6)
integers = st.integers(1, 70_000) | st.integers(1, 2**200)


@st.composite
def pair_samples(draw):
    r, s = draw(sizes), draw(sizes)
    return draw(st.lists(st.tuples(st.integers(0, r - 1), st.integers(0, s - 1)))), r, s


def rule_product(x, priors):
    return d.probability(d.dirichlet_steps(x, dict(enumerate(priors))))


def mass_of_sequences(code, m, n):
    return sum(code(counts_of(x, m)).probability for x in d.strings(range(m), n))


def mass_of_samples(code, r, s, n):
    cells = list(product(range(r), range(s)))
    return sum(code(table_of(pairs, r, s)).probability for pairs in product(cells, repeat=n))


def family_product(pairs, q, r, alpha):
    """Each row's states are predicted from the earlier states in that row alone."""
    return prod(rule_product([k for i, k in pairs if i == j], [alpha] * r) for j in range(q))


def mass_given_parents(code, parents, q, r):
    samples = (list(zip(parents, x, strict=True)) for x in d.strings(range(r), len(parents)))
    return sum(code(table_of(pairs, q, r)).probability for pairs in samples)


@proved("Dirichlet", dirichlet, laplace, kt)
def test_dirichlet_induction():
    """One more a multiplies Γ(A)/Γ(n + A) · Π Γ(n_a + α_a)/Γ(α_a) by (n_a + α_a)/(n + A).

    Only the factors of a and of n change, so more symbols than three add nothing to the proof.
    """
    counts, alpha = count_symbols("n:3"), sympy.symbols("alpha:3", positive=True)
    for length, prior in [
        (symbolic.dirichlet(counts, alpha), alpha),
        (symbolic.laplace(counts), [1] * 3),
        (symbolic.kt(counts), [sympy.S.Half] * 3),
    ]:
        assert at_the_start(length, counts) == 1
        for count, start in zip(counts, prior, strict=True):
            assert vanishes(next_step(length, count) - (count + start) / (sum(counts) + sum(prior)))


@property_tested("Laplace", laplace, Laplace)
@given(samples)
def test_laplace_is_its_product(sample):
    """`laplace` is the product of the steps (n_a + 1)/(t + m)."""
    x, m = sample
    expected = rule_product(x, [1] * m)
    assert laplace(counts_of(x, m)).probability == Laplace(m).probability(x) == expected


@property_tested("Laplace", laplace)
@given(sizes, lengths)
def test_laplace_sums_to_one(m, n):
    """It sums to 1 over the sequences of one length."""
    assert mass_of_sequences(laplace, m, n) == 1


@property_tested("KT", kt, KT)
@given(samples)
def test_kt_is_its_product(sample):
    """`kt` is the product of the steps (n_a + ½)/(t + m/2)."""
    x, m = sample
    expected = rule_product(x, [Fraction(1, 2)] * m)
    assert kt(counts_of(x, m)).probability == KT(m).probability(x) == expected


@property_tested("KT", kt)
@given(sizes, lengths)
def test_kt_sums_to_one(m, n):
    """It sums to 1 over the sequences of one length."""
    assert mass_of_sequences(kt, m, n) == 1


@property_tested("Dirichlet", dirichlet, Dirichlet)
@given(histories(3, 12), st.tuples(positive, positive, positive))
def test_dirichlet_is_its_product(x, alpha):
    """`dirichlet` is the product of the steps (n_a + α_a)/(t + A)."""
    expected = rule_product(x, alpha)
    assert dirichlet(counts_of(x, 3), alpha).probability == expected
    assert Dirichlet(alpha, 3).probability(x) == expected


@property_tested("Dirichlet", dirichlet)
@given(st.lists(positive, min_size=1, max_size=3), st.integers(0, 3))
def test_dirichlet_sums_to_one(alpha, n):
    """It sums to 1 over the sequences of one length."""
    assert mass_of_sequences(lambda counts: dirichlet(counts, alpha), len(alpha), n) == 1


@property_tested("Free table", free_table)
@given(pair_samples())
def test_free_table_is_its_product(sample):
    """`free_table` is the product of the steps (n_ij + 1)/(t + rs)."""
    pairs, r, s = sample
    table, expected = (
        table_of(pairs, r, s),
        rule_product([i * s + j for i, j in pairs], [1] * r * s),
    )
    assert free_table(table).probability == d.free_table(table) == expected


@property_tested("Free table", free_table)
@given(sizes, sizes, st.integers(0, 2))
def test_free_table_sums_to_one(r, s, n):
    """It sums to 1 over the samples of one size."""
    assert mass_of_samples(free_table, r, s, n) == 1


@property_tested("Independent table", independent_table)
@given(pair_samples())
def test_independent_table_is_its_product(sample):
    """`independent_table` is the product of the steps (n_i. + s)(n_.j + r)/(t + rs)²."""
    pairs, r, s = sample
    rows, columns = [i for i, _ in pairs], [j for _, j in pairs]
    expected = rule_product(rows, [s] * r) * rule_product(columns, [r] * s)
    table = table_of(pairs, r, s)
    assert independent_table(table).probability == d.independent_table(table) == expected


@property_tested("Independent table", independent_table)
@given(sizes, sizes, st.integers(0, 2))
def test_independent_table_sums_to_one(r, s, n):
    """It sums to 1 over the samples of one size."""
    assert mass_of_samples(independent_table, r, s, n) == 1


@property_tested("NML", nml)
@given(sizes.flatmap(lambda m: st.tuples(histories(m, 4), st.just(m))))
def test_nml_is_its_product(sample):
    """`nml` is the product of its steps, ratios of maximum likelihoods summed over endings."""
    x, m = sample

    def ahead(prefix):
        return sum(
            d.maximum_likelihood(prefix + end) for end in d.strings(range(m), len(x) - len(prefix))
        )

    expected = prod(ahead(x[: t + 1]) / ahead(x[:t]) for t in range(len(x)))
    assert nml(counts_of(x, m)).probability == expected


@property_tested("NML", nml)
@given(sizes, lengths)
def test_nml_sums_to_one(m, n):
    """It sums to 1 over the sequences of one length."""
    assert mass_of_sequences(nml, m, n) == 1


@property_tested("K2", k2)
@given(pair_samples())
def test_k2_is_its_product(sample):
    """`k2` is the product of the steps (n_jk + 1)/(n_j + r)."""
    pairs, q, r = sample
    assert k2(table_of(pairs, q, r)).probability == family_product(pairs, q, r, 1)


@property_tested("K2", k2)
@given(histories(3, 3), sizes)
def test_k2_sums_to_one(parents, r):
    """Given the parents' values, it sums to 1 over the variable's values."""
    assert mass_given_parents(k2, parents, 3, r) == 1


@property_tested("BDeu", bdeu)
@given(pair_samples(), positive)
def test_bdeu_is_its_product(sample, size):
    """`bdeu` is the product of the steps (n_jk + α)/(n_j + rα), with α = sample size/(qr)."""
    pairs, q, r = sample
    expected = family_product(pairs, q, r, size / (q * r))
    assert bdeu(table_of(pairs, q, r), size).probability == expected


@property_tested("BDeu", bdeu)
@given(histories(3, 3), sizes, positive)
def test_bdeu_sums_to_one(parents, r, size):
    """Given the parents' values, it sums to 1 over the variable's values."""
    assert mass_given_parents(lambda table: bdeu(table, size), parents, 3, r) == 1


@property_tested("Subsets", log_binomial)
@given(histories(2, 20))
def test_log_binomial_is_its_product(x):
    """`log_binomial` is the product of the steps of drawing without replacement."""
    expected = prod(Fraction(x[t:].count(a), len(x) - t) for t, a in enumerate(x))
    assert log_binomial(len(x), sum(x)).probability == expected


def gamma_word(n):
    return "0" * (len(f"{n:b}") - 1) + f"{n:b}"


def delta_word(n):
    return gamma_word(len(f"{n:b}")) + f"{n:b}"[1:]


def omega_word(n, tail="0"):
    return tail if n == 1 else omega_word(len(f"{n:b}") - 1, f"{n:b}" + tail)


@property_tested("Elias", elias_gamma, elias_delta, elias_omega)
@given(integers, integers)
@example(2**49 - 1, 2**49)
@example(1, 2)
def test_elias_lengths_are_those_of_prefix_codes(n, other):
    """Each length is that of a word built step by step, and no word begins with another."""
    codes = {elias_gamma: gamma_word, elias_delta: delta_word, elias_omega: omega_word}
    for length, word in codes.items():
        assert length(n).bits == len(word(n))
        assert word(other).startswith(word(n)) == (n == other)


@property_tested("Elias", elias_gamma, elias_delta, elias_omega, kraft_sum)
@given(st.integers(1, 8))
def test_elias_codes_sum_to_one(k):
    """Gamma and delta lack exactly 2^−k after n = 2^k − 1 and 2^(2^k − 1) − 1, and so sum to 1.

    Omega lacks 2^−(j+1) after the last n with j groups, which is 1, 3, 15 and 65535.
    """

    def below_power(length, width):
        return total(2**w * kraft_sum([length(2**w)]) for w in range(width))

    assert kraft_sum(map(elias_gamma, range(1, 2**k))) == 1 - Fraction(1, 2**k)
    assert below_power(elias_delta, 2**k - 1) == 1 - Fraction(1, 2**k)
    j = k % 4
    assert below_power(elias_omega, (1, 2, 4, 16)[j]) == 1 - Fraction(1, 2 ** (j + 1))


@property_tested("log*", log_star)
@given(integers)
@example(16)
@example(17)
@example(65536)
@example(65537)
def test_log_star_adds_its_positive_iterates(n):
    """log* n = log n + log log n + …, for as long as the terms are positive."""
    assert log_star(n) == d.log_star(n, exact)
