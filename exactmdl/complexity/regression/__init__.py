"""Predictive least squares (Example 2).

`selection` asks the questions, `reading` makes a `design`, `recursive` gives its exact one-step
errors, and `gaussian_code` their length. For all but small jobs, `elimination` first encloses the
errors of every model on every row, and `screening` answers from those balls wherever they suffice.
"""
