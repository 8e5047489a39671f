"""Poland and Hutter, Sections 4 and 5: dynamic and static MDL converge"""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product
from math import ceil

from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl import exact
from exactmdl.exact import LN2, log, sqrt
from exactmdl.models import IID, Bernoulli
from exactmdl.prediction import (
    ModelClass,
    all_bounds,
    example_8,
    example_15,
    example_static_kl,
    expected_loss,
    loss_bounds,
    loss_curve,
    normalizer,
    normalizer_bounds,
    normalizer_sum,
)
from exactmdl.verify.strategies import rows
from proofs_checks.cases import (
    ALONE,
    SILENT,
    STAIRS,
    cases,
    row,
    sizes,
)
from proofs_checks.evidence import illustrated, property_tested, proved

COINS = ModelClass([Bernoulli("1/3"), Bernoulli("3/4")], ["1/3", "2/3"])
row_pairs = sizes.flatmap(lambda m: st.tuples(rows(m), rows(m, leaky=True)))


def step_loss(p, q, loss):
    return expected_loss(IID(p), IID(q), 1, loss=loss)


def between(case, first, second, name):
    """The expected cumulative distance between two rules."""
    p, q = case.models.predictor(first), case.models.predictor(second)
    return case.expectation(lambda x: d.distance(name, row(p, x), row(q, x), exact))


def log_row_sums(case):
    dynamic = case.models.predictor("dynamic")
    return case.expectation(lambda x: log(sum(row(dynamic, x))))


@property_tested("Lemma 4", ModelClass.mixture, ModelClass.two_part)
@given(cases())
@example(ALONE)
@example(SILENT)
def test_leaks(case):
    """Neither ρ nor ρˣ leaks more at x than ξ does. So ξ − ρ is a semimeasure."""
    models, x, alphabet = case.models, case.x, case.alphabet
    chosen = models.selected_index(x)
    most = d.leak(models.mixture, alphabet, x)
    assert d.leak(models.two_part, alphabet, x) <= most
    assert d.leak(lambda y: d.scores(case.plain, y)[chosen], alphabet, x) <= most
    assert 0 <= models.mixture(()) - models.two_part(()) <= 1


@illustrated("Proposition 5", loss_curve)
def test_on_sequence_convergence():
    """ρ(x_t|x<t)/μ(x_t|x<t) → 1. Its mean distance from 1 is the absolute loss of the step."""
    curve = loss_curve(COINS.models[0], COINS.predictor("dynamic"), 200, loss="absolute")
    distances = [curve.step(t) for t in (1, 10, 50, 200)]
    assert all(earlier > later for earlier, later in pairwise(distances))
    assert 0 < distances[-1] < Fraction(1, 10**8)


@property_tested("Lemma 6, (25)", expected_loss)
@given(row_pairs)
@example((["1/2", "1/2"], ["1/2", "1/2"]))
def test_kl_bounds_square_and_hellinger(pair):
    """Square and Hellinger distance are at most the KL divergence, if Σ q ≤ 1."""
    assert step_loss(*pair, "square") <= step_loss(*pair, "kl")
    assert step_loss(*pair, "hellinger") <= step_loss(*pair, "kl")


@property_tested("(26)", expected_loss)
@given(row_pairs)
@example(([1, 0], [0, 1]))
def test_absolute_bounds_square_and_hellinger(pair):
    """Hellinger distance is at most the absolute distance, and so is square distance if q ≤ 1."""
    assert step_loss(*pair, "hellinger") <= step_loss(*pair, "absolute")
    assert step_loss(*pair, "square") <= step_loss(*pair, "absolute")


@property_tested("Theorem 7", expected_loss)
@given(cases())
@example(ALONE)
@example(STAIRS)
def test_normalized_dynamic_bound(case):
    """Normalised dynamic MDL has square loss ≤ KL loss ≤ 1/w + ln(1/w) ≤ 2/w.

    Our sharper bound ln(ρ(ε)/w) + (ξ(ε) − ρ(ε))/w fits in between.
    """
    w, xi, rho = case.w, case.models.mixture(()), case.models.two_part(())
    square, kl = (case.loss("dynamic-normalized", loss) for loss in ("square", "kl"))
    sharper, printed = log(rho / w) + (xi - rho) / w, 1 / w + log(1 / w)
    assert square <= kl <= sharper <= printed <= 2 / w
    bounds = loss_bounds(*case.setting, rule="dynamic-normalized")
    assert [bound.bound for bound in bounds] == [2 / w, printed, sharper]


