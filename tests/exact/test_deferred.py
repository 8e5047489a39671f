import copy
import pickle
from fractions import Fraction

import flint
import pytest
from flint import arb

from exactmdl import InvalidInput, Undecided
from exactmdl.exact import ball_of, deferred, log, to_fmpq
from exactmdl.exact.precision import FIRST_PRECISION, at_precision, map_series


class Changeable:
    def __init__(self, value):
        self.value = value

    def ball(self, precision):
        return arb(to_fmpq(self.value))

    def exact(self):
        return self.value

    def real(self):
        return deferred(self.ball, self.exact, first=at_precision(FIRST_PRECISION, self.ball, 0))


@pytest.mark.parametrize("question", [lambda x: x.as_fraction(), lambda x: x.to_decimal(100)])
@pytest.mark.parametrize("carry", [lambda x: x, copy.deepcopy, pickle.dumps])
def test_a_value_is_held_to_its_first_ball(question, carry):
    source = Changeable(Fraction(1, 3))
    x = source.real()
    source.value += Fraction(1, 2**120)
    assert float(x) == 1 / 3
    x = pickle.loads(y) if isinstance(y := carry(x), bytes) else y
    with pytest.raises(InvalidInput, match="must not change"):
        question(x)


def test_a_value_is_held_to_its_finest_ball():
    source = Changeable(Fraction(1, 3))
    x = source.real()
    assert str(x.to_decimal(200)) == "0." + "3" * 200
    source.value += Fraction(1, 10**199)
    with pytest.raises(InvalidInput, match="must not change"):
        x.as_fraction()


def test_a_value_is_held_to_its_exact_form():
    source = Changeable(Fraction(1, 3))
    x, y = source.real(), deferred(lambda _: ball_of(log(source.value)), lambda: log("1/3"))
    assert (x.as_fraction(), y == -log(3)) == (Fraction(1, 3), True)
    source.value += Fraction(1, 10**199)
    assert str(x.to_decimal(300)) == "0." + "3" * 300
    with pytest.raises(InvalidInput, match="must not change"):
        y.to_decimal(300)


def test_a_series_that_a_foreign_cap_cuts_is_never_used():
    def interrupted(times):
        caps = [10] * times

        def inverse(series):
            if caps:
                flint.ctx.cap = caps.pop()
            return 1 / series + 1

        return inverse

    assert map_series(interrupted(2), [1, -1], 30) == [2] + [1] * 29
    with pytest.raises(Undecided, match="cap"):
        map_series(interrupted(1000), [1, -1], 30)
    assert flint.ctx.cap == 10
