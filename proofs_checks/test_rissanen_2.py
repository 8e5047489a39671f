"""Rissanen, Section 2: the three complexities"""

from fractions import Fraction
from itertools import accumulate
from math import prod

import mpmath
import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl import (
    CodeLength,
    exact,
    laplace,
    log_star,
    log_star_constant,
    prove,
    symbolic,
    universal_length,
)
from exactmdl import definitions as d
from exactmdl.codes import kraft_sum, laplace_expansion
from exactmdl.complexity import (
    AbsoluteError,
    SquaredError,
    least_squares,
    markov_complexity,
    predictive_least_squares,
    regression_complexity,
)
from exactmdl.exact import LN2, LOG_PI, log, log2
from exactmdl.verify.strategies import histories
from proofs_checks.algebra import at_the_start, count_symbols, next_step, vanishes
from proofs_checks.cases import counts_of, sizes
from proofs_checks.evidence import illustrated, property_tested, proved, refuted

sequences = sizes.flatmap(lambda m: st.tuples(histories(m, 25, 1), st.just(m)))
points = st.lists(st.tuples(st.integers(-4, 4), st.integers(-2, 2)), min_size=1, max_size=5)
ORDERS = [None, 0, 1, 2]  # None is the uniform code, with k = 0.


def parameters(order, m):
    return 0 if order is None else m**order * (m - 1)


def steps_by_order(x, m):
    return {order: d.markov_steps(x, m, order) for order in ORDERS}


def observations(data):
    return [(y, 1, u) for y, u in data]


def columns(data):
    return [y for y, _ in data], [[u] for _, u in data]


@property_tested("(2.1), (2.2)", markov_complexity)
@given(sequences)
@example(((0,), 2))  # All orders tie.
def test_length_adds_one_step_predictions(sample):
    """L(x|k) adds the lengths of predictions fitted on the past alone, and k̂ minimises it."""
    x, m = sample
    complexity = markov_complexity(x, m, 2)
    expected = {order: d.probability(steps) for order, steps in steps_by_order(x, m).items()}
    assert {order: length.probability for order, length in complexity.lengths.items()} == expected
    assert complexity.best == max(ORDERS, key=expected.get)


@proved("(2.3)", log_star)
def test_stretch_integrals():
    """Where log* has j terms, 2^(−log* x) has the integral (ln 2)^j. Together they converge."""
    x, ln2 = sympy.Symbol("x", positive=True), sympy.log(2)
    j, iterate, summand = sympy.Symbol("j"), sympy.Function("log_j")(x), sympy.Function("f_j")(x)
    # The claim is that (ln 2)^j log^(j) is an antiderivative of the summand f_j.
    assert sympy.diff(ln2 * sympy.log(x, 2), x) == 1 / x
    following = sympy.diff(ln2 ** (j + 1) * sympy.log(iterate, 2), x)
    assert sympy.simplify(following.subs(iterate.diff(x), summand / ln2**j)) == summand / iterate
    # A stretch ends at the towers where log^(j) is 0 and 1, so that log* is a whole number.
    assert [log_star(tower) for tower in (1, 2, 4, 16, 65536)] == [0, 1, 3, 7, 23]
    assert LN2 < 1


@proved("(2.3)", universal_length, log_star_constant)
def test_universal_code_is_complete():
    """c is about 2.865, and makes Σ 2^(−L*(n)) = 1. With the customary 2.865064 the sum exceeds 1.

    The summand decreases, so its tail lies between two integrals, which the last check gives.
    """

    def integral_from(x):
        return LN2**4 * (1 - log2(log2(log2(log2(x))))) + LN2**5 / (1 - LN2)

    head = kraft_sum(CodeLength(bits=log_star(n)) for n in range(1, 1025))
    lower, upper = head + integral_from(1025), head + integral_from(1024)
    assert Fraction("2.86509") < lower < log_star_constant() < upper < Fraction("2.86512")
    assert universal_length(17).bits == d.universal_length(17, log_star_constant(), exact)


@illustrated("(2.3)", log_star_constant)
def test_digits_of_c():
    """mpmath's uncertified Euler–Maclaurin summation gives c the same 40 digits."""

    def iterates(x, terms):
        return list(accumulate(range(terms), lambda y, _: mpmath.log(y, 2), initial=mpmath.mpf(x)))

    def stretch(j, first, last, end):
        integral = mpmath.ln2**j * (end - iterates(first, j)[-1])
        return mpmath.sumem(
            lambda x: 1 / prod(iterates(x, j - 1)), [first, last], integral=integral
        )

    with mpmath.workdps(50):
        c = sum(1 / prod(iterates(n, sum(n > t for t in (2, 4, 16)))) for n in range(1, 300))
        c += stretch(4, 300, 65536, 1) + stretch(5, 65537, mpmath.inf, 1)
        c += mpmath.ln2**6 / (1 - mpmath.ln2)
        assert mpmath.nstr(c, 40) == f"{log_star_constant():.39f}"


