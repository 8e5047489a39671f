"""The walk in arrays of balls, for any class of finite models and Dirichlet rules.

automaton.py   the truth and the members as one finite automaton, and exact values at a node
keys.py        the integers by which histories merge
graph.py       a layer of nodes, and the step to the next
posteriors.py  what the six rules ask of a layer
arithmetic.py  the two kinds of arrays: pairs of doubles, and flint's balls
walk.py        the pass
switches.py    the pass for the chance of a switch
"""
