"""causal-learn's BDeu score of one variable given one of two others, from the table's counts."""

import numpy as np
from causallearn.score.LocalScoreFunction import local_score_BDeu


def bdeu(table, sample_size):
    cells = [(j, k, count) for j, row in enumerate(table) for k, count in enumerate(row)]
    data = np.array([(j, k, 0) for j, k, count in cells for _ in range(count)])
    states = {0: len(table), 1: len(table[0]), 2: 1}
    options = {"sample_prior": sample_size, "structure_prior": 1, "r_i_map": states}
    return local_score_BDeu(data, 1, [0], options)
