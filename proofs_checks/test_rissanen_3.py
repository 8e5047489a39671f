"""Rissanen, Section 3 and Appendix A: the main bound"""

from fractions import Fraction
from itertools import pairwise
from math import comb

import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl import (
    CodeLength,
    Real,
    code_length,
    exact,
    laplace,
    prove,
    symbolic,
    universal_length,
)
from exactmdl import definitions as d
from exactmdl.codes import kraft_sum, maximum_likelihood
from exactmdl.complexity import ARMA, markov_complexity, prediction_error_bound
from exactmdl.exact import LN2, exp, log2, total
from exactmdl.models import KT, Bernoulli, Laplace
from exactmdl.prediction import expected_redundancy
from exactmdl.verify.strategies import histories, measures, semimeasures
from proofs_checks.cases import (
    FAIR,
    counts_of,
    probabilities,
)
from proofs_checks.evidence import illustrated, property_tested, proved


def entropy(theta):
    return CodeLength(bits=d.entropy([theta, 1 - theta], exact))


def count_chance(theta, n, ones):
    return comb(n, ones) * Bernoulli(theta).probability("1" * ones + "0" * (n - ones))


def typical_counts(theta, n):
    """The numbers of ones with |θ̂ − θ| < log n/√n, which make up Y_n of (A.1)."""
    radius = n * log2(n) ** 2
    return {ones for ones in range(n + 1) if (ones - n * theta) ** 2 < radius}


def delta(n):
    """Hoeffding's bound on the tail in (3.1)."""
    return 2 * exp(-2 * log2(n) ** 2)


def mean_length(theta, n, length):
    """E length(x), for a length that depends on the counts alone."""
    return CodeLength(
        nats=total(count_chance(theta, n, k) * length(n - k, k).nats for k in range(n + 1))
    )


@proved("(3.1)", prove)
def test_hoeffdings_bound_is_summable():
    """δ(n) = 2e^(−2 log² n) is at most 2/n² for all n ≥ 1."""
    n = sympy.Symbol("n")
    assert prove(2 * sympy.exp(-2 * sympy.log(n, 2) ** 2) <= 2 / n**2, n >= 1)


@property_tested("(3.1)", Bernoulli)
@given(probabilities, st.integers(2, 80))
@example(Fraction(1, 12), 80)
@example(Fraction(1, 2), 300)  # A fair coin has no tail at all below n = 256.
def test_bernoulli_tails_are_summable(theta, n):
    """For Bernoulli models the tail probability is at most δ(n)."""
    tail = 1 - sum(count_chance(theta, n, ones) for ones in typical_counts(theta, n))
    assert d.tail_probability(theta, n, exact) == tail <= delta(n)


@illustrated("Theorem 1, (3.2)", expected_redundancy)
def test_redundancy_approaches_half_log_n():
    """Redundancy over (k/2) log n has lim inf at least 1, for almost every parameter.

    Under a fair coin, the ratios of Laplace and KT climb towards 1. A code that is
    built for that one parameter has no redundancy there: it is the exceptional set.
    """

    def ratios(code):
        return [
            f"{expected_redundancy(FAIR, code, n).bits / (log2(n) / 2):.2f}" for n in (10, 100, 300)
        ]

    assert ratios(Laplace(2)) == ["0.45", "0.69", "0.75"]
    assert ratios(KT(2)) == ["0.76", "0.88", "0.90"]
    assert expected_redundancy(FAIR, FAIR, 100) == 0


@illustrated("(3.3), (3.5)", laplace, expected_redundancy)
def test_mean_length_exceeds_entropy_by_nearly_half_log_n():
    """E L ≥ H + (½ − ε) k log n for all large n. Laplace's code meets it at n = 100 to 400.

    Here θ = ⅓ and ε = ⅕, and n = 10 is too small.
    """
    theta = Fraction(1, 3)
    excess = {
        n: mean_length(theta, n, lambda *counts: laplace(counts)) - n * entropy(theta)
        for n in (10, 100, 200, 400)
    }
    assert [e.bits >= 3 * log2(n) / 10 for n, e in excess.items()] == [False, True, True, True]
    assert excess[10] == expected_redundancy(Bernoulli(theta), Laplace(2), 10)


