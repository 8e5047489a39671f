from fractions import Fraction
from itertools import product

from exactmdl.models import KT, Bernoulli, Deterministic, Dirichlet, Laplace, Markov


def test_a_second_order_chain_reads_contexts_oldest_symbol_first():
    ones = {"00": "1/2", "01": "1/3", "10": "1/5", "11": "1/7"}
    rows = {context: [1 - Fraction(p), p] for context, p in ones.items()}
    listed = Markov(rows.values(), ["1/4", "3/4"])
    assert listed == Markov(rows, ["1/4", "3/4"]) != Markov(rows)
    assert listed.probability("01101") == Fraction(1 * 3 * 1 * 6 * 1, 4 * 4 * 3 * 7 * 5)
    assert sum(map(listed.probability, product((0, 1), repeat=5))) == 1
    opening = Markov({**rows, "": [0, 1], "1": ["1/9", "8/9"]})
    assert opening.probability("101") == Fraction(1, 9 * 5)


def test_symbols_may_be_words():
    weather = Markov({"rain": {"rain": "0.6", "sun": "0.4"}, "sun": {"sun": 1}})
    assert weather.alphabet == ("rain", "sun")
    assert weather.probability(["rain", "sun", "sun"]) == Fraction(1, 5)


def test_equal_semimeasures_compare_equal():
    same = [Bernoulli(1), Deterministic("11", prefix="1"), Markov([[1, 0], [0, 1]], [0, 1])]
    assert len(set(same)) == 1
    assert Deterministic("1") != Deterministic("1110")
    assert Laplace(2) == Dirichlet(1, 2) != KT(2)


def test_a_chain_shows_an_unusual_opening():
    rows = [[1, 0], [0, 1]]
    assert repr(Markov(rows, [0.5, 0.5])) == "Markov([[1, 0], [0, 1]])"
    assert repr(Markov(rows, [0, 1])) == "Markov([[1, 0], [0, 1]], initial=[0, 1])"


def test_a_chain_prints_its_rows_in_the_order_of_its_contexts():
    assert repr(Markov({1: [1, 0], 0: ["1/4", "3/4"]})) == "Markov([[1/4, 3/4], [1, 0]])"
