"""The paper's definitions, string by string in Fraction, and random classes to try them on."""

from fractions import Fraction
from itertools import product

import mpmath
from hypothesis import strategies as st

from exactmdl.models import IID, Dirichlet, FunctionModel, Markov, Product
from exactmdl.prediction import RULES, TIE_RULES, ModelClass

rules = st.sampled_from(list(RULES))


def nu(model, x):
    mass, state = Fraction(model.mass), model.start
    for a in x:
        if not mass:
            break
        mass, state = mass * Fraction(model.row(state)[a]), model.step(state, a)
    return mass


def over(a, b):
    return a / b if b else Fraction(0)


def scores(models, x):
    return [w * nu(model, x) for model, w in zip(models.models, models.weights, strict=True)]


def selected(models, x):
    values = scores(models, x)
    ties = [i for i, value in enumerate(values) if value == max(values)]
    if models.tie == "weight":
        return min(ties, key=lambda i: (-models.weights[i], i))
    return ties[-1] if models.tie == "alternate" and len(x) % 2 else ties[0]


def predict(models, rule, x):
    def joint(y):
        if rule == "bayes":
            return sum(scores(models, y))
        if rule.startswith("dynamic"):
            return max(scores(models, y))
        return nu(models.models[selected(models, y if rule == "hybrid" else x)], y)

    after = [joint((*x, a)) for a in models.alphabet]
    return [over(v, sum(after) if rule.endswith("normalized") else joint(x)) for v in after]


def conditional(model, x):
    return [over(nu(model, (*x, a)), nu(model, x)) for a in model.alphabet]


def histories(truth, length):
    """Each history of positive probability, with that probability."""
    return [(x, m) for x in product(truth.alphabet, repeat=length) if (m := nu(truth, x))]


def steps(truth, horizon, cost):
    """The expectation of cost(x) at each step."""
    return [sum(cost(x) * m for x, m in histories(truth, t)) for t in range(horizon)]


def mpf(q):
    return mpmath.mpf(q.numerator) / q.denominator


def distance(loss, p, q):
    """A Fraction where that is possible, else an mpf at the current precision."""
    pairs = list(zip(p, q, strict=True))
    if loss == "square":
        return sum((a - b) ** 2 for a, b in pairs)
    if loss == "absolute":
        return sum(abs(a - b) for a, b in pairs)
    if loss == "hellinger":
        return sum((mpmath.sqrt(mpf(a)) - mpmath.sqrt(mpf(b))) ** 2 for a, b in pairs)
    return sum(mpf(a) * mpmath.log(mpf(a / b)) if b else mpmath.inf for a, b in pairs if a)


@st.composite
def rows(draw, size, measure):
    parts = draw(st.lists(st.integers(0, 3), min_size=size, max_size=size).filter(any))
    leak = 0 if measure else draw(st.sampled_from([0, 0, 1, 3]))
    return [Fraction(part, sum(parts) + leak) for part in parts]


@st.composite
def models(draw, size, measure=False, finite=False):
    mass = 1 if measure else draw(st.sampled_from([1, 1, 1, Fraction(1, 2), 0]))
    table = draw(st.lists(rows(size, measure), min_size=size + 1, max_size=size + 1))
    choices = [
        IID(table[0], mass=mass),
        Markov(table[1:], table[0], mass=mass),
        Product(table, period=2, mass=mass),
        Dirichlet([p + 1 for p in table[0]], size),
        FunctionModel(lambda x: table[sum(x) % len(table)], size, mass=mass),
    ]
    return draw(st.sampled_from(choices[:3] if finite else choices))


@st.composite
def classes(draw):
    """A class, and a member that is a measure."""
    size, finite = draw(st.sampled_from([2, 2, 3])), draw(st.booleans())
    truth = draw(models(size, measure=True, finite=finite))
    members = draw(
        st.permutations([truth, *draw(st.lists(models(size, finite=finite), max_size=3))])
    )
    parts = [draw(st.integers(1, 3)) for _ in members]
    whole = sum(parts) + draw(st.integers(0, 1))
    weights = [Fraction(part, whole) for part in parts]
    return ModelClass(members, weights, tie=draw(st.sampled_from(TIE_RULES))), truth


def horizon_for(truth):
    return 5 if len(truth.alphabet) == 2 else 3
