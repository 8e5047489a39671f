from fractions import Fraction

import pytest

from exactmdl.codes import laplace, maximum_likelihood
from exactmdl.complexity import Complexity, Family, recorded_family
from exactmdl.exact import InvalidInput, code_length


class Coin(Family):
    def __init__(self, x):
        super().__init__({"fair": 0, "biased": 1}, len(x))
        self.x = x

    def steps(self, key):
        for t, bit in enumerate(self.x):
            learned = Fraction(self.x[:t].count(bit) + 1, t + 2)
            yield code_length("1/2" if key == "fair" else learned)

    def counts(self):
        return [self.x.count(0), self.x.count(1)]

    def maximum_likelihood(self, key):
        return maximum_likelihood(self.counts())

    def estimate(self, key):
        return self.x


class ClosedCoin(Coin):
    def length(self, key):
        return code_length("1/2") * len(self.x) if key == "fair" else laplace(self.counts())


def everything(c):
    later = c.among(["biased"])
    return c.lengths, list(c.trace()), c.nonpredictive, c.estimate, c.observations, later.predictive


@pytest.mark.parametrize("kind", [Coin, ClosedCoin])
@pytest.mark.parametrize("change", [list.reverse, list.clear, lambda x: x.__setitem__(0, 0)])
def test_a_later_change_to_a_family_reaches_no_value(kind, change):
    family = kind([1, 1, 1, 1, 1, 0])
    c = Complexity(family)
    change(family.x)
    family.observations = 99
    family.parameters.clear()
    c.estimate_at("biased").clear()
    assert everything(c) == everything(Complexity(kind([1, 1, 1, 1, 1, 0])))


def test_steps_that_a_closed_form_postponed_are_held_to_it(monkeypatch):
    monkeypatch.setattr(recorded_family, "_MANY_STEPS", 0)
    assert everything(Complexity(ClosedCoin([1, 1, 0]))) == everything(Complexity(Coin([1, 1, 0])))
    family = ClosedCoin([1, 1, 0])
    c = Complexity(family)
    family.x[2] = 1
    assert c.lengths["biased"] == laplace([1, 2])
    with pytest.raises(InvalidInput, match="must not change"):
        _ = c.predictive


def test_an_error_waits_for_the_question_that_needs_the_answer():
    class Faulty(Coin):
        def estimate(self, key):
            raise ZeroDivisionError

        def maximum_likelihood(self, key):
            return 1.5

    c = Complexity(Faulty([1] * 7))
    assert c.predictive.probability == Fraction(3, 32)
    with pytest.raises(ZeroDivisionError):
        _ = c.estimate
    with pytest.raises(InvalidInput, match="not a CodeLength"):
        _ = c.nonpredictive
