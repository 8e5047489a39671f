"""pgmpy's scores of Y given its parents, on data that have the table's counts."""

import pandas as pd
from pgmpy.structure_score import K2, BDeu


def _score(score, table, **options):
    cells = [(j, k, count) for j, row in enumerate(table) for k, count in enumerate(row)]
    data = pd.DataFrame([(j, k) for j, k, count in cells for _ in range(count)], columns=["X", "Y"])
    states = {"X": list(range(len(table))), "Y": list(range(len(table[0])))}
    return score(data, state_names=states, **options).local_score("Y", ("X",))


def k2(table):
    return _score(K2, table)


def bdeu(table, sample_size):
    return _score(BDeu, table, equivalent_sample_size=sample_size)
