"""scipy's routes to Laplace's length and to G²."""

from scipy.special import betaln
from scipy.stats import chi2_contingency


def laplace(counts):
    return -betaln(counts[0] + 1, counts[1] + 1)


def g_test(table):
    return chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
