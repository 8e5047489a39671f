from itertools import product

import sympy
from flint import fmpz_mat

from exactmdl.exact.matrices import pivots


def test_the_pivots_are_those_that_sympy_finds():
    for entries in product((0, 1), repeat=6):
        reduced, _, rank = fmpz_mat(2, 3, list(entries)).rref()
        _, expected = sympy.Matrix(2, 3, entries).rref()
        assert pivots(reduced, rank) == list(expected)
