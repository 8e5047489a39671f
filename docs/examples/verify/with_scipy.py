"""scipy's routes to Laplace's length, to G² and to the entropy."""

from scipy.special import betaln
from scipy.stats import chi2_contingency, entropy


def laplace(counts):
    return -betaln(counts[0] + 1, counts[1] + 1)


def g_test(table):
    rows = [row for row in table if any(row)]  # It refuses an empty row or column.
    table = [column for column in zip(*rows, strict=True) if any(column)]
    return chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic


def entropy_in_bits(counts):
    return entropy(counts, base=2)
