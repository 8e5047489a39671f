"""Poland and Hutter, Sections 6 and 7: hybrid MDL and stabilisation"""

from collections import Counter
from fractions import Fraction
from itertools import pairwise

import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl.exact import log, sqrt
from exactmdl.models import Bernoulli, Model, Product, ProductFormula
from exactmdl.prediction import (
    ModelClass,
    dead_mass,
    example_17,
    example_18,
    example_18_rational,
    example_19,
    selections,
    switch_probability,
)
from exactmdl.verify.strategies import histories, rows
from proofs_checks.cases import (
    FAIR,
    STAIRS,
    Case,
    cases,
    row,
)
from proofs_checks.evidence import illustrated, property_tested, proved, refuted

HALF, THREE_QUARTERS = Fraction(1, 2), Fraction(3, 4)


def martingale(x):
    """f(x) = ν(x)/λ(x) of Example 19."""
    return example_19().models.models[1].probability(x) * 2 ** len(x)


def is_dead(x):
    return martingale(x) < Fraction(3, 8) + HALF ** (len(x) + 4)


def later_switches(models):
    """The probability under a fair coin of a switch between n and 2n, for n = 10, 40, 160."""
    return [switch_probability(FAIR, models, n, 2 * n) for n in (10, 40, 160)]


@property_tested("Definition 16", ModelClass.predict)
@given(cases())
@example(Case(*example_17(), x=(1, 0)))
def test_hybrid(case):
    """Hybrid MDL predicts νˣᵃ(xa)/νˣ(x), which is dynamic MDL without the weights."""
    models, x = case.models, case.x
    assert row(models.predictor("hybrid"), x) == d.predict(case.plain, "hybrid", x)
    for a, q in models.predict(x, "hybrid").items():
        before, after = (models.weights[models.selected_index(y)] for y in (x, (*x, a)))
        assert q * after == models.predict(x, "dynamic")[a] * before


@property_tested("Example 17", example_17)
@given(histories(2, 12))
def test_alternating_ties(rest):
    """After a 1, alternating ties make hybrid swing between ¼ and 1. A fixed tie rule cures it."""
    x, models = (1, *rest), example_17().models
    assert models.ties(x) == (0, 1)
    assert row(models.predictor("static"), x) == row(models.predictor("dynamic"), x) == [HALF] * 2
    assert row(models.predictor("hybrid"), x) == [Fraction(1, 4) if len(x) % 2 else 1] * 2
    assert row(example_17(tie="weight").models.predictor("hybrid"), x) == [HALF] * 2


@illustrated("Example 18", example_18)
def test_ratio_oscillates():
    """ν(1ᵗ)/μ(1ᵗ) swings about its limit R. The selection swings for ever only if w_μ/w_ν = R."""
    models = example_18().models
    mu, nu = models.models
    ratios = [nu.probability("1" * t) / mu.probability("1" * t) for t in range(81)]
    assert all(a > b for a, b in pairwise(ratios[0::2]))
    assert all(a < b for a, b in pairwise(ratios[1::2]))
    assert Fraction("0.742126740984139610") < ratios[79] < ratios[80]
    assert ratios[80] < Fraction("0.742126740984139611")
    assert mu.probability("1" * 80) > Fraction("0.474")
    assert set(selections(models, "1" * 80)[5:]) == {0}


@property_tested("Example 18", example_18_rational)
@given(st.integers(1, 200))
def test_rational_weights_that_never_settle(t):
    """In our variant the selection alternates at every step of 111…, which has probability ½."""
    models, truth = example_18_rational()
    x = "1" * t
    assert truth.probability(x) == (1 + HALF**t) / 2
    assert models.ties(x) == (1 - t % 2,)
    assert abs(models.predict(x, "hybrid")[1] - (HALF if t % 2 else 2)) < 2 * HALF**t


@property_tested("Example 19", example_19)
@given(histories(2, 30))
@example((0, 0, 0))
def test_martingale(x):
    """f is a positive martingale. While alive, one symbol takes it across ¾, to within 2^(−n−2)."""
    f, children = martingale(x), [martingale((*x, a)) for a in range(2)]
    margin = HALF ** (len(x) + 3)
    assert f == d.martingale(x)
    assert min(children) > 0
    assert sum(children) == 2 * f
    assert example_19().models.ties(x) == (int(f > THREE_QUARTERS),)
    assert len(x) > 3 or is_dead(x) == (x == (0, 0, 0))
    if is_dead(x):
        assert children == [f, f]
    elif f > THREE_QUARTERS:
        assert children[0] == THREE_QUARTERS - margin
    else:
        assert children[1] == THREE_QUARTERS + margin


@refuted("Example 19", example_19)
def test_a_survivor_that_diverges():
    """f does not converge on every sequence that stays alive. Along 111… it grows without bound.

    Above ¾, a 0 takes f to ¾ less the margin, so a 1 doubles the excess and adds the margin. From
    f = 1, that gives f(1ᵗ) = ¾ + 2ᵗ/3 − 2⁻ᵗ/12.
    """
    t = sympy.Symbol("t", integer=True, nonnegative=True)
    excess = 2**t / 3 - 2**-t / 12
    assert excess.subs(t, 0) == 1 - THREE_QUARTERS
    assert sympy.simplify(excess.subs(t, t + 1) - (2 * excess + 2 ** (-t - 3))) == 0
    for n in range(100):
        assert martingale("1" * n) == THREE_QUARTERS + excess.subs(t, n)
        assert martingale("1" * n + "0") == THREE_QUARTERS - HALF ** (n + 3)
    assert set(selections(example_19().models, "1" * 100)) == {1}


