import random
from fractions import Fraction

import pytest

from exactmdl import Bernoulli, ModelClass, TooLarge
from exactmdl.models import ContextTree, Laplace
from exactmdl.prediction import dead_mass


def thousand_coins():
    return ModelClass([Bernoulli(Fraction(i, 1009)) for i in range(1, 1001)], ["1/1000"] * 1000)


@pytest.mark.parametrize(
    ("question", "limit"),
    [
        (lambda: dead_mass(1001), "dead string"),
        (lambda: ModelClass([Laplace(2)], [1]).predict("0" * 3_000_001, "bayes"), "Dirichlet rule"),
        (lambda: thousand_coins().predict("01" * 500_000, "bayes"), "masses of a class"),
        (
            lambda: ContextTree(100, 2).probability(random.Random(0).choices((0, 1), k=50_000)),
            "nodes",
        ),
    ],
)
def test_just_past_a_limit_the_refusal_names_it(question, limit):
    with pytest.raises(TooLarge, match=limit):
        question()
