"""Predictive least squares (Example 2).

`selection` asks the questions, `reading` makes a `design`, `recursive` gives its one-step errors,
and `gaussian_code` their length. `doubles` and `screening` only make many rows faster.
"""
