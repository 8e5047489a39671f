"""Poland and Hutter, Section 8: losses and applications"""

from fractions import Fraction
from functools import partial
from itertools import accumulate, combinations
from math import ceil

import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl import exact
from exactmdl.exact import LN2
from exactmdl.models import (
    Bernoulli,
    Product,
    arithmetic_decode,
    arithmetic_encode,
    code_interval,
)
from exactmdl.prediction import (
    ClassifierClass,
    DensityClass,
    ModelClass,
    ProgramClass,
    StepDensity,
    decision_loss,
    density_distance,
    expected_loss,
    regret,
    regret_bounds,
)
from exactmdl.verify.strategies import histories, loss_tables, measures, rows, rules
from proofs_checks.cases import (
    ALONE,
    SILENT,
    STAIRS,
    cases,
    grids,
    probabilities,
)
from proofs_checks.evidence import illustrated, property_tested, proved, refuted

three_actions = loss_tables(3, 3)  # A binary case uses the first two rows.
ZERO_ONE = [[0, 1], [1, 0]]
cell_widths = st.lists(st.fractions("1/9", 9, max_denominator=9), min_size=3, max_size=3)


def within_bound(delta, h, own):
    """δ ≤ 2h + 2√(2h ℓ), with the root squared away."""
    return delta <= 2 * h or (delta - 2 * h) ** 2 <= 8 * h * own


def step_bound_holds(truth, predictor, horizon, table):
    h = expected_loss(truth, predictor, horizon, loss="hellinger")
    own = decision_loss(truth, truth, horizon, table)
    return within_bound(regret(truth, predictor, horizon, table), h, own)


@property_tested("Section 8.1", decision_loss, regret)
@given(cases(), rules(), three_actions)
@example(ALONE, "static", [[0, 1], [1, 0]])
def test_decision_loss(case, rule, table):
    """A predictor takes the action with the least loss under its row. The truth's does best."""
    truth, predictor, table = case.truth, case.models.predictor(rule), table[: len(case.alphabet)]
    predicted = partial(d.predict, case.plain, rule)
    actual, own = (decision_loss(truth, p, case.horizon, table) for p in (predictor, truth))
    assert actual == d.decision_loss(case.mu, predicted, case.alphabet, case.horizon, table)
    assert regret(truth, predictor, case.horizon, table) == actual - own >= 0


@proved("Lemma 24")
def test_bound_is_superadditive():
    """√(hℓ) + √(h'ℓ') ≤ √((h + h')(ℓ + ℓ')), as the squares differ by a square."""
    h, own, h2, own2 = sympy.symbols("h l h2 l2", positive=True)
    gap = (h + h2) * (own + own2) - (sympy.sqrt(h * own) + sympy.sqrt(h2 * own2)) ** 2
    assert sympy.expand(gap - (sympy.sqrt(h * own2) - sympy.sqrt(h2 * own)) ** 2) == 0


@property_tested("Lemma 24", regret)
@given(cases(), rules(), three_actions)
@example(ALONE, "static", ZERO_ONE)
def test_cumulative_regret(case, rule, table):
    """Regret ≤ 2H + 2√(2HL). Our version allows any alphabet, and unnormalised rows."""
    predictor = case.models.predictor(rule)
    assert step_bound_holds(case.truth, predictor, case.horizon, table[: len(case.alphabet)])


@property_tested("Lemma 25, (33)", regret)
@given(probabilities, probabilities, grids(probabilities, 2, 2))
@example(Fraction(1, 2), Fraction(1, 2), ZERO_ONE)
def test_worst_loss_table(m, p, table):
    """No table has regret above δ~ = |p − m|/max(p, 1 − p). One attains it, with true loss ℓ~."""
    truth, predictor, most = Bernoulli(m), Bernoulli(p), max(p, 1 - p)
    worst = [[p / most, 0], [0, (1 - p) / most]]
    worst = worst if m <= p else [losses[::-1] for losses in worst]  # The first action wins a tie.
    assert regret(truth, predictor, 1, table) <= regret(truth, predictor, 1, worst)
    attained = regret(truth, predictor, 1, worst), decision_loss(truth, truth, 1, worst)
    assert attained == d.worst_case(m, p)
    assert step_bound_holds(truth, predictor, 1, table)
    assert step_bound_holds(truth, predictor, 1, worst)


