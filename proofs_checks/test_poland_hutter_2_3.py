"""Poland and Hutter, Sections 2 and 3: mixtures, selection and predictors"""

from fractions import Fraction
from math import prod

from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl import code_length, exact
from exactmdl import definitions as d
from exactmdl.exact import log
from exactmdl.models import IID, Bernoulli, Model
from exactmdl.prediction import (
    LOSSES,
    ModelClass,
    example_17,
    expected_loss,
    large_error_bounds,
    loss_bounds,
    normalizer,
)
from exactmdl.verify.strategies import histories, measures, rows, rules, semimeasures
from proofs_checks.cases import (
    ALONE,
    FAIR,
    SILENT,
    STAIRS,
    Case,
    cases,
    counts_of,
    row,
)
from proofs_checks.evidence import property_tested, refuted


def predicted(case, rule):
    """The rule's row, on which the class, its stepping predictor and the definition must agree."""
    predictor = case.models.predictor(rule)
    *_, stepped = predictor.rows_along(case.x)
    assert list(stepped) == row(predictor, case.x) == d.predict(case.plain, rule, case.x)
    return list(stepped)


@property_tested("(1)", Model.probability)
@given(semimeasures(3), measures(3), histories(3, 4))
def test_semimeasures(nu, mu, x):
    """ν(ε) ≤ 1 and Σ ν(xa) ≤ ν(x), with equality for a measure."""
    assert nu.probability(()) <= mu.probability(()) == 1
    assert d.leak(nu.probability, range(3), x) >= d.leak(mu.probability, range(3), x) == 0


@property_tested("(2)", ModelClass.mixture)
@given(cases())
def test_mixture(case):
    """ξ = Σ w ν is a semimeasure that dominates each model."""
    assert case.models.mixture(case.x) == d.mixture(case.plain, case.x)
    assert d.leak(case.models.mixture, case.alphabet, case.x) >= 0


@property_tested("(3)", ModelClass.predict, Model.predict)
@given(cases())
def test_conditionals(case):
    """A prediction is f(xa)/f(x), and 0 where f(x) = 0. With f = ξ it is Bayes's."""
    assert predicted(case, "bayes") == d.conditional(case.models.mixture, case.alphabet, case.x)
    assert all(
        row(nu, case.x) == d.conditional(nu.probability, case.alphabet, case.x)
        for nu in case.models.models
    )


@property_tested("(4), (7), (23), (24)", expected_loss)
@given(cases(), rules())
@example(SILENT, "static-normalized")
@example(Case(*example_17()), "hybrid")
def test_expected_losses(case, rule):
    """A cumulative loss is Σ_t Σ_x μ(x) d(μ(·|x), q(·|x)), for each rule and each distance d."""
    for loss in LOSSES:
        expected = d.expected_loss(case.plain, case.mu, rule, case.horizon, loss, exact)
        assert case.loss(rule, loss) == expected


@property_tested("(4)", expected_loss)
@given(st.integers(1, 30), rules())
def test_rare_histories_are_accounted_for(digits, rule):
    """The enclosure of an expectation holds its exact value, however rare some histories are."""
    truth = IID([1 - Fraction(1, 10**digits), Fraction(1, 10**digits)])
    case = Case(ModelClass([truth, IID(["1/3", "2/3"])], ["1/2", "1/2"]), truth)
    lower, upper = case.loss(rule).enclosure(30)
    assert lower <= d.expected_loss(case.plain, case.mu, rule, case.horizon) <= upper


@property_tested("Theorem 1, (5)", expected_loss, loss_bounds)
@given(cases())
@example(ALONE)
@example(STAIRS)
def test_bayes_bound(case):
    """Bayes has square and Hellinger loss ≤ KL loss ≤ ln(ξ(ε)/w) ≤ ln(1/w)."""
    square, hellinger, kl = (case.loss("bayes", loss) for loss in ("square", "hellinger", "kl"))
    assert square <= kl
    assert hellinger <= kl <= log(case.models.mixture(()) / case.w) <= log(1 / case.w)
    paper, ours = loss_bounds(*case.setting, rule="bayes", loss="kl")
    assert (paper.left, paper.bound) == (kl, d.loss_bound("bayes", case.w, exact))
    assert ours.bound == log(case.models.mixture(()) / case.w)


@property_tested("(6)", large_error_bounds)
@given(cases(), st.fractions("1/6", 1, max_denominator=6))
@example(STAIRS, Fraction(1, 4))  # One error is exactly ε, which is not large.
def test_large_errors_are_few(case, epsilon):
    """The expected number of errors above ε is at most the square loss over ε²."""
    count = d.large_errors(case.plain, case.mu, "bayes", case.horizon, epsilon)
    assert count <= case.loss("bayes") / epsilon**2
    for bound in large_error_bounds(*case.setting, rule="bayes", epsilon=epsilon):
        assert bound.left == count <= bound.bound


@property_tested("(8), (9), (10)", ModelClass.select, ModelClass.ties)
@given(cases())
def test_map_is_mdl(case):
    """The models that maximise w ν(x) are those with the shortest two-part code Kw(ν) + Kν(x)."""
    models, x = case.models, case.x
    pairs = zip(models.models, models.weights, strict=True)
    lengths = [code_length(w) + nu.code_length(x) for nu, w in pairs]
    assert models.ties(x) == tuple(i for i, length in enumerate(lengths) if length == min(lengths))
    assert code_length(models.two_part(x)) == min(lengths)
    assert models.select(x) in [models.models[i] for i in models.ties(x)]


