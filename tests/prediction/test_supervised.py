from fractions import Fraction
from math import prod

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions, exact
from exactmdl.exact import InvalidInput
from exactmdl.prediction import LOSSES, RULES
from exactmdl.prediction.densities import StepDensity
from exactmdl.prediction.supervised import ClassifierClass, DensityClass

WEIGHTS = [Fraction(1, 4), Fraction(1, 2), Fraction(1, 4)]
LABELS = ("cat", "dog", "eel")


def classifier(shift):
    def model(u):
        shares = [(u * shift + a * a) % 4 + (a == shift) for a in range(3)]
        return {label: Fraction(n, sum(shares)) for label, n in zip(LABELS, shares, strict=True)}

    return model


def regressor(slope):
    def model(u):
        middle = Fraction(slope * u, 6)
        edges = [middle - Fraction(1, 2), middle, middle + Fraction(1, 1 + slope % 3)]
        return StepDensity(edges, [Fraction(2, 3), Fraction(2, 3) / (edges[2] - middle)])

    return model


CLASSIFIERS = ClassifierClass(map(classifier, range(3)), WEIGHTS, LABELS)
REGRESSORS = DensityClass(map(regressor, range(3)), WEIGHTS)
# The middle of each cell of a grid that is finer than every regressor's, for inputs up to 2.
SIXTHS = [Fraction(2 * i + 1, 12) for i in range(-4, 10)]


def likelihood(law, y):
    return law(y) if callable(law) else law[y]


def width(outcomes):
    return Fraction(1, 6 if outcomes is SIXTHS else 1)


def on_inputs(model, inputs, outcomes):
    """The model as a measure on strings of outcomes, each of which stands for a cell."""
    laws = list(map(model, inputs))
    return lambda ys: prod(likelihood(laws[t], y) * width(outcomes) for t, y in enumerate(ys))


def plain_class(models, inputs, outcomes):
    measures = [on_inputs(model, inputs, outcomes) for model in models.models]
    return definitions.Class(measures, WEIGHTS, outcomes)


def literal(models, data, new, outcomes, rule):
    plain = plain_class(models, [*(u for u, _ in data), new], outcomes)
    row = definitions.predict(plain, rule, tuple(y for _, y in data))
    return [q / width(outcomes) for q in row]


def literal_loss(models, truth, inputs, outcomes, rule, loss):
    plain, mu = plain_class(models, inputs, outcomes), on_inputs(truth, inputs, outcomes)
    return definitions.expected_loss(plain, mu, rule, len(inputs), loss, maths=exact)


@pytest.mark.parametrize("rule", RULES)
@given(
    st.lists(st.tuples(st.integers(0, 9), st.sampled_from(LABELS)), max_size=6), st.integers(0, 9)
)
def test_classification_follows_the_definitions(rule, data, new):
    row = CLASSIFIERS.predict([u for u, _ in data], [y for _, y in data], new, rule)
    assert row == dict(zip(LABELS, literal(CLASSIFIERS, data, new, LABELS, rule), strict=True))


@pytest.mark.parametrize("rule", RULES)
@given(
    st.lists(st.tuples(st.integers(0, 2), st.fractions("-1/2", 1, max_denominator=6)), max_size=3),
    st.integers(0, 2),
)
def test_regression_follows_the_definitions(rule, data, new):
    density = REGRESSORS.predict([u for u, _ in data], [y for _, y in data], new, rule)
    assert list(map(density, SIXTHS)) == literal(REGRESSORS, data, new, SIXTHS, rule)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("loss", LOSSES)
def test_expected_losses_of_classifiers_match_enumeration(rule, loss):
    for truth in (classifier(2), classifier(5)):
        expected = literal_loss(CLASSIFIERS, truth, [1, 2, 3], LABELS, rule, loss)
        assert CLASSIFIERS.expected_loss(truth, [1, 2, 3], rule=rule, loss=loss) == expected


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("loss", ["absolute", "hellinger", "kl"])
def test_expected_losses_of_densities_match_integration_on_a_finer_grid(rule, loss):
    for truth in (regressor(2), regressor(3)):
        expected = literal_loss(REGRESSORS, truth, [1, 0], SIXTHS, rule, loss)
        assert REGRESSORS.expected_loss(truth, [1, 0], rule=rule, loss=loss) == expected


