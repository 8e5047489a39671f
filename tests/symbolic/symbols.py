"""The symbols that these tests share."""

import sympy

n, n0, n1, a = sympy.symbols("n n0 n1 a")
theta, phi, w, v = sympy.symbols("theta phi w v")
