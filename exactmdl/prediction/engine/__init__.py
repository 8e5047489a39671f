"""The engine behind every expectation: `definitions.expectations`, without listing the strings.

    series.py      the sum over any steps, by the three passes of passes.py
    walk.py        one pass: histories, merged wherever their states agree
    trackers.py    a predictor's side of that state; exponent_ and mixture_tracker.py are faster
    transcript.py  a user's code, held to its first answers
    tail.py        where a sum may end, and what the rest can add

Independent symbols allow shortcuts, each a kind of `Series`: dirichlet.py, telescoping.py,
staircase.py and coin_grid.py. They share counts.py.
"""