@proved("Lemma 26", expected_loss)
def test_lemma_26():
    """δ~ ≤ 2h + 2√(2hℓ~) on the whole unit square. The paper omits the proof.

    By symmetry let m ≤ p. With s, c, S, C the roots of m, 1 − m, p, 1 − p, G = Sc − sC is not
    negative. Put g = G²/M, where M = max(p, 1 − p) ≥ ½. The first identity says that
    δ~ = g + 2√(gℓ~), and the second that g ≤ 2G² ≤ 2h.
    """
    s, c, big_s, big_c = roots = sympy.symbols("s c S C")
    circles = sympy.groebner([s**2 + c**2 - 1, big_s**2 + big_c**2 - 1], *roots)
    g, h = big_s * c - s * big_c, (s - big_s) ** 2 + (c - big_c) ** 2
    assert circles.contains(sympy.expand(big_s**2 - s**2 - (g**2 + 2 * g * s * big_c)))
    assert circles.contains(sympy.expand(h - (g**2 + (1 - s * big_s - c * big_c) ** 2)))
    # G (Sc + sC) = p − m gives G its sign.
    assert circles.contains(sympy.expand(g * (big_s * c + s * big_c) - (big_s**2 - s**2)))
    at = dict(zip(roots, map(sympy.Rational, ["3/5", "4/5", "12/13", "5/13"]), strict=True))
    hellinger = expected_loss(Bernoulli("9/25"), Bernoulli("144/169"), 1, loss="hellinger")
    assert hellinger.as_fraction() == h.subs(at)


@proved("Lemma 26")
def test_constants_of_lemma_26_are_least():
    """δ~ ≤ a h + b√(hℓ~) needs b ≥ 2√2, and at that b, a ≥ 2. None do for square distance."""
    e, a, b = sympy.symbols("epsilon a b", positive=True)
    half, root = sympy.S.Half, sympy.sqrt
    # At p = ½ and m = ½ − ε, δ~ = 2ε and ℓ~ = m.
    h = (root(half - e) - root(half)) ** 2 + (root(half + e) - root(half)) ** 2
    h = h.series(e, 0, 4).removeO()
    slack = (a * h + b * root(h * (half - e)) - 2 * e).series(e, 0, 3).removeO().expand()
    assert sympy.solve([slack.coeff(e, 1), slack.coeff(e, 2)], [a, b]) == {a: 2, b: 2 * root(2)}
    assert slack.coeff(e, 1).diff(b) > 0
    assert slack.coeff(e, 2).diff(a) > 0
    # At m = 0 and p = ε, δ~ = ε/(1 − ε), ℓ~ = 0 and the square distance is 2ε².
    assert sympy.limit(a * 2 * e**2 / (e / (1 - e)), e, 0) == 0


@property_tested("Theorem 27", regret_bounds)
@given(cases(), three_actions)
@example(ALONE, ZERO_ONE)
@example(STAIRS, ZERO_ONE)
@example(SILENT, ZERO_ONE)
def test_regret_bound(case, table):
    """MDL's regret is at most 2c/w + 2√(2cL/w), with c from Corollary 14."""
    table = table[: len(case.alphabet)]
    own = decision_loss(case.truth, case.truth, case.horizon, table)
    for rule, c in d.CONSTANTS.items():
        bounds = regret_bounds(*case.setting, table, rule=rule)
        assert bounds[0].bound == d.regret_bound(c / case.w, own.as_fraction(), exact)
        assert bounds[0].left == regret(
            case.truth, case.models.predictor(rule), case.horizon, table
        )
        assert all(bound.holds for bound in bounds)


WEIGHTS = ["1/8", "1/2", "3/8"]  # The first model is the true one.
SUPERVISED = {rule: c for rule, c in d.CONSTANTS.items() if rule != "static-normalized"}


def check_supervised(supervised, inputs, responses, loss):
    """Fixed inputs make each model a product measure, so that class's loss and bounds hold."""
    products = [Product([response[u] for u in inputs]) for response in responses]
    for rule, c in SUPERVISED.items():
        predictor = ModelClass(products, WEIGHTS).predictor(rule)
        found = supervised.expected_loss(supervised.models[0], inputs, rule=rule, loss=loss)
        assert found == expected_loss(products[0], predictor, len(inputs), loss=loss)
        bounds = supervised.loss_bounds(supervised.models[0], inputs, rule=rule, loss=loss)
        assert bounds[-1].ours
        assert found <= bounds[-1].bound <= bounds[0].bound <= c / supervised.weights[0]


@property_tested("Corollary 28", ClassifierClass)
@given(histories(2, 4, 1), grids(rows(3), 3, 2))
def test_classification(inputs, responses):
    """For any inputs, the square losses are at most 2/w, 8/w and 21/w, and keep our bounds."""
    classifiers = ClassifierClass([r.__getitem__ for r in responses], WEIGHTS, alphabet=3)
    check_supervised(classifiers, inputs, responses, "square")


