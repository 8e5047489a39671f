"""Contingency tables: the free model, the independence model and G²."""

from collections.abc import Iterable, Mapping
from typing import Any

from exactmdl.codes import formulas
from exactmdl.codes.evaluation import length, real
from exactmdl.codes.kinds import exact_formula
from exactmdl.exact import CodeLength, Real
from exactmdl.inputs import TableLike


def free_table(table: TableLike) -> CodeLength:
    """Return −log P_F, where P_F = (rs−1)! Π n_ij! / (n+rs−1)! (5.2).

    >>> free_table([[0, 1], [4, 2]]).probability
    Fraction(1, 12600)
    """
    return length(exact_formula(formulas.free_table, table))


def independent_table(table: TableLike) -> CodeLength:
    """Return −log P_I, with row and column predicted from the margins of a table of ones and more.

    P_I = [(rs−1)!/(n+rs−1)!]² · Π (n_i. + s−1)!/(s−1)! · Π (n_.j + r−1)!/(r−1)!. This corrects
    (5.3), which as printed does not sum to 1.

    >>> independent_table([[0, 1], [4, 2]]).probability
    Fraction(1, 12600)
    """
    return length(exact_formula(formulas.independent_table, table))


def g_statistic(table: TableLike) -> Real:
    """Return G² = 2 Σ n_ij ln(n n_ij / (n_i. n_.j)), where an empty cell adds 0.

    >>> f"{g_statistic([[4, 0], [1, 3]]):.12f}", g_statistic([[1, 2], [3, 6]]) == 0
    ('6.086330653577', True)
    """
    return real(exact_formula(formulas.g_statistic, table))


def conditional_g_statistic(tables: Iterable[TableLike] | Mapping[Any, TableLike]) -> Real:
    """Return Σ_z G²(table z), for the independence of row and column given the stratum z.

    An empty stratum adds 0.

    >>> strata = [[[4, 0], [1, 3]], [[0, 0], [0, 0]], [[1, 2], [3, 6]]]
    >>> f"{conditional_g_statistic(strata):.12f}"
    '6.086330653577'
    """
    return real(exact_formula(formulas.conditional_g_statistic, tables))
