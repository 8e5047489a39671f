"""Floating and fixed point with error bounds that we proved by hand. No other package holds one.

A filter settles in machine numbers what it safely can, and leaves the rest to exact arithmetic.

    balls.py         ball arithmetic on arrays, in pairs of doubles
    scaled.py        such balls with an exponent of their own, for long products
    arb_arrays.py    flint's balls behind the same methods, for more digits
    logarithms.py    ln x and x ln x on arrays, from one table
    stirling.py      ln Γ on arrays
    lookup.py        sums of table entries
    fixed_point.py   numbers as scaled integers, and a recurrence in them
    lines.py         the whole numbers that a straight line passes
    race.py          which running total is least
    dot_products.py  which dot product is least, and exact ones through BLAS

`python -m tests.margins` removes each error term in turn, and shows that a test then fails.
"""
