import copy
import math
import pickle
from fractions import Fraction

import flint
import pytest
from flint import arb

from exactmdl import InvalidInput, TooLarge, Undecided
from exactmdl.exact import ball_of, deferred, log, to_fmpq
from exactmdl.exact.precision import FIRST_PRECISION, at_precision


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


def test_a_deferred_sum_is_built_only_for_a_tie():
    built = []
    seventh = deferred(lambda _: flint.arb(1) / 7, lambda: built.append(1) or Fraction(1, 7))
    assert (f"{seventh:.5f}", seventh < 1, built) == ("0.14286", True, [])
    assert (seventh == Fraction(1, 7), seventh.as_fraction(), built) == (True, Fraction(1, 7), [1])


def test_a_deferred_sum_too_large_to_build():
    def refuse():
        raise TooLarge("too long")

    third = deferred(lambda _: flint.arb(1) / 3, refuse)
    with pytest.raises(TooLarge, match="too long"):
        third.as_fraction()
    with pytest.raises(Undecided):
        _ = third == Fraction(1, 3)
    assert (float(third), third.short_fraction()) == (1 / 3, None)


def test_adjacent_partial_sums_add_up():
    def part(first, last):  # of Σ 3^−t
        def ball(precision):
            return (arb(3) ** -first - (0 if last == math.inf else arb(3) ** -last)) * 1.5

        return deferred(ball, key="thirds", span=(first, last))

    assert part(0, 5) + part(5, 9) + part(9, math.inf) == part(0, math.inf)
    with pytest.raises(Undecided):
        _ = part(0, 10**5) == part(0, math.inf)
