from fractions import Fraction
from math import prod

import pytest

from exactmdl import definitions, exact
from exactmdl.codes import log_star_constant, universal_length
from exactmdl.complexity import Complexity, markov_complexity, two_part_counts
from exactmdl.exact import CodeLength, InvalidInput, code_length, log
from tests.complexity.families import HAIR, Listed


def test_ties_go_to_fewer_parameters_whatever_the_listed_order():
    table = {"big": ["1/2", "1/3"], "small": ["1/3", "1/2"], "also small": ["1/6", 1]}
    c = Complexity(Listed(table, {"big": 5, "small": 2, "also small": 2}))
    assert c.ties == ("small", "also small", "big")
    assert c.semi_predictive == code_length("1/12") + universal_length(2)


def test_penalized_ties_are_exact():
    # L*(2) is exactly one bit more than L*(1).
    assert Complexity(Listed({1: ["1/6"], 2: ["1/3"]})).semi_predictive_key == 1
    assert Complexity(Listed({1: ["1/6"], 2: [Fraction(1, 3) + HAIR]})).semi_predictive_key == 2


def test_optional_methods_give_the_rest():
    class Full(Listed):
        def maximum_likelihood(self, key):
            return CodeLength(bits=10 - 4 * key)

        def estimate(self, key):
            return f"theta {key}"

    c = Complexity(Full({0: ["1/2"] * 3, 1: [1] * 3}))
    assert (c.estimate, c.nonpredictive_key) == ("theta 1", 1)
    assert c.nonpredictive == CodeLength(bits=6) + CodeLength(nats=log(3) / 2)


def test_among_restricts_every_choice():
    x = "0110110110110100"
    c = markov_complexity(x, "01", 3).among([2, 0])
    chosen = definitions.predictive_choices({o: definitions.markov_steps(x, 2, o) for o in (0, 2)})
    assert (list(c.lengths), c.best) == ([0, 2], 2)
    assert c.predictive.probability == prod(p for _, p in chosen)


def test_a_complexity_is_immutable_and_short():
    c = markov_complexity("1111111", "01", 1)
    assert repr(c) == "Complexity(best=0, length=CodeLength(3 bits))"
    with pytest.raises(AttributeError):
        c.best = 1
    with pytest.raises(TypeError):
        c.lengths[0] = None


class Floats(Listed):
    def steps(self, key):
        return self.table[key]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Complexity({0: []}), "Family"),
        (lambda: Complexity(Listed({0: [1]}, {0: -1})), r"parameters\[0\]"),
        (lambda: Complexity(Listed({0: [1]}, [0])), "must map"),
        (lambda: Complexity(Listed({0: [1]}), []), "no model"),
        (lambda: Complexity(Listed({0: [1]})).among([[3]]), "names no model"),
        (lambda: Complexity(Listed({0: [1], 1: [1, 1]})).best, "2 code lengths for 1"),
        (lambda: Complexity(Floats({0: [0.5]})).predictive, "not a CodeLength"),
        (lambda: Complexity(Floats({0: [-code_length(0)]})).best, "must be finite"),
        (lambda: Complexity(Listed({0: [1]})).semi_predictive, "at least one parameter"),
        (lambda: Complexity(Listed({0: [1]})).nonpredictive, "maximum_likelihood"),
        (lambda: Complexity(Listed({0: [1]})).estimate, "estimate"),
    ],
)
def test_a_faulty_family_is_named(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()


def test_the_penalized_complexities_follow_the_definitions():
    x = tuple(map(int, "0110110110110100"))
    c = markov_complexity(x, 2, 3)
    bits = {k: c.lengths[key].bits for key, k in c.parameters.items()}
    assert c.semi_predictive.bits == definitions.semi_predictive(bits, log_star_constant(), exact)
    best = {k: definitions.markov_likelihood(x, 2, key) for key, k in c.parameters.items()}
    assert c.nonpredictive.bits == definitions.nonpredictive(best, len(x), exact)
    assert two_part_counts([7, 9]).bits == definitions.nonpredictive({1: best[1]}, len(x), exact)
    assert two_part_counts({"a": 2, "c": 2}, alphabet="abc") == CodeLength(bits=6)
    assert two_part_counts([0, 0]) == 0
