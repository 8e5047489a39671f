"""log* as it is defined, in mpmath."""


def literal_log_star(mp, n):
    x = mp.log(n, 2)
    return x + literal_log_star(mp, x) if x > 0 else 0
