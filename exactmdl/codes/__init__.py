"""Code lengths in closed form: integers, counts, tables, networks and their expansions."""

from exactmdl.codes.approximation import Approximation
from exactmdl.codes.constant import log_star_constant
from exactmdl.codes.counts import (
    dirichlet,
    dirichlet_regret,
    kt,
    kt_regret,
    laplace,
    laplace_regret,
    log_binomial,
    log_multinomial,
    maximum_likelihood,
    nml,
)
from exactmdl.codes.elias import elias_delta, elias_gamma, elias_omega
from exactmdl.codes.entropies import (
    conditional_entropy,
    entropy,
    gaussian_length,
    kl_divergence,
    mutual_information,
)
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
from exactmdl.codes.integers import kraft_sum, log_star, universal_length
from exactmdl.codes.networks import bdeu, family_counts, fnml, k2, qnml
from exactmdl.codes.reals import decimal_length, universal_density
from exactmdl.codes.shtarkov import nml_sum
from exactmdl.codes.tables import (
    conditional_g_statistic,
    free_table,
    g_statistic,
    independent_table,
)
from exactmdl.inputs import is_total, read_table, total_row

__all__ = [
    "Approximation",
    "HypothesisTest",
    "bdeu",
    "conditional_entropy",
    "conditional_g_statistic",
    "count_approximations",
    "decimal_length",
    "dirichlet",
    "dirichlet_regret",
    "elias_delta",
    "elias_gamma",
    "elias_omega",
    "entropy",
    "fair_coin_expansion",
    "fair_coin_test",
    "family_counts",
    "fnml",
    "free_table",
    "g_statistic",
    "gaussian_length",
    "independence_expansion",
    "independence_test",
    "independent_table",
    "is_total",
    "k2",
    "kl_divergence",
    "kraft_sum",
    "kt",
    "kt_expansion",
    "kt_regret",
    "laplace",
    "laplace_expansion",
    "laplace_regret",
    "log_binomial",
    "log_multinomial",
    "log_star",
    "log_star_constant",
    "maximum_likelihood",
    "mutual_information",
    "nml",
    "nml_sum",
    "qnml",
    "read_table",
    "robbins_bounds",
    "stirling",
    "table_approximations",
    "total_row",
    "universal_density",
    "universal_length",
]
