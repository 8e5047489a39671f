from fractions import Fraction
from itertools import product

import pytest

from exactmdl.exact import TooLarge
from exactmdl.prediction import (
    EXAMPLES,
    ModelClass,
    dead_mass,
    example_8,
    example_15,
    example_17,
    example_18,
    example_18_rational,
    example_19,
    expected_loss,
    selections,
)
from tests.prediction.cases import CASES, build_class


@pytest.mark.parametrize(
    ("name", "example", "depth"),
    [
        ("example-8-N4", example_8(4), 6),
        ("example-15-N3", example_15(3), 3),
        ("example-17-alternate", example_17(), 4),
        ("example-17-weight", example_17(tie="weight"), 4),
        ("example-18-six-steps", example_18(), 6),
        ("example-18-rational", example_18_rational(), 6),
        ("example-19-depth4", example_19(), 4),
        ("static-kl-infinite", EXAMPLES["static-kl"](), 3),
    ],
)
def test_an_example_is_the_class_that_the_cases_spell_out(name, example, depth):
    [case] = [case for case in CASES if case["name"] == name]
    ours, theirs = example.models, build_class(case)
    assert (ours.weights, ours.tie) == (theirs.weights, theirs.tie)
    assert example.truth is ours.models[case["true"]]
    for x in product((0, 1), repeat=depth):
        assert [m.probability(x) for m in ours.models] == [m.probability(x) for m in theirs.models]


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_takes_a_tie_rule(name):
    assert EXAMPLES[name](tie="index").models.tie == "index"


@pytest.mark.parametrize("n", [2, 3, 8])
def test_example_8_has_its_totals(n):
    def loss(rule, **tie):
        models, truth = example_8(n, **tie)
        return expected_loss(truth, models.predictor(rule), 20).as_fraction()

    assert loss("dynamic-normalized") == Fraction(n - 1, 2)
    assert loss("dynamic") == n - 1
    assert loss("bayes") == sum(Fraction(2, j * j) for j in range(2, n + 1))
    assert loss("static") == 2 * (n - 1)
    assert loss("static", tie=lambda ties, length: ties[-1]) == 0


def test_example_15_over_a_thousand_steps():
    models, truth = example_15(4)
    assert f"{expected_loss(truth, models.predictor('static'), 1000) / 2:.4f}" == "0.7393"


def test_example_18_settles_and_its_variant_does_not():
    printed = example_18().models
    mu, nu = printed.models
    ratios = [nu.probability("1" * t) / mu.probability("1" * t) for t in range(5)]
    assert ratios == list(map(Fraction, ["1", "2/3", "7/9", "98/135", "1519/2025"]))
    assert set(selections(printed, "1" * 80)[5:]) == {0}
    assert set(selections(ModelClass([mu, nu], [0.5, 0.5]), "1" * 80)) == {0}
    assert selections(example_18_rational().models, "1" * 59) == (1, 0) * 30


def test_each_example_lacks_one_condition_for_stabilisation():
    for model in *example_18().models.models, *example_18_rational().models.models:
        assert model.is_factorizable() and not model.is_uniformly_stochastic()
    assert not example_19().models.models[1].is_factorizable()
    assert all(model.is_uniformly_stochastic() for model in example_17().models.models)


def test_the_dead_mass_of_example_19():
    known = {0: "0", 2: "0", 3: "1/8", 5: "5/32", 11: "375/2048", 30: "50049115/268435456"}
    assert {n: dead_mass(n) for n in known} == {n: Fraction(q) for n, q in known.items()}
    assert round(dead_mass(100), 11) == Fraction("0.18645370013")


def test_a_huge_example_is_refused():
    with pytest.raises(TooLarge):
        example_8(10**9)
