"""Small functions to judge, which the tests of subjects, runs and files share."""

import math

import exactmdl
from exactmdl import recipes
from exactmdl.verify import Integer
from tests.corpus import textbook
from tests.verify import formulas

PAIR = {"n": Integer(0, 10**9), "k": Integer(0, 10**9)}
usual, careful = textbook.laplace, recipes.laplace


def right(counts):
    return float(exactmdl.laplace(counts).bits)


def gamma(n):
    return 2 * n.bit_length() - 1


def at_most(n, k):
    return k <= n


def by_gammas(n, k):
    return formulas.log_choose(n, k) / math.log(2)