@property_tested("(3.5)", expected_redundancy)
@given(measures(3), semimeasures(3), st.integers(1, 4))
@example(FAIR, FAIR, 3)
def test_shannon_inequality(truth, code, n):
    """With k = 0 this is Shannon's inequality: no code's mean length is below the entropy."""
    expected = d.redundancy(truth.probability, code.probability, truth.alphabet, n, exact)
    assert expected_redundancy(truth, code, n).bits == expected >= 0


@property_tested("(3.4)", markov_complexity)
@given(histories(2, 20, 1) | histories(3, 20, 1))
def test_predictive_complexity_is_regular(x):
    """2^(−l_P) is itself a random process: its values on the extensions xa add up to that on x."""
    symbols = max(2, max(x) + 1)

    def g(y):
        return markov_complexity(y, symbols, 2).predictive.probability

    assert d.kraft_sum(g, range(symbols), 1) == 1
    assert sum(g((*x, a)) for a in range(symbols)) == g(x)


@property_tested("(3.4)", markov_complexity, kraft_sum)
@given(st.integers(1, 5), st.integers(0, 2))
def test_semi_predictive_complexity_is_regular(n, max_order):
    """l_SP ≥ −log g for the mixture g = Σ 2^(−L*(k) − L(x|k)), so its Kraft sum is below 1."""
    complexities = [markov_complexity(x, 2, max_order) for x in d.strings(range(2), n)]
    for c in complexities:
        g = kraft_sum(
            c.lengths[order] + universal_length(2**order) for order in range(max_order + 1)
        )
        assert kraft_sum([c.semi_predictive]) <= g
    assert kraft_sum(c.semi_predictive for c in complexities) < 1


@proved("(3.4)", maximum_likelihood, kraft_sum)
def test_maximum_likelihood_and_aic_are_not_regular():
    """Their Kraft sums for Bernoulli models exceed 1, from n = 3 on. AIC adds k nats.

    The first sum is the NML sum by definition, and the second is that over e.
    """
    n = sympy.Symbol("n")
    assert prove(symbolic.nml_sum(n, 2) / sympy.E > 1).holds_from == 3
    lengths = (maximum_likelihood(counts_of(x, 2)) for x in d.strings(range(2), 5))
    assert kraft_sum(lengths) == Real(symbolic.nml_sum(5, 2))


@illustrated("Theorem 2, (3.6)", ARMA, prediction_error_bound)
def test_arma_bound_fails_on_a_shrinking_set():
    """A predictor's mean squared error is below σ²(1 + (p + q − ε) ln n/n) on a shrinking set.

    The predictor x̂ = x/2 meets the AR(1) processes with a = −0.98, −0.96, …, 0.98.
    """

    def beats_bound(a, n):
        variance, covariance = ARMA(ar=[a]).autocovariances(2)
        later = variance - covariance + variance / 4
        return (variance + (n - 1) * later) / n < prediction_error_bound(1, 0, n, epsilon="1/10")

    expected = d.prediction_error_bound(1, 10, Fraction(1, 10), exact)
    assert prediction_error_bound(1, 0, 10, epsilon="1/10") == expected
    grid = [Fraction(i, 50) for i in range(-49, 50)]
    exceptions = [{a for a in grid if beats_bound(a, n)} for n in (10, 100, 1000, 10**4, 10**5)]
    assert all(wider > narrower for wider, narrower in pairwise(exceptions))
    assert exceptions[-1] == {Fraction(1, 2)}


@property_tested("Section 3", ARMA)
@given(
    st.fractions("-3/4", "3/4", max_denominator=4),
    probabilities,
    st.lists(probabilities, max_size=5),
)
def test_arma_predictions(a, b, x):
    """An ARMA process predicts the conditional mean of a Gaussian with its autocovariances."""
    process = ARMA(ar=[a], ma=[b])
    errors = [value - mean for value, mean in zip(x, process.predictions(x), strict=True)]
    expected = d.innovations(x, process.autocovariances(len(x)))
    assert list(zip(errors, process.error_variances(len(x)), strict=True)) == expected


