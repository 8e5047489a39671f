"""Laplace's length in the usual way, for: exactmdl verify laplace lgamma_laplace.py:length"""

from math import lgamma


def length(counts):
    n, m = sum(counts), len(counts)
    return lgamma(n + m) - lgamma(m) - sum(lgamma(count + 1) for count in counts)
