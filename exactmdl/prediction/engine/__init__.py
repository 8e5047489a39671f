"""The engine behind every expectation: `definitions.expectations`, without listing the strings.

    problem.py     the truth, the predictor and the loss, fixed
    series.py      the sum over any steps, by the three passes of passes.py
    walk.py        one pass: histories, merged wherever their states agree
    pace.py        what the rest of a pass will cost
    trackers.py    a predictor's side of that state; exponent_tracker.py is a faster one
    transcript.py  a user's code, held to its first answers
    log_ratios.py  a KL loss that telescopes
    tail.py        where a sum may end, and what the rest can add

Under an i.i.d. truth, whose counts are in counts.py, shortcuts.py may choose a faster `Series`:
dirichlet.py, nml.py, telescoping.py, coin_grid.py, or staircase.py with its boundary.py.
"""