@illustrated("Example 19", switch_probability)
def test_almost_all_survivors_keep_switching():
    """On almost every sequence that stays alive, the selection switches again and again."""
    models, truth = example_19()
    for n in 10, 20, 40:
        missing = 1 - dead_mass(n) - switch_probability(truth, models, n, 2 * n)
        assert 0 < missing < HALF ** (n // 2)


@proved("Claim 20", dead_mass)
def test_few_sequences_die():
    """The sequences that ever die have probability at most ¼. It is 0.1864537 to seven places.

    Let a string die at length n, and end in exactly k zeros. The first of them took f below ¾, and
    each later one doubles the gap and adds a margin, so the gap is 2^(−n−2) (4^k − 1)/3. Death
    needs a gap above ¼, so k > n/2. Hence at most 2^(−n/2) of the mass dies at length n.
    """
    n, k = sympy.symbols("n k", integer=True, positive=True)
    margin = 2 ** (-n - 2)
    gap = margin * (4**k - 1) / 3
    assert gap.subs(k, 1) == margin
    assert sympy.simplify(gap.subs({n: n + 1, k: k + 1}) - (2 * gap + margin / 2)) == 0
    assert sympy.simplify(gap.subs(k, n / 2) + margin / 3) == sympy.Rational(1, 12)
    assert THREE_QUARTERS - martingale("1101000") == gap.subs({n: 7, k: 3})
    for length in range(8):
        assert dead_mass(length) == Fraction(
            sum(map(is_dead, d.strings(range(2), length))), 2**length
        )
    known, later = dead_mass(60), HALF**30 / (sqrt(2) - 1)
    assert Fraction("0.18645365") < known < known + later < Fraction("0.18645375")


@property_tested("Theorem 21", selections)
@given(cases())
@example(STAIRS)
def test_light_models_are_rarely_selected(case):
    """The proof's key step: ν is ever selected with probability at most w_ν/w."""
    chances = Counter()
    for x in d.strings(case.alphabet, case.horizon):
        chosen = selections(case.models, x)
        assert chosen == tuple(d.selections(case.plain, x))
        for i in set(chosen):
            chances[i] += case.truth.probability(x)
    assert all(chance <= case.models.weights[i] / case.w for i, chance in chances.items())


@illustrated("Theorem 21", selections)
def test_stabilising_is_not_identifying():
    """The selection can settle on a wrong model, whose predictions approach the truth's."""
    fading = ProductFormula(lambda t: [1 - HALF**t, HALF**t], alphabet=2)
    assert set(selections(ModelClass([Bernoulli(0), fading], ["1/8", "7/8"]), "0" * 200)) == {1}


@property_tested("(27)", Model.is_uniformly_stochastic, Model.is_factorizable)
@given(st.lists(rows(2), min_size=1, max_size=3))
def test_uniformly_stochastic_measures(cycle):
    """Periodic products are uniformly stochastic. Example 18 is not, and 19 does not factorise."""
    assert Product(cycle, period=len(cycle)).is_uniformly_stochastic()
    almost_ones, nu = example_18().truth, example_19().models.models[1]
    assert almost_ones.is_factorizable()
    assert 0 < almost_ones.predict("1" * 40)[0] < HALF**40
    assert not almost_ones.is_uniformly_stochastic()
    assert nu.predict("0") != nu.predict("1")
    assert not nu.is_factorizable()


@illustrated("Lemma 22", switch_probability)
def test_pairs_stabilise():
    """Between the truth and another such measure, late switches become rare.

    Between two that both fall behind the truth they need not: ⅓ and ⅔ swap for ever.
    """
    settling = later_switches(ModelClass([FAIR, Bernoulli("1/4")], ["1/3", "2/3"]))
    assert settling[0] > settling[1] > 30 * settling[2]
    swapping = later_switches(ModelClass([Bernoulli("1/3"), Bernoulli("2/3")], ["1/2", "1/2"]))
    assert all(Fraction(2, 5) < chance < Fraction(3, 5) for chance in swapping)


@property_tested("(28), (29)", Product)
@given(st.lists(rows(2), min_size=2, max_size=4), st.integers(1, 4))
def test_concentration_falls(steps, width):
    """One more independent term never raises Q(U, η) = sup P(u ≤ U ≤ u + η), for U = ln(ν/μ)."""

    def concentration(n):
        ratios = [r for x in d.strings(range(2), n) if (r := Product(steps).probability(x) * 2**n)]
        return d.concentration([(log(r), HALF**n) for r in ratios], log(width))

    assert d.concentration([(0, HALF), (1, HALF)], 1) == 1  # Both ends belong to the interval.
    assert concentration(len(steps)) <= concentration(len(steps) - 1)


@illustrated("Corollary 23", switch_probability, example_17)
def test_classes_stabilise():
    """In a class of such measures, late switches become rare. The order of ties must be fixed."""
    models = [Bernoulli("1/4"), Bernoulli("3/4"), Product([[0, 1], [HALF, HALF]]), FAIR]
    settling = later_switches(ModelClass(models, ["1/3", "1/3", "1/9", "2/9"]))
    assert settling[0] > settling[1] > 30 * settling[2]
    assert all(nu.is_uniformly_stochastic() for nu in example_17().models.models)
    assert later_switches(example_17(tie="alternate").models) == [HALF] * 3
    assert later_switches(example_17(tie="weight").models) == [0] * 3
