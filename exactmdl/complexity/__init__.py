"""Rissanen's stochastic complexity: choosing models, measuring information, testing hypotheses.

In the paper's order: `complexities` has (2.2) to (2.7) for any `family`, and `costs` finds the k̂(t)
of (2.5). `markov` is Example 1, `regression` Example 2, `measures` (2.9) and (2.10), and `arma`
Theorem 2. `information` is Section 4. `hypotheses`, `coin_power` and `table_power` are Section 5.
"""

from exactmdl.complexity.arma.process import ARMA, prediction_error_bound
from exactmdl.complexity.coin_power import fair_coin_power, fair_coin_size
from exactmdl.complexity.complexities import Complexity, Step
from exactmdl.complexity.family import Family
from exactmdl.complexity.hypotheses import hypothesis_test
from exactmdl.complexity.information import (
    likelihood_information,
    neutral_length,
    prior_information,
    useful_information,
)
from exactmdl.complexity.markov.orders import markov_complexity, markov_length
from exactmdl.complexity.markov.predictive import predictive_model
from exactmdl.complexity.measures import AbsoluteError, ErrorMeasure, SquaredError
from exactmdl.complexity.regression.errors import ORDERS
from exactmdl.complexity.regression.fitting import fitted_values, lags, least_squares, powers
from exactmdl.complexity.regression.result import RegressionComplexity, StartUp
from exactmdl.complexity.regression.selection import (
    autoregressive_complexity,
    polynomial_complexity,
    predictive_least_squares,
    regression_complexity,
    subset_complexity,
)
from exactmdl.complexity.table_power import independence_power, independence_size
from exactmdl.complexity.two_part import two_part_counts

__all__ = [
    "ARMA",
    "ORDERS",
    "AbsoluteError",
    "Complexity",
    "ErrorMeasure",
    "Family",
    "RegressionComplexity",
    "SquaredError",
    "StartUp",
    "Step",
    "autoregressive_complexity",
    "fair_coin_power",
    "fair_coin_size",
    "fitted_values",
    "hypothesis_test",
    "independence_power",
    "independence_size",
    "lags",
    "least_squares",
    "likelihood_information",
    "markov_complexity",
    "markov_length",
    "neutral_length",
    "polynomial_complexity",
    "powers",
    "prediction_error_bound",
    "predictive_least_squares",
    "predictive_model",
    "prior_information",
    "regression_complexity",
    "subset_complexity",
    "two_part_counts",
    "useful_information",
]