@pytest.mark.parametrize(("rule", "c"), [("dynamic-normalized", 2), ("dynamic", 8), ("static", 21)])
def test_corollaries_28_and_29(rule, c):
    inputs = [1, 2, 0, 1, 2, 2]
    for models, loss in ((CLASSIFIERS, "square"), (REGRESSORS, "hellinger")):
        bounds = models.loss_bounds(models.models[2], inputs, rule=rule, loss=loss)
        assert bounds[0].bound == 4 * c
        assert all(0 < bound.left <= bound.bound for bound in bounds)


def test_selection_ties_and_the_posterior_on_a_long_sample():
    narrow, wide = (lambda u, w=w: StepDensity.uniform(u, u + w) for w in (Fraction(1, 2), 1))
    models = DensityClass([narrow, wide], [Fraction(1, 2**501), "1/2"])
    inputs, outcomes = np.arange(501).tolist(), np.arange(501) + 0.1
    assert models.ties(inputs[:500], outcomes[:500]) == (0, 1)
    assert models.select(inputs[:500], outcomes[:500]) is wide
    assert models.select(inputs, outcomes) is narrow
    assert models.posterior(inputs, outcomes) == (Fraction(2, 3), Fraction(1, 3))
    assert models.select([*inputs, 0], [*outcomes, "1/2"]) is wide
    assert models.predict([0], [7], 0, "dynamic") == StepDensity([], [])


def test_no_inputs_cost_nothing():
    assert CLASSIFIERS.expected_loss(classifier(0), [], rule="bayes", loss="kl") == 0


def one_classifier(model):
    return ClassifierClass([model], [1], 2).select([7], [0])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: StepDensity([0, 0], [1]), "must increase"),
        (lambda: StepDensity([0, 1], [1, 1]), "between each two"),
        (lambda: StepDensity([0, 1], [-1]), "negative"),
        (lambda: StepDensity([0, 0.1], [10]), "float"),
        (lambda: StepDensity.uniform(1, 1), "less than"),
        (lambda: one_classifier(lambda u: ["1/3", "1/3"]), "input 7.*must be 1"),
        (lambda: one_classifier(lambda u: [0.3, 0.7]), r"input 7.*models\[0\].*float"),
        (lambda: one_classifier(["1/2", "1/2"]), "must be a function"),
        (lambda: ClassifierClass([classifier(0)] * 2, [1, 1], LABELS), "at most 1"),
        (lambda: CLASSIFIERS.select([1, 2], ["cat"]), "2 inputs, but 1 outcomes"),
        (lambda: CLASSIFIERS.select([1], ["fox"]), "outcomes has 'fox'"),
        (lambda: CLASSIFIERS.loss_bounds(classifier(5), [1], rule="bayes", loss="kl"), "agrees"),
        (lambda: REGRESSORS.select([1], [float("nan")]), "finite"),
        (lambda: REGRESSORS.expected_loss(regressor(0), [1], rule="bayes", loss="square"), "unit"),
        (lambda: DensityClass([classifier(0)], [1]).select([1], [0]), "must be a StepDensity"),
        (lambda: DensityClass([lambda u: StepDensity([0, 1], [2])], [1]).select([1], [0]), "be 1"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(InvalidInput, match=words):
        call()


def test_pandas_inputs_and_rows_keep_their_labels():
    def rule(column):
        return lambda u: pd.Series({"yes": 0.75, "no": 0.25} if u[column] else {"no": 1})

    classes = ClassifierClass({"a": rule("a"), "b": rule("b")}, alphabet=["no", "yes"])
    frame = pd.DataFrame({"a": [1, 1], "b": [1, 0], "y": ["yes", "no"]})
    assert classes.posterior(frame, frame.y) == (Fraction(1, 5), Fraction(4, 5))
    assert classes.predict(frame, frame.y, frame.iloc[1], "bayes")["yes"] == Fraction(3, 20)
    with pytest.raises(InvalidInput, match="different indexes"):
        classes.select(frame, frame.y.iloc[::-1])
