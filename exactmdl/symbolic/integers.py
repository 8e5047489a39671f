"""The codes of a positive integer that may be a symbol."""

import sympy

from exactmdl import codes
from exactmdl.codes import elias
from exactmdl.codes.constant import TOWERS
from exactmdl.codes.integers import iterated_logs
from exactmdl.symbolic import arguments
from exactmdl.symbolic.arguments import Expression, SymbolicNumber, positive
from exactmdl.symbolic.functions import ceiling_log2, floor_log2
from exactmdl.symbolic.lengths import Power, SymbolicLength


def _in_bits(bits: Expression) -> SymbolicLength:
    return SymbolicLength((Power.of(sympy.Integer(2), bits),))


def log_star(n: SymbolicNumber) -> Expression:
    """log* n = log n + log log n + …, base 2, with a case for each number of positive terms.

    It holds for n ≤ 2^(2^65536).

    >>> n = sympy.Symbol("n")
    >>> log_star(n).subs(n, 16).simplify()
    7
    """
    n = arguments.size(n, "n")
    x = sympy.Dummy()
    iterates = iterated_logs(x, lambda y: sympy.log(y, 2), len(TOWERS))
    below_last = ceiling_log2(x) <= TOWERS[-2]  # The last tower has too many digits to print.
    conditions = [*(x <= tower for tower in TOWERS[:-1]), below_last, True]
    cases = [(sympy.Add(*iterates[:j]), condition) for j, condition in enumerate(conditions)]
    return sympy.Piecewise(*cases).subs(x, n)


def universal_length(n: SymbolicNumber, constant: SymbolicNumber | None = None) -> SymbolicLength:
    """L*(n) = log* n + log c (2.3).

    >>> n = sympy.Symbol("n")
    >>> universal_length(n).probability.subs(n, 2)
    1/(2*c)
    """
    if constant is None:
        c = sympy.sympify(codes.log_star_constant())
    else:
        c = positive(constant, "constant")
    return _in_bits(log_star(n)) + SymbolicLength((Power.of(c, sympy.S.One),))


def elias_gamma(n: SymbolicNumber) -> SymbolicLength:
    """The length of Elias's gamma code.

    >>> elias_gamma(sympy.Symbol("n")).bits
    2*floor_log2(n) + 1
    """
    return _in_bits(elias.gamma_bits(arguments.size(n, "n"), floor_log2))


def elias_delta(n: SymbolicNumber) -> SymbolicLength:
    """The length of Elias's delta code.

    >>> elias_delta(sympy.Symbol("n")).bits
    floor_log2(n) + 2*floor_log2(floor_log2(n) + 1) + 1
    """
    return _in_bits(elias.delta_bits(arguments.size(n, "n"), floor_log2))


def elias_omega(n: SymbolicNumber) -> SymbolicLength:
    """The length of Elias's omega code, for n ≤ 2^(2^65536).

    >>> n = sympy.Symbol("n")
    >>> elias_omega(n).bits.subs(n, 17)
    11
    """
    return _in_bits(elias.omega_bits(arguments.size(n, "n"), floor_log2, sympy.Min))
