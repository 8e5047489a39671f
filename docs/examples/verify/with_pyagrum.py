"""pyAgrum's BDeu score of Y given X, on data that have the table's counts."""

import pandas as pd
import pyagrum


def bdeu(table):
    cells = [(j, k, count) for j, row in enumerate(table) for k, count in enumerate(row)]
    data = pd.DataFrame([(j, k) for j, k, count in cells for _ in range(count)], columns=["X", "Y"])
    states = pyagrum.BayesNet()
    states.add(pyagrum.RangeVariable("X", "", 0, len(table) - 1))
    states.add(pyagrum.RangeVariable("Y", "", 0, len(table[0]) - 1))
    learner = pyagrum.BNLearner(data, states)
    learner.useScoreBDeu()
    return learner.score("Y", ["X"])
