"""Predictive least squares (Example 2).

`selection` has the public functions, `reading` makes a `design`, `recursive` gives its exact
one-step errors, and `gaussian_code` their length. For all but small jobs, `elimination` first
encloses the errors of every model on every row, and `screening` answers from those balls wherever
they suffice.

Some terms hold throughout. A *model* is a tuple of the design's columns. Its *one-step error* on a
row is the error of its fit to the rows before. The rows from `start` on are *charged*: their errors
count, while earlier rows are only learned from. S is the sum of their squared errors.
"""
