"""No leader is ruled out, even if every logarithm is rounded as badly as it may be."""

import random
from fractions import Fraction

import pytest

from exactmdl.models import IID
from exactmdl.models.powers import powers_of
from exactmdl.prediction import ModelClass
from exactmdl.prediction.classes import pruning
from exactmdl.prediction.classes.pruning import CostTable
from tests.truth import worst_log


@pytest.fixture(autouse=True)
def worst_logarithms(monkeypatch):
    monkeypatch.setattr(pruning, "fixed_log", worst_log)


def nearly(p, rng, count=30):
    """Fractions that are far closer to p than a unit of any cost, and round each its own way."""
    denominators = (rng.randrange(10**40, 10**41) for _ in range(count))
    return [Fraction(round(p * d), d) for d in denominators]


def best(masses):
    return masses.index(max(masses))


@pytest.mark.parametrize("exponent", [1, 50])
def test_the_greatest_mass_contends(exponent):
    rng = random.Random(0)
    for _ in range(10):
        steps = nearly(Fraction(1, 5), rng)
        masses = dict(enumerate(powers_of([(p, exponent)]) for p in steps))
        assert best(steps) in pruning.candidates(masses, {})


def test_a_model_that_is_behind_contends_if_one_more_step_can_make_it_lead():
    rng = random.Random(0)
    for k in range(2, 300):
        # The second mass is 1/k, but its next step is k times as likely.
        (p,), (q,) = nearly(Fraction(1, 1000), rng, 1), nearly(Fraction(k, 1000), rng, 1)
        kept = pruning.candidates({0: {}, 1: {k: -1}}, {0: [p], 1: [q]})
        assert best([p, q / k]) in kept


@pytest.mark.parametrize("count", [0, 50])
def test_the_best_of_a_table_contends(count):
    rng = random.Random(0)
    for _ in range(10):
        weights, steps = nearly(Fraction(1, 31), rng), nearly(Fraction(1, 5), rng)
        table = CostTable([IID([p, 1 - p]) for p in steps], weights)
        masses = [w * p**count for w, p in zip(weights, steps, strict=True)]
        assert best(masses) in table.candidates([count, 0])


@pytest.mark.parametrize("length", [1, 20])
def test_the_best_is_selected_along_a_history(length):
    rng = random.Random(0)
    for _ in range(20):
        weights, steps = nearly(Fraction(1, 31), rng), nearly(Fraction(1, 5), rng)
        models = ModelClass([IID([p, 1 - p]) for p in steps], weights)
        masses = [w * p**length for w, p in zip(weights, steps, strict=True)]
        assert models.selections([0] * length)[-1] == best(masses)
