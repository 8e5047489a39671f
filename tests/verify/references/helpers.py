"""What the tests of references share: symbols, a kind, and the value of a reference."""

import sympy

from exactmdl import Real, verify

N, m, n, k, v, e, x = sympy.symbols("N m n k v e x")
X = {"x": verify.Float(1e-9, 1e9)}


def at(reference, *arguments, **kinds):
    return Real(verify.formula(reference, kinds).reference(*arguments))