@property_tested("(2.4)", markov_complexity, universal_length)
@given(sequences)
def test_semi_predictive_complexity(sample):
    """l_SP is the least of L(x|k) + L*(k)."""
    x, m = sample
    lengths = {
        parameters(order, m): d.code_length(d.probability(steps), exact)
        for order, steps in steps_by_order(x, m).items()
    }
    expected = d.semi_predictive(lengths, log_star_constant(), exact)
    assert markov_complexity(x, m, 2).semi_predictive.bits == expected


@property_tested("(2.5)", markov_complexity)
@given(sequences)
@example(((1,) * 7, 2))
@example((tuple(map(int, "0110110110110100")), 2))
def test_predictive_complexity(sample):
    """l_P codes each symbol with the k whose past is shortest."""
    x, m = sample
    expected = d.probability(step for _, step in d.predictive_choices(steps_by_order(x, m)))
    assert markov_complexity(x, m, 2).predictive.probability == expected


@property_tested("(2.6)", predictive_least_squares)
@given(points)
def test_greedy_order(data):
    """Taking the cheapest unseen item next gives one length for every order of the input."""
    expected = d.squared_error(d.greedy_rows(observations(data), [2]), 2)
    for ordered in data, data[::-1]:
        assert predictive_least_squares(*columns(ordered), 2, order="greedy") == expected


@property_tested("(2.6)", predictive_least_squares)
@given(points)
def test_best_order(data):
    """The minimum over all orders, which (2.6) stands in for, is never above it."""
    best = predictive_least_squares(*columns(data), 2, order="best")
    assert best == d.best_squared_error(observations(data), 2)
    assert best <= predictive_least_squares(*columns(data), 2, order="greedy")


@property_tested("(2.7)", markov_complexity)
@given(sequences)
def test_nonpredictive_complexity(sample):
    """l_NP is the least of −log(maximum likelihood) + (k/2) log n."""
    x, m = sample
    likelihoods = {parameters(order, m): d.markov_likelihood(x, m, order) for order in ORDERS}
    expected = d.nonpredictive(likelihoods, len(x), exact)
    assert markov_complexity(x, m, 2).nonpredictive.bits == expected


@proved("Example 1", laplace)
def test_laplace_induction():
    """The rule (m + 1)/(t + 2) gives a string n0! n1!/(n + 1)!, and these sum to 1."""
    n0, n1 = counts = count_symbols("n0 n1")
    length, fac = symbolic.laplace(counts), sympy.factorial
    steps = [next_step(length, count) for count in counts]
    assert length.probability == fac(n0) * fac(n1) / fac(n0 + n1 + 1)
    assert at_the_start(length, counts) == 1
    assert steps == [(n0 + 1) / (n0 + n1 + 2), (n1 + 1) / (n0 + n1 + 2)]
    assert sympy.cancel(sum(steps)) == 1
    assert laplace([3, 7]).probability == length.probability.subs({n0: 3, n1: 7})


@property_tested("Example 1", markov_complexity, laplace)
@given(histories(2, 20, 1))
def test_bernoulli_complexities_agree(x):
    """With k = 1 alone, the complexities agree in any order of the data, apart from L*(1)."""
    for ordered in x, sorted(x):
        bernoulli = markov_complexity(ordered, 2, 0).among([0])
        assert bernoulli.predictive == laplace(counts_of(x, 2))
        assert bernoulli.semi_predictive == bernoulli.predictive + universal_length(1)


