"""The definitions, written out step by step in Fractions."""

from collections import Counter
from decimal import Context
from fractions import Fraction

import mpmath


def markov_steps(x, m, order):
    """The probability of each symbol."""
    counts, steps = Counter(), []
    for t in range(len(x)):
        if order is None or t < order:
            steps.append(Fraction(1, m))
            continue
        context = tuple(x[t - order : t])
        steps.append(Fraction(counts[context, x[t]] + 1, counts[context] + m))
        counts.update([context, (context, x[t])])
    return steps


def predictive_choices(steps):
    """For each step, the first key with the most probable past, and the probability it gives."""
    past, chosen = dict.fromkeys(steps, Fraction(1)), []
    for column in zip(*steps.values(), strict=True):
        now = dict(zip(steps, column, strict=True))
        key = max(past, key=past.get)
        chosen.append((key, now[key]))
        past = {key: past[key] * now[key] for key in past}
    return chosen


def solve(matrix, right):
    """Gauss–Jordan elimination. None if the matrix is singular."""
    rows = [[*map(Fraction, row), Fraction(b)] for row, b in zip(matrix, right, strict=True)]
    for j in range(len(rows)):
        pivot = next((i for i in range(j, len(rows)) if rows[i][j]), None)
        if pivot is None:
            return None
        rows[j], rows[pivot] = rows[pivot], rows[j]
        top = [a / rows[j][j] for a in rows[j]]
        rows = [[a - row[j] * b for a, b in zip(row, top, strict=True)] for row in rows]
        rows[j] = top
    return [row[-1] for row in rows]


def fit(rows, k):
    """The coefficients on rows (y, 1, u1, …), with as many of k as the rows determine."""
    places = range(1, k + 1)
    gram = [[sum(row[a] * row[b] for row in rows) for b in places] for a in places]
    found = solve(gram, [sum(row[a] * row[0] for row in rows) for a in places])
    return fit(rows, k - 1) if found is None else found


def error(coefficients, row):
    return row[0] - sum(a * u for a, u in zip(coefficients, row[1:], strict=False))


def one_step_errors(rows, k):
    return [error(fit(rows[:t], k), rows[t]) for t in range(len(rows))]


def squared_error(rows, k):
    return sum(e * e for e in one_step_errors(rows, k))


def greedy_rows(rows, sizes):
    """The rows in greedy order, when the size with the least past error picks the next."""
    seen, unseen = [], sorted(rows)
    while unseen:
        coefficients = fit(seen, min(sizes, key=lambda k: squared_error(seen, k)))
        sizes_of_errors = [abs(error(coefficients, row)) for row in unseen]
        seen.append(unseen.pop(sizes_of_errors.index(min(sizes_of_errors))))
    return seen


def digits(value, places=40):
    """A Real, or an mpmath value of far higher precision, to this many significant digits."""
    if isinstance(value, mpmath.mpf):
        return Context(prec=places).create_decimal(mpmath.nstr(value, 3 * places))
    return value.to_decimal(places)


def mp(q):
    q = Fraction(q)
    return mpmath.mpf(q.numerator) / q.denominator