@property_tested("(10)", ModelClass.selected_index)
@given(cases())
@example(Case(*example_17(tie="weight"), x=(1,)))
@example(Case(*example_17(tie="alternate"), x=(1,)))
@example(Case(*STAIRS[:2]))
@example(Case(ModelClass([Bernoulli(1), FAIR], ["1/3", "2/3"]), FAIR, x=(1,)))  # The later wins.
def test_tie_rules(case):
    """By default a tie goes to the larger weight, and then to the model listed first."""
    models, x = case.models, case.x
    assert models.selected_index(x) == d.selected(case.plain, x)
    heaviest = min(models.ties(x), key=lambda i: (-models.weights[i], i))
    assert ModelClass(models.models, models.weights).selected_index(x) == heaviest


@property_tested("(11)", ModelClass.two_part)
@given(cases(), histories(2, 3))
@example(ALONE, ())
def test_mixture_dominates_two_part(case, y):
    """ξ(x) ≥ ρ(x) ≥ ρʸ(x) for every y, and ρ(x) ≥ w μ(x)."""
    models, x = case.models, case.x
    assert models.mixture(x) >= models.two_part(x) == d.two_part(case.plain, x)
    assert models.two_part(x) >= d.scores(case.plain, x)[models.selected_index(y)]
    assert models.two_part(x) >= case.w * case.truth.probability(x)


@property_tested("(11)", ModelClass.two_part)
@given(cases(leaky=False))
@example(ALONE)
def test_two_part_is_an_anti_semimeasure(case):
    """If all models are measures, then Σ ρ(xa) ≥ ρ(x)."""
    assert d.leak(case.models.two_part, case.alphabet, case.x) <= 0


@property_tested("Definition 2", ModelClass.predict)
@given(cases())
def test_dynamic(case):
    """Dynamic MDL predicts ρ(xa)/ρ(x)."""
    assert predicted(case, "dynamic") == d.conditional(case.models.two_part, case.alphabet, case.x)


@property_tested("Definition 3", ModelClass.predict)
@given(cases())
@example(STAIRS)
def test_static(case):
    """Static MDL predicts νˣ(xa)/νˣ(x)."""
    assert predicted(case, "static") == d.conditional(
        case.models.select(case.x).probability, case.alphabet, case.x
    )


@property_tested("(12)", ModelClass.predict)
@given(cases())
@example(STAIRS)
def test_static_is_below_dynamic(case):
    """0 ≤ static ≤ dynamic ≤ 1, symbol by symbol."""
    pairs = zip(predicted(case, "static"), predicted(case, "dynamic"), strict=True)
    assert all(0 <= static <= dynamic <= 1 for static, dynamic in pairs)


@property_tested("(13)", ModelClass.predict, normalizer)
@given(cases())
@example(STAIRS)
@example(SILENT)
def test_normalization(case):
    """Normalising divides a row by its sum, so the joint becomes ρ(xa)/(ρ(ε) N(x))."""
    for rule in "dynamic", "static":
        plain = predicted(case, rule)
        assert predicted(case, f"{rule}-normalized") == d.normalized(plain)
    models, y = case.models, (*case.x, 1)
    joint = prod(models.predict(y[:t], "dynamic-normalized")[a] for t, a in enumerate(y))
    whole = models.two_part(()) * normalizer(models.predictor("dynamic"), case.x)
    assert joint == d.quotient(models.two_part(y), whole)


@refuted("(13)", ModelClass.predict)
def test_static_normalizer_can_vanish():
    """An MDL normaliser need not be almost surely positive: static MDL's can be 0 for sure."""
    for x in "0", "1":
        assert SILENT.models.predict(x, "static") == {0: 0, 1: 0}


@property_tested("(13)", normalizer)
@given(cases())
@example(SILENT)
def test_dynamic_normalizer_is_positive(case):
    """Dynamic MDL's normaliser is positive wherever μ(x) is."""
    value = normalizer(case.models.predictor("dynamic"), case.x)
    assert value == d.normalizer(case.plain, "dynamic", case.x)
    assert value > 0 or case.truth.probability(case.x) == 0


@property_tested("Section 3", ModelClass.ties)
@given(st.lists(rows(3), min_size=3, max_size=3), histories(3, 12, 1))
def test_iid_selection(thetas, x):
    """Among i.i.d. models, MDL minimises Kw(θ) ln 2 + n KL(α‖θ), for the frequencies α."""
    weights = [Fraction(1, 2), Fraction(1, 4), Fraction(1, 4)]
    alpha = [Fraction(count, len(x)) for count in counts_of(x, 3)]
    pairs = zip(weights, thetas, strict=True)
    costs = [len(x) * d.distance("kl", alpha, theta, exact) - log(w) for w, theta in pairs]
    ties = ModelClass(map(IID, thetas), weights).ties(x)
    assert ties == tuple(i for i, cost in enumerate(costs) if cost == min(costs))
