"""The engine behind every expectation: `definitions.expectations`, without listing the strings.

    problem.py     the truth, the predictor and the loss, fixed
    posing.py      checking those, and fixing them
    recording.py  a user's code, held to its first answers
    series.py      the sum over any steps, from passes in balls and in exact values
    tail.py        where a sum may end, and what the rest can add
    log_ratios.py  a KL loss that telescopes
    walk.py        one pass: histories, merged wherever their states agree
    pace.py        what the rest of a pass will cost
    ball_pass.py   which of the two kinds of walk makes a pass in balls

node_walk.py and passes.py visit one node at a time, and follow any predictor with trackers.py.
The package `layers` holds a whole layer in arrays, for finite models and Dirichlet rules.

Under an i.i.d. truth, whose counts are in counts.py and counted.py, shortcuts.py may choose a
faster `Series`: dirichlet.py, nml.py, telescoping.py, coin_grid.py, or staircase.py with its
boundary.py.

truncation.py, with dominance.py, sums the Bayes mixture of a countable class.
"""
