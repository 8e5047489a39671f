"""A two-part code for a graph of v vertices: first its number of edges e, and then the edges."""

from fractions import Fraction
from math import lgamma, log

from exactmdl import code_length
from exactmdl.codes import log_binomial


def exact(v, e):
    pairs = v * (v - 1) // 2
    return code_length(Fraction(1, pairs + 1)) + log_binomial(pairs, e)


def length(v, e):
    pairs = v * (v - 1) // 2
    return (lgamma(pairs + 2) - lgamma(e + 1) - lgamma(pairs - e + 1)) / log(2)


def fits(v, e):
    return e <= v * (v - 1) // 2
