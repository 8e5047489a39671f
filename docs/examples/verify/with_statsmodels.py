"""statsmodels's recursive least squares and ARMA likelihood."""

from statsmodels.regression.recursive_ls import RecursiveLS
from statsmodels.tsa.arima.model import ARIMA


def coefficients(y, regressors):
    return RecursiveLS([float(v) for v in y], [[1.0, *row] for row in regressors]).fit().params


def log_likelihood(series, ar, ma, variance):
    order = len(ar), 0, len(ma)
    model = ARIMA([float(x) for x in series], order=order, trend="n", enforce_invertibility=False)
    return model.loglike([*map(float, ar), *map(float, ma), float(variance)])