@illustrated("Theorem 3, (3.7)", markov_complexity)
def test_semi_predictive_complexity_reaches_the_bound():
    """E l_SP ≤ H + (k/2) log n + o(log n). For θ = ⅓ the last term is below 1 bit, and falls."""
    theta = Fraction(1, 3)

    def complexity(zeros, ones):
        return markov_complexity("0" * zeros + "1" * ones, "01", 0).semi_predictive

    rest = [
        (mean_length(theta, n, complexity) - n * entropy(theta)).bits - log2(n) / 2
        for n in (10, 40, 160)
    ]
    assert 1 > rest[0] > rest[1] > rest[2] > 0


@property_tested("(A.1), (A.2), (A.3)", Bernoulli)
@given(probabilities, st.integers(20, 40), st.integers(0, 5))
@example(Fraction(1, 3), 120, 3)  # Some strings are atypical here.
def test_strings_stay_typical(theta, n, t):
    """The strings whose prefixes of lengths n to n + t are all typical have mass above 1 − Σ δ."""
    chances = {ones: count_chance(theta, n, ones) for ones in typical_counts(theta, n)}
    for length in range(n + 1, n + t + 1):
        chances = {
            ones: (1 - theta) * chances.get(ones, 0) + theta * chances.get(ones - 1, 0)
            for ones in typical_counts(theta, length)
        }
    assert sum(chances.values()) > 1 - total(map(delta, range(n, n + t + 1)))


subsets = st.sets(st.sampled_from(d.strings(range(2), 3)), min_size=1)


def partial_divergence(f, g, chosen):
    """Σ f log(f/g) over the chosen strings, in bits."""
    possible = [x for x in chosen if f.probability(x)]
    return total(f.probability(x) * (g.code_length(x) - f.code_length(x)).bits for x in possible)


@property_tested("(A.4)", Laplace, code_length)
@given(measures(2), subsets)
@example(FAIR, {(0, 0, 1), (0, 1, 0)})
def test_log_sum_inequality(f, chosen):
    """On a set of masses P and Q, Σ f log(f/g) ≥ P log(P/Q). Equality needs f/g constant there."""
    g = Laplace(2)
    p, q = (sum(map(model.probability, chosen)) for model in (f, g))
    right = p * (code_length(q) - code_length(p)).bits if p else 0
    left, ratios = (
        partial_divergence(f, g, chosen),
        {f.probability(x) / g.probability(x) for x in chosen},
    )
    assert left == right if len(ratios) == 1 else left > right


@proved("(A.5), (A.7), (A.8)")
def test_small_divergence_needs_large_mass():
    """For P, Q, L > 0, P log(P/Q) < (1 − 1/m) L is −log Q < [(1 − 1/m)/P − (log P)/L] L.

    The bracket is continuous and below 1 at P = 1, so it is below some β < 1 near there: (A.8).
    """
    p, q, m, length = sympy.symbols("P Q m L", positive=True)
    slack = (1 - 1 / m) * length - p * sympy.log(p / q)
    bracket = (1 - 1 / m) / p - sympy.log(p) / length
    assert sympy.expand(slack / p - (bracket * length + sympy.log(q))) == 0
    assert bracket.subs(p, 1) == 1 - 1 / m


@property_tested("(A.9)", Laplace)
@given(st.lists(histories(2, 5, 1)))
@example([(0,), (1, 0), (1, 1)])
def test_disjoint_sets_of_different_lengths(words):
    """A random process gives a mass of at most 1 to strings of which none begins with another."""
    free = {x for x in words if not any(x[:t] in words for t in range(len(x)))}
    assert sum(map(Laplace(2).probability, free)) <= 1


@property_tested("(A.11)", Laplace)
@given(measures(2), subsets)
def test_atypical_strings_cost_little(f, chosen):
    """The strings left out of (A.11) add more than −1/ln 2 bits to the redundancy."""
    assert partial_divergence(f, Laplace(2), chosen) > -1 / LN2
