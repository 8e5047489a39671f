from math import comb

import mpmath
import pytest
from flint import arb

from exactmdl import definitions as d
from exactmdl import exact
from exactmdl.exact import ball_of
from exactmdl.models import Bernoulli
from exactmdl.prediction import LOSSES, ModelClass, expected_loss
from exactmdl.prediction.engine.log_ratios import telescoped
from exactmdl.prediction.engine.reading import read_problem
from tests.prediction.engine.coins import FAIR
from tests.prediction.engine.rivals import EVEN, THIRD
from tests.truth import finely, holds


@pytest.mark.parametrize(
    ("coin", "weight"), [("1e-9", 1), ("0.49", "1e-1000")], ids=["a far coin", "a light coin"]
)
def test_a_telescoped_loss_holds_the_counts_that_are_left_out(coin, weight):
    n, member = 20, Bernoulli(coin)
    problem = read_problem(FAIR, ModelClass([member], [weight]).predictor("bayes"), n, LOSSES["kl"])
    step = d.distance("kl", FAIR.probabilities, member.probabilities, exact)
    assert holds(finely(telescoped, problem, 0, n, arb(2) ** -12), finely(ball_of, n * step))


@pytest.mark.parametrize("rule", ["dynamic", "hybrid"])
def test_a_tiny_loss_of_coins_has_all_its_digits(rule):
    n = 4000
    with mpmath.workdps(60):
        masses = [mpmath.mpf(comb(n, k) << n - k) / 3**n for k in range(n + 1)]
        logs = [k * mpmath.log(2.25) + (n - k) * mpmath.log(0.375) for k in range(n + 1)]
        theirs = -mpmath.fsum(mass * max(x, 0) for mass, x in zip(masses, logs, strict=True))
    loss = expected_loss(THIRD, EVEN.predictor(rule), n, loss="kl")
    assert f"{loss:.30e}" == f"{exact.Real(theirs):.30e}"