@refuted("(2.8)", laplace)
def test_remainder_of_2_8_does_not_vanish():
    """l − nH − ½ log n is not O(1/n). At p = ½ it tends to −½ log(π/2), and at p = 0 it grows."""
    for n in 10**3, 10**9, 10**27:
        half_log = CodeLength(nats=log(n) / 2)
        remainder = laplace([n // 2, n // 2]) - CodeLength(
            bits=d.asymptotic_length(n // 2, n // 2, exact)
        )
        assert remainder == laplace_expansion([n // 2, n // 2], "printed").error
        assert abs(remainder.nats + (LOG_PI - LN2) / 2) < Fraction(1, n)
        assert laplace([0, n]) - half_log > half_log


def corrected_2_8(n, p, q):
    ln = sympy.log
    leading = -n * (p * ln(p) + q * ln(q)) + ln(n) / 2
    return leading - ln(2 * sympy.pi * p * q) / 2 + (13 - 1 / (p * q)) / (12 * n)


@proved("(2.8)", laplace_expansion)
def test_corrected_2_8():
    """At a fixed p = n0/n strictly between 0 and 1, in nats,
    l = nH(p) + ½ ln n − ½ ln(2πp(1−p)) + (13 − 1/(p(1−p)))/(12n) + O(1/n²).
    """
    n, p, q, h = sympy.symbols("n p q h", positive=True)
    series = sympy.loggamma(1 / h).series(h, 0, 2).removeO()  # sympy's own, with the rest O(h³)
    # (n + 1)! is n! (n + 1), and ln(n + 1) is ln n + 1/n + O(1/n²).
    factorials = {
        sympy.factorial(x): x * sympy.exp(series.subs(h, 1 / x)) for x in (n, p * n, q * n)
    }
    whole = {sympy.factorial(p * n + q * n + 1): sympy.factorial(n) * n * sympy.exp(1 / n)}
    derived = symbolic.laplace([p * n, q * n]).nats.rewrite(sympy.log).subs(whole).subs(factorials)
    for expansion in derived, symbolic.laplace_expansion([p * n, q * n], order=1).value:
        difference = sympy.expand_log(expansion - corrected_2_8(n, p, q))
        assert vanishes(difference.subs(q, 1 - p))


@proved("(2.8)", laplace_expansion)
def test_corrected_2_8_for_all_counts():
    """For all n0, n1 ≥ 1, that formula misses by less than 1/(2n²) + 1/(360 n0³) + 1/(360 n1³)."""
    n0, n1 = sympy.symbols("n0 n1")
    n = n0 + n1
    error = symbolic.laplace([n0, n1]).nats - corrected_2_8(n, n0 / n, n1 / n)
    bound = 1 / (2 * n**2) + 1 / (360 * n0**3) + 1 / (360 * n1**3)
    assert prove(abs(error) < bound, n0 >= 1, n1 >= 1)


@proved("(2.8)", laplace_expansion)
def test_corrected_2_8_needs_a_fixed_proportion():
    """That remainder is not uniform in p. On the counts (1, t) it tends to 0.00227, and not to 0.

    The limit is by how much Stirling's series through 1/(12n) exceeds ln 1! = 0.
    """
    t = sympy.Symbol("t", positive=True)
    length = -sympy.log(sympy.gammasimp(symbolic.laplace([1, t]).probability))
    limit = sympy.limit(length - corrected_2_8(t + 1, 1 / (t + 1), t / (t + 1)), t, sympy.oo)
    assert sympy.simplify(limit - (sympy.log(2 * sympy.pi) / 2 - sympy.Rational(11, 12))) == 0
    found = laplace_expansion([1, 10**12], order=1).error.nats
    assert abs(found - ((LN2 + LOG_PI) / 2 - Fraction(11, 12))) < Fraction(1, 10**11)
    assert f"{found:.5f}" == "0.00227"


@proved("(2.9)", SquaredError, AbsoluteError)
def test_error_measures_give_densities():
    """K e^(−δ) integrates to 1. δ = e²/2 gives the normal density of variance 1, in base e."""
    e, scale = sympy.symbols("e scale", positive=True)
    integrals = {
        SquaredError: 2 * sympy.integrate(sympy.exp(-(e**2) / (2 * scale)), (e, 0, sympy.oo)),
        AbsoluteError: 2 * sympy.integrate(sympy.exp(-e / scale), (e, 0, sympy.oo)),
    }
    assert list(integrals.values()) == [sympy.sqrt(2 * sympy.pi * scale), 2 * scale]
    assert 2 * sympy.integrate(e**2 * sympy.exp(-(e**2) / 2), (e, 0, sympy.oo)) == sympy.sqrt(
        2 * sympy.pi
    )
    assert SquaredError(3).normalizer.nats == (log(2 * 3) + LOG_PI) / 2
    assert AbsoluteError(3).normalizer.nats == log(2 * 3)


@property_tested("(2.10)", regression_complexity)
@given(points, st.fractions("1/4", 4, max_denominator=4))
def test_length_is_error_plus_normalizer(data, variance):
    """L(x|k) = Σ δ − Σ log K, and the second sum is the same for every k."""
    complexity = regression_complexity(*columns(data), variance=variance)
    for k, length in complexity.lengths.items():
        errors = predictive_least_squares(*columns(data), k) / (2 * variance)
        assert length.nats - errors == len(data) * (log(2 * variance) + LOG_PI) / 2


@property_tested("(2.11), Example 2", predictive_least_squares, least_squares)
@given(points)
def test_predictive_least_squares(data):
    """Each value is predicted by the least-squares fit on those before it, the first by 0."""
    y, u = columns(data)
    for k in range(3):
        kept = d.independent(observations(data), k)
        assert predictive_least_squares(y, u, k) == d.squared_error(kept, len(kept[0]) - 1)
    if len({v for _, v in data}) > 1:
        assert list(least_squares(y, u)) == d.fit(observations(data), 2)