def steps(masses, widths):
    """The density that spreads each mass over a cell of that width."""
    heights = [mass / width for mass, width in zip(masses, widths, strict=True)]
    return StepDensity(list(accumulate(widths, initial=0)), heights)


@property_tested("Corollary 29, (35)", DensityClass)
@given(histories(2, 3, 1), grids(rows(3), 3, 2), cell_widths)
def test_regression(inputs, responses, widths):
    """The same holds for the Hellinger loss of bounded densities, here step functions."""
    models = [[steps(masses, widths) for masses in response].__getitem__ for response in responses]
    check_supervised(DensityClass(models, WEIGHTS), inputs, responses, "hellinger")


@property_tested("(34)", density_distance)
@given(rows(3), rows(3), cell_widths)
def test_hellinger_distance_of_densities(p, q, widths):
    """∫(√f − √g)² is at most the KL divergence, and at most ∫|f − g|."""
    f, g = steps(p, widths), steps(q, widths)
    for loss in "hellinger", "kl", "absolute":
        assert density_distance(f, g, loss) == d.distance(loss, p, q, exact)
        assert density_distance(f, g, "hellinger") <= density_distance(f, g, loss)


@property_tested("Section 8.3", density_distance)
@given(st.integers(1, 10**6))
def test_square_distance_fails_for_densities(n):
    """Two densities on cells of width 1/n can have square distance 2n/9 but KL (ln 2)/3."""
    masses, widths = [Fraction(1, 3), Fraction(2, 3)], [Fraction(1, n)] * 2
    f, g = steps(masses, widths), steps(masses[::-1], widths)
    assert density_distance(f, g, "square") == Fraction(2 * n, 9)
    assert density_distance(f, g, "kl") == LN2 / 3


@illustrated("(36), (37)", ProgramClass)
def test_program_class():
    """Weights 2^(−length) sum to at most 1, and Km ≥ Kρ ≥ Kξ, on one machine's short programs."""
    programs = ProgramClass(11, steps=10)
    assert programs.weights == tuple(Fraction(1, 2 ** len(p.code)) for p in programs.models)
    assert sum(programs.weights) <= 1
    for x in d.strings(range(2), 3):
        found = Fraction(1, 2 ** programs.monotone_complexity(x).high)
        assert programs.mixture(x) >= programs.two_part(x) >= found


@refuted("Proposition 30", code_interval)
def test_an_interval_can_hold_two_numbers():
    """An interval of length P need not hold exactly one number of ⌈−log P⌉ bits."""
    coin = Bernoulli("1/3")
    low, high = code_interval(coin, "01")
    assert ceil(coin.code_length("01").bits) == 3
    assert low < Fraction(4, 8) < Fraction(5, 8) < high  # Neither is an end point.


@property_tested("Proposition 30", code_interval, arithmetic_encode)
@given(measures(3), st.integers(0, 3))
@example(Bernoulli("1/2"), 2)
def test_an_interval_holds_one_or_two_numbers(nu, n):
    """It holds one or two. The intervals are disjoint, so the first of them identifies x."""
    start = Fraction(0)
    for x in filter(nu.probability, d.strings(nu.alphabet, n)):
        end, bits = start + nu.probability(x), ceil(nu.code_length(x).bits)
        assert (
            code_interval(nu, x) == (start, end) == d.code_interval(nu.probability, nu.alphabet, x)
        )
        assert ceil(end * 2**bits) - ceil(start * 2**bits) in (1, 2)
        word = arithmetic_encode(nu, x, prefix_free=False)
        assert (len(word), int("0" + word, 2)) == (bits, ceil(start * 2**bits))
        start = end


@property_tested("Proposition 30", arithmetic_encode, arithmetic_decode)
@given(measures(2), st.integers(1, 4), st.text("01", max_size=3))
@example(Bernoulli("1/5"), 2, "")  # With one bit less, 111 would begin 11111.
def test_one_more_bit_makes_a_prefix_code(nu, n, following):
    """⌈−log ν(x)⌉ + 1 bits describe x whatever follows them, so Km(x) ≤ K(ν) + Kν(x) + O(1)."""
    words = {x: arithmetic_encode(nu, x) for x in filter(nu.probability, d.strings(range(2), n))}
    assert not any(b.startswith(a) for a, b in combinations(sorted(words.values()), 2))
    for x, word in words.items():
        assert len(word) == ceil(nu.code_length(x).bits) + 1
        assert arithmetic_decode(nu, word + following, n) == x
