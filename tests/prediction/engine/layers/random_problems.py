"""Small random problems, and the comparison of a walk in arrays with the exact pass."""

import random
from fractions import Fraction as F

from flint import arb

from exactmdl.exact import INFINITY, Real, ball_of
from exactmdl.exact.precision import at_precision
from exactmdl.models import IID, Dirichlet, Markov
from exactmdl.prediction import ModelClass
from exactmdl.prediction.engine.layers import walk as layers
from exactmdl.prediction.engine.layers.automaton import automaton_of
from exactmdl.prediction.engine.layers.switches import SwitchWalk
from exactmdl.prediction.engine.passes import ExactWalk
from tests.truth import holds

TIES = ["weight", "index", "alternate", lambda ties, length: ties[length % len(ties)]]


def random_row(rng, size, leaks):
    """Small counts, so that zeros and ties are common."""
    counts = [rng.choice([0, 1, 1, 2, 2, 3, 4]) for _ in range(size)]
    counts[rng.randrange(size)] += not any(counts)
    whole = sum(counts) + (leaks and rng.random() < 0.2)
    return [F(count, whole) for count in counts]


def random_model(rng, size, *, leaks, orders):
    order = rng.choice(orders)
    if order is None:
        return Dirichlet([rng.choice(["1/2", 1, 3]) for _ in range(size)], size)
    mass = rng.choice([1, 1, 1, "1/2", 0]) if leaks else 1
    rows = [random_row(rng, size, leaks) for _ in range(size**order)]
    return Markov(rows, mass=mass) if order else IID(rows[0], mass=mass)


def random_problem(seed, orders=(None, 0, 0, 1, 1, 2)):
    rng = random.Random(seed)
    size = rng.choice([2, 2, 3])
    models = [random_model(rng, size, leaks=True, orders=orders) for _ in range(rng.randint(1, 4))]
    truth = random_model(rng, size, leaks=False, orders=orders)
    models += rng.choice([[], [truth], [truth, models[0]]])
    weights = [F(rng.choice([1, 1, 2, 3]), 20) for _ in models]
    return truth, ModelClass(models, weights, tie=rng.choice(TIES)), 7 if size == 2 else 4, rng


def assert_encloses(problem, origin, end, precision, depth=None):
    kind = layers.ArrayWalk if problem.switches_from is None else SwitchWalk

    def steps():
        walk = kind(problem, automaton_of(problem), origin, end, precision, depth)
        return [walk.between(t, t + 1) for t in range(origin, end)]

    exact = ExactWalk(problem, origin, end)
    for t, ball in enumerate(at_precision(precision, steps), start=origin):
        step = exact.between(t, t + 1)
        if step is INFINITY or ball is INFINITY:
            assert step is ball
            continue
        if isinstance(step, Real):
            step = 0 if step == 0 else at_precision(1000, ball_of, step)
        assert holds(ball, step) or Real(exact.between(t, t + 1)) == ball.mid().fmpq()
        assert depth or ball.rad() < arb(2) ** (50 - precision)