@property_tested("(14), (15)", expected_loss)
@given(cases())
@example(STAIRS)
def test_kl_splits(case):
    """That KL loss is Σ E ln u plus the KL loss of dynamic MDL, which is at most ln(1/w)."""
    dynamic = case.loss("dynamic", "kl")
    assert case.loss("dynamic-normalized", "kl") == dynamic + log_row_sums(case)
    paper, ours = (bound.bound for bound in loss_bounds(*case.setting, rule="dynamic", loss="kl"))
    assert dynamic <= log(case.models.two_part(()) / case.w) == ours <= paper == log(1 / case.w)


@property_tested("(16), (17), (18), (19)", ModelClass.two_part)
@given(cases())
@example(STAIRS)
def test_row_sums_telescope(case):
    """w Σ E ln u is at most all that ρ gains. The leaks of ρ and ξ telescope, so that is ≤ 1."""
    models, alphabet = case.models, case.alphabet
    past, ends = case.past, d.strings(case.alphabet, case.horizon)
    rho, xi = ([d.leak(f, alphabet, x) for x in past] for f in (models.two_part, models.mixture))
    gained, lost = sum(max(-leak, 0) for leak in rho), sum(max(leak, 0) for leak in rho)
    assert gained - lost == sum(map(models.two_part, ends)) - models.two_part(())
    assert lost <= sum(xi) == models.mixture(()) - sum(map(models.mixture, ends))
    assert case.w * log_row_sums(case) <= gained <= 1


@property_tested("Example 8", example_8)
@given(st.integers(1, 24))
def test_bound_is_sharp(n):
    """With N sequences of weight 1/N, normalised dynamic MDL's square loss reaches (N − 1)/2."""
    models, truth = example_8(n)
    assert models.weights == (Fraction(1, n),) * n
    predictor = models.predictor("dynamic-normalized")
    assert expected_loss(truth, predictor, n + 2) == Fraction(n - 1, 2)
    assert expected_loss(truth, predictor, n + 2, loss="kl") == (n - 1) * LN2
    assert expected_loss(truth, models.predictor("bayes"), n + 2, loss="kl") == log(n)


@property_tested("Theorem 9", normalizer_sum)
@given(cases())
@example(STAIRS)
@example(SILENT)
def test_dynamic_rows_nearly_sum_to_one(case):
    """Σ E |ln u| ≤ 2/w, and Σ E Σ |normalised − dynamic| = Σ E |1 − u| ≤ 2/w."""
    dynamic = case.models.predictor("dynamic")
    logs, gaps = (
        normalizer_sum(case.truth, dynamic, case.horizon, kind=kind) for kind in ("log", "absolute")
    )
    assert logs == case.expectation(lambda x: abs(log(sum(row(dynamic, x)))))
    assert logs <= 2 / case.w
    assert gaps == d.normalizer_sum(case.plain, case.mu, "dynamic", case.horizon)
    assert between(case, "dynamic-normalized", "dynamic", "absolute") == gaps <= 2 / case.w


@property_tested("(21)", expected_loss)
@given(cases(), st.sampled_from(["square", "hellinger"]))
def test_triangle_inequality(case, name):
    """The root of the cumulative square or Hellinger distance obeys the triangle inequality."""
    direct, first = case.loss("dynamic", name), case.loss("dynamic-normalized", name)
    second = between(case, "dynamic-normalized", "dynamic", name)
    assert direct <= first + second or (direct - first - second) ** 2 <= 4 * first * second


@proved("Corollary 10, Corollary 13", loss_bounds)
def test_constants():
    """The triangle inequality gives (√2 + √2)² = 8, ⌈(√8 + √3)²⌉ = 21 and ⌈(√21 + 1)²⌉ = 32."""
    constants = [2]
    for distance_to_next in 2, 3, 1:  # from Theorem 9, Theorems 9 and 12, and Theorem 12
        constants.append(ceil((sqrt(constants[-1]) + sqrt(distance_to_next)) ** 2))
    assert constants == [2, 8, 21, 32]
    assert [loss_bounds(*ALONE.setting, rule=rule)[0].bound for rule in d.CONSTANTS] == constants


@property_tested("Corollary 10", expected_loss)
@given(cases())
@example(STAIRS)
def test_dynamic_bound(case):
    """Dynamic MDL has square loss at most 8/w."""
    assert case.loss("dynamic") <= 8 / case.w


