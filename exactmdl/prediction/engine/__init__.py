"""The engine behind every expectation: `definitions.expectations`, without listing the strings.

Histories of one length after which the truth, the predictor and the loss all behave alike are
merged into a *node*. The nodes of one length are a *layer*, and they are *live* while they are in
memory. A *pass*, or *walk*, goes from layer to layer, in balls or in exact values. Its work is
counted in *visits*, each about the time of one small node.

    problem.py        the truth, the predictor and the loss, fixed
    reading.py        checking those, and fixing them
    recording.py      recording what a user's code returns, so that it cannot change
    series.py         the sum over any steps, from passes in balls and in exact values
    tail.py           where a sum may end, and what the rest can add
    log_ratios.py     a KL loss that telescopes
    walk.py           what all passes share
    work_estimate.py  what the rest of a pass will cost
    ball_pass.py      which of the two kinds of walk makes a pass in balls

node_walk.py and passes.py visit one node at a time, and follow any predictor with trackers.py.
The package `layers` holds a whole layer in arrays, for finite models and Dirichlet rules.

Under an i.i.d. truth, whose counts are in counts.py and counted.py, shortcuts.py may choose a
faster `LossSeries`: dirichlet.py, nml.py, telescoping.py, coin_grid.py, or static_coins.py with its
boundary.py.

truncation.py, with dominance.py, sums the Bayes mixture of a countable class.
"""
