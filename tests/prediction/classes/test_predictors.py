import pickle
import random
from fractions import Fraction

import mpmath
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.exact import code_length
from exactmdl.models import KT, Bernoulli, FunctionModel, Laplace
from exactmdl.prediction import ModelClass, expected_loss
from exactmdl.verify import strategies


@given(problem=strategies.problems(), data=st.data())
def test_the_bayes_model_is_the_mixture(problem, data):
    models, _ = problem
    x = tuple(data.draw(st.lists(st.sampled_from(models.alphabet), max_size=6)))
    xi, plain = models.bayes_model(), definitions.Class.of(models)
    expected = definitions.mixture(plain, x)
    assert xi.probability(x) == definitions.semimeasure(xi)(x) == expected
    assert xi.code_length(x) == code_length(expected)
    assert xi.code_length(x).probability == expected
    row = definitions.predict(plain, "bayes", x)
    assert list(xi.predict(x).values()) == row
    assert list(ModelClass([xi]).predict(x, "static").values()) == row


def test_its_length_needs_no_fraction():
    tiny = [Bernoulli(Fraction(k, 2**100_000)) for k in (1, 2)]
    length = ModelClass(tiny).bayes_model().code_length("1" * 10_000)
    assert float(length.bits) == 10**9 - 10**4 + 1


def test_a_long_length_matches_mpmath():
    x = random.Random(1).choices((0, 1), (2, 1), k=10**5)
    ones, zeros = x.count(1), x.count(0)
    length = ModelClass([Bernoulli("1/3"), Laplace(2)]).bayes_model().code_length(x)
    with mpmath.workdps(80):
        xi = (
            mpmath.mpf(2) ** zeros / mpmath.mpf(3) ** len(x) + mpmath.beta(zeros + 1, ones + 1)
        ) / 2
        expected = mpmath.nstr(-mpmath.log(xi, 2), 45, strip_zeros=False)
    assert f"{length.bits:.40f}" == expected


def test_its_length_is_fixed_when_it_is_asked_for():
    row = ["1/4", "3/4"]
    xi = ModelClass([FunctionModel(lambda x: row, 2), Bernoulli("1/2")]).bayes_model()
    length = xi.code_length("11")
    row.reverse()
    assert length.probability == Fraction(13, 32)
    assert xi.probability("11") == Fraction(5, 32)


def test_it_can_be_the_truth_and_pickles():
    models = ModelClass([Bernoulli("1/3"), KT(2)])
    xi = pickle.loads(pickle.dumps(models.bayes_model()))
    assert expected_loss(xi, models.predictor("bayes"), 5).as_fraction() == 0


def test_the_mixtures_of_equal_classes_are_equal():
    coins = [Bernoulli("1/3"), Bernoulli("3/4")]
    mixtures = [ModelClass(coins, weights).bayes_model() for weights in (None, None, ["1/4"] * 2)]
    assert len(set(mixtures)) == 2
