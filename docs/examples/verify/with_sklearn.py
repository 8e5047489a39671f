"""scikit-learn's mutual information of a table."""

import numpy as np
from sklearn.metrics import mutual_info_score


def mutual_information(table):
    return mutual_info_score(None, None, contingency=np.array(table))
