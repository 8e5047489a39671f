"""Classes of i.i.d. models, and the comparison of a shortcut with the general engine."""

from fractions import Fraction as F

import pytest
from hypothesis import strategies as st

from exactmdl import exact
from exactmdl.exact.precision import at_precision
from exactmdl.models import IID, Bernoulli
from exactmdl.prediction import LOSSES, TIE_RULES, ModelClass
from exactmdl.prediction.engine import shortcuts
from exactmdl.prediction.engine.passes import BallWalk
from exactmdl.prediction.engine.reading import read_problem
from exactmdl.verify.strategies import rows

losses = st.sampled_from(list(LOSSES))
inner = st.sampled_from([F(k, 12) for k in range(1, 12)] + [F(1, 1000), F(501, 1000), F(2, 7)])
weights = st.sampled_from([F(1, 8), F(1, 8), F(1, 16), F(1, 24), F(1, 10**9)])


@st.composite
def coin_classes(draw):
    """Repeated coins, exact ties and the biases 0 and 1 are all likely."""
    biases = [draw(inner), *draw(st.lists(inner | st.sampled_from([0, 1]), max_size=5))]
    coins = draw(st.permutations([Bernoulli(bias) for bias in biases]))
    return ModelClass(coins, [draw(weights) for _ in coins], tie=draw(st.sampled_from(TIE_RULES)))


@st.composite
def iid_classes(draw):
    size = draw(st.sampled_from([2, 2, 3]))
    members = draw(st.lists(rows(size, leaky=True), min_size=1, max_size=3))
    models = [IID(row, mass=draw(st.sampled_from([1, 1, "1/2", 0]))) for row in members]
    models.append(IID(draw(rows(size))))
    return ModelClass(models, [draw(weights) for _ in models]), IID(draw(rows(size)))


def check_against_the_walk(truth, predictor, horizon, loss, spans):
    problem = read_problem(truth, predictor, horizon, LOSSES[loss])
    walk = at_precision(400, BallWalk, problem, 0, horizon, 400, 400)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shortcuts, "_WORTH_ARRAYS", 0)
        series = shortcuts.series_for(problem, horizon)
    for first, last in spans:
        theirs = at_precision(400, walk.between, first, last)
        for precision in 128, 256:
            ours = at_precision(precision, series.enclose, first, last, precision)
            if theirs is exact.INFINITY or ours is exact.INFINITY:
                assert ours is theirs
            else:
                assert ours.overlaps(theirs)
                assert ours.rad() < 2.0 ** (70 - precision)
