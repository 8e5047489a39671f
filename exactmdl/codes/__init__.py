"""Code lengths in closed form: integers, counts, tables, networks and their expansions."""

from exactmdl.codes.approximation import Approximation
from exactmdl.codes.constant import log_star_constant
from exactmdl.codes.counts import dirichlet, kt, laplace, log_binomial, maximum_likelihood
from exactmdl.codes.expansions import (
    count_approximations,
    fair_coin_expansion,
    independence_expansion,
    kt_expansion,
    laplace_expansion,
    robbins_bounds,
    stirling,
    table_approximations,
)
from exactmdl.codes.hypotheses import HypothesisTest, fair_coin_test, independence_test
from exactmdl.codes.integers import (
    elias_delta,
    elias_gamma,
    elias_omega,
    kraft_sum,
    log_star,
    universal_length,
)
from exactmdl.codes.networks import bdeu, family_counts, k2
from exactmdl.codes.reals import decimal_length, universal_density
from exactmdl.codes.shtarkov import nml, nml_sum
from exactmdl.codes.tables import free_table, g_statistic, independent_table, read_table

__all__ = [
    "Approximation",
    "HypothesisTest",
    "bdeu",
    "count_approximations",
    "decimal_length",
    "dirichlet",
    "elias_delta",
    "elias_gamma",
    "elias_omega",
    "fair_coin_expansion",
    "fair_coin_test",
    "family_counts",
    "free_table",
    "g_statistic",
    "independence_expansion",
    "independence_test",
    "independent_table",
    "k2",
    "kraft_sum",
    "kt",
    "kt_expansion",
    "laplace",
    "laplace_expansion",
    "log_binomial",
    "log_star",
    "log_star_constant",
    "maximum_likelihood",
    "nml",
    "nml_sum",
    "read_table",
    "robbins_bounds",
    "stirling",
    "table_approximations",
    "universal_density",
    "universal_length",
]
