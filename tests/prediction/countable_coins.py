"""Countable classes of coins, with a fast and with a slow tail, and two truths."""

from fractions import Fraction as F
from itertools import product

from exactmdl.models import Bernoulli, Markov
from exactmdl.prediction import CountableClass


def halving_tail(k):
    return F(1, 2**k)


def coin(i):
    return Bernoulli(F(i + 1, i + 2)), F(1, 2 ** (i + 1))


def slow_coin(i):
    return Bernoulli(F(i + 1, i + 2)), F(1, (i + 1) * (i + 2))


COINS = CountableClass(coin, halving_tail)
SLOW = CountableClass(slow_coin, lambda k: F(1, k + 1))
TRUTH = Bernoulli("2/3")
STICKY = Markov([["9/10", "1/10"], ["1/5", "4/5"]])


def strings(horizon):
    return (x for n in range(horizon) for x in product((0, 1), repeat=n))
