"""statsmodels's recursive least squares."""

from statsmodels.regression.recursive_ls import RecursiveLS


def coefficients(y, regressors):
    return RecursiveLS([float(v) for v in y], [[1.0, *row] for row in regressors]).fit().params
