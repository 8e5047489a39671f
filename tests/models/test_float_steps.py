import random
from fractions import Fraction

import pytest

from exactmdl.models import IID, KT, Dirichlet, FunctionModel, Markov
from exactmdl.models.float_steps import ROUNDINGS, float_steps
from exactmdl.models.histories import encode

TINY = Fraction(1, 10**400)
ROWS = [[Fraction(i + 1, 40), Fraction(1, 3), Fraction(1, i + 7)] for i in range(9)]


@pytest.mark.parametrize(
    "model",
    [
        IID([TINY, "1/3", "0.1"]),
        Markov(ROWS, initial=["0.1", "0.2", "0.7"], alphabet="cab"),
        KT(300),
        Dirichlet(["0.1", "1e-99", "1e99"], 3),
        Dirichlet([TINY, "1/3"], 2),
        FunctionModel(lambda t: ROWS[t % 9], 3, start=0, step=lambda t, symbol: t + 1),
    ],
)
@pytest.mark.parametrize(("length", "width"), [(0, 5), (40, 1), (310, 100)])
def test_each_step_is_within_its_roundings(model, length, width):
    x = encode(random.Random(1).choices(model.alphabet, k=length), model.alphabet)
    chunks = float_steps(model, x, width)
    found = [Fraction(m) * Fraction(2) ** int(e) for c in chunks for m, e in zip(*c, strict=True)]
    exact = [row[place] for place, row in zip(x.places, model.rows_along(x), strict=False)]
    for step, p in zip(found, exact, strict=True):
        assert abs(step / p - 1) <= Fraction(ROUNDINGS, 2**53)


def test_no_row_is_asked_for_after_a_zero():
    model = FunctionModel(lambda x: {(): [1, 0], (0,): [1, 0]}[x], 2)
    (steps,) = float_steps(model, encode("0100", model.alphabet), 9)
    assert steps.mantissas.tolist() == [0.5, 0, 0, 0]