@illustrated("Corollary 11, (22)", normalizer, normalizer_sum)
def test_normalizer_converges():
    """The normaliser tends to a positive, finite limit, and the row sums tend to 1."""
    dynamic = COINS.predictor("dynamic")
    along = [normalizer(dynamic, "110" + "001" * t) for t in (0, 10, 30)]
    assert 1 < along[0] < along[1] == along[2]
    sums = [normalizer_sum(COINS.models[0], dynamic, n, kind="log") for n in (50, 100, 200)]
    assert 0 < sums[2] - sums[1] < (sums[1] - sums[0]) / 50


@property_tested("Theorem 12", normalizer_sum)
@given(cases())
@example(SILENT)
def test_static_rows_nearly_sum_to_one(case):
    """Σ E Σ |normalised − static| ≤ Σ E (1 − u) ≤ 1/w, the first with equality if no row is 0."""
    static = case.models.predictor("static")
    leaks = normalizer_sum(case.truth, static, case.horizon, kind="leak")
    assert leaks == d.normalizer_sum(case.plain, case.mu, "static", case.horizon)
    silent = case.expectation(lambda x: int(not any(row(static, x))))
    assert between(case, "static-normalized", "static", "absolute") + silent == leaks <= 1 / case.w


@property_tested("Corollary 13", expected_loss, normalizer_bounds)
@given(cases())
@example(STAIRS)
@example(SILENT)
def test_static_bounds(case):
    """Static is within 3/w of dynamic, so its square loss is ≤ 21/w, and ≤ 32/w when normalised.

    Our sharper bound on the first distance is (ξ(ε) − ρ(ε))/w, which Example 8 attains.
    """
    spare = case.models.mixture(()) - case.models.two_part(())
    gap = between(case, "dynamic", "static", "absolute")
    assert gap == normalizer_bounds(*case.setting)[-1].left <= spare / case.w <= 3 / case.w
    assert case is not STAIRS or gap == spare / case.w
    assert case.loss("static") <= 21 / case.w
    assert case.loss("static-normalized") <= 32 / case.w


@proved("Section 5", example_static_kl)
def test_static_kl_can_be_infinite():
    """With a true fair coin and Bernoulli(0) of equal weight, static MDL's KL loss is infinite."""
    models, truth = example_static_kl()
    assert models.predict("0", "static") == {0: 1, 1: 0}
    assert expected_loss(truth, models.predictor("static"), 2, loss="kl").is_infinite


@property_tested("Corollary 14", all_bounds)
@given(cases())
@example(ALONE)
@example(STAIRS)
@example(SILENT)
def test_all_bounds(case):
    """Square and Hellinger loss are at most c/w, with c = 2, 8, 21, 32. Every `Bound` holds."""
    for rule, loss in product(d.CONSTANTS, ["square", "hellinger"]):
        paper = loss_bounds(*case.setting, rule=rule, loss=loss)[0]
        assert paper.left == case.loss(rule, loss) <= d.loss_bound(rule, case.w) == paper.bound
    assert all(bound.holds for bound in all_bounds(*case.setting))
    spare = case.models.mixture(()) - case.models.two_part(())
    bounds = normalizer_bounds(*case.setting)
    assert [bound.bound * case.w for bound in bounds] == [2, 2, 1, 3, spare]
    assert not replace(bounds[0], left=bounds[0].bound + Fraction(1, 10**100)).holds


@illustrated("Example 15", example_15)
def test_bernoulli_classes_are_slow():
    """With N + 1 coins, MDL's square loss grows in proportion to N, and is at least (N − 4)/42.

    For N = 1, 2 and 3, over 4^(N+2) steps, each further coin adds more than ¼. Static and dynamic
    MDL both pass the bound ln(N + 1) that Bayes keeps for ever.
    """

    def square(n, rule, horizon):
        models, truth = example_15(n)
        return expected_loss(truth, models.predictor(rule), horizon)

    for rule in "static", "dynamic":
        losses = {n: square(n, rule, 4 ** (n + 2)) for n in (1, 2, 3)}
        assert all(more - less > Fraction(1, 4) for less, more in pairwise(losses.values()))
        assert all(loss > log(n + 1) for n, loss in losses.items())
        assert all(square(n, rule, 30) >= Fraction(n - 4, 42) for n in (5, 8))
