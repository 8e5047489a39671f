"""The recursions behind an ARMA process.

With r = max(p, q, 1), the process is x_t = s_t[0] + ε_t for a state of r numbers that moves by
s_(t+1) = F s_t + g ε_t. F has the AR coefficients in its first column and ones above its diagonal,
and g is the sum of the AR and MA coefficients. Covariances here are in units of σ².
"""

from collections.abc import Iterator
from functools import cache
from math import isqrt
from typing import Any

from flint import fmpq, fmpq_mat

from exactmdl.complexity.folding import fold

Vector = list[fmpq]


def is_stationary(ar: Vector) -> bool:
    """The Schur–Cohn test: every partial autocorrelation lies strictly between −1 and 1."""
    while ar:
        *rest, last = ar
        if abs(last) >= 1:
            return False
        ar = [(a + last * b) / (1 - last * last) for a, b in zip(rest, rest[::-1], strict=True)]
    return True


def move(ar: Vector, state: Vector) -> Vector:
    """F times a vector."""
    return [a * state[0] + later for a, later in zip(ar, [*state[1:], fmpq(0)], strict=True)]


def first_step(ar: Vector, g: Vector) -> tuple[fmpq, Vector]:
    """The variance of x_t, and its covariance with s_(t+1)."""
    top = _state_covariance(ar, g)[0]
    return top[0] + 1, [a + b for a, b in zip(move(ar, top), g, strict=True)]


def kalman_gains(ar: Vector, g: Vector) -> Iterator[tuple[fmpq, Vector]]:
    """Each one-step error's variance, and what a unit of that error adds to the next state.

    From a stationary start the state's covariance changes by a matrix of rank one at each step,
    so only vectors are needed. This is Schur's algorithm, and `rho` a partial autocorrelation.
    """
    variance, cross = first_step(ar, g)
    change = cross
    while True:
        yield variance, [c / variance for c in cross]
        rho, moved = change[0] / variance, move(ar, change)
        variance -= rho * change[0]
        change = [m - rho * c for m, c in zip(moved, cross, strict=True)]
        cross = [c - rho * m for m, c in zip(moved, cross, strict=True)]


def determinants(matrix: Any, ar: Vector, ma: Vector, g: Vector, x: Vector) -> tuple[Any, Any]:
    """det Γ and det Γ · xᵀΓ⁻¹x for the covariance Γ of x, in exact or in ball matrices.

    Given the first state z, each ε_t is linear in (z, 1), so Σ ε_t² is a quadratic form Q in it.
    Integrating z out under its covariance Ω leaves these two determinants. A stretch of the series
    is summed up by its Q and its map of (z, 1), and stretches combine in a balanced tree.
    """
    r, size = len(ar), min(isqrt(len(x)) + 1, 64)
    one = matrix([[0] * r + [1]])

    @cache
    def response(length: int) -> tuple[Any, Any, Any]:
        """The shocks of a stretch and the (state, 1) after it, as maps of (z, 1, its values)."""
        units = [[int(i == j) for j in range(r + 1 + length)] for i in range(r + 1 + length)]
        rows = [matrix([unit]) for unit in units]
        state, shocks = rows[:r], []
        for value in rows[r + 1 :]:
            shocks.append(value - state[0])
            later = [*state[1:], value * 0]
            state = [s + value * a + shocks[-1] * b for s, a, b in zip(later, ar, ma, strict=True)]
        after, errors = ([row.entries() for row in part] for part in ([*state, rows[r]], shocks))
        return matrix(after), matrix(errors), matrix([unit[: r + 1] for unit in units])

    def stretch(start: int) -> tuple[Any, Any]:
        values = x[start : start + size]
        after, errors, start_only = response(len(values))
        inputs = start_only + matrix(r + 1 + len(values), 1, [0] * (r + 1) + values) * one
        shocks = errors * inputs
        return after * inputs, shocks.transpose() * shocks

    def join(first: tuple[Any, Any], second: tuple[Any, Any]) -> tuple[Any, Any]:
        return second[0] * first[0], first[1] + first[0].transpose() * second[1] * first[0]

    form = fold(join, map(stretch, range(0, len(x), size)))[1] if x else matrix(r + 1, r + 1)
    spread = matrix([*([*row, 0] for row in _state_covariance(ar, g)), [0] * r + [1]]) * form
    for i in range(r):
        spread[i, i] += 1
    return matrix([row[:r] for row in spread.tolist()[:r]]).det(), spread.det()


def _state_covariance(ar: Vector, g: Vector) -> list[Vector]:
    """The Ω with Ω = F Ω Fᵀ + g gᵀ.

    Entry by entry, Ω[i, j] = Ω[i+1, j+1] + a_i a_j w_0 + a_i w_(j+1) + a_j w_(i+1) + g_i g_j,
    where w is the first row. Summing along each diagonal gives r equations for w.
    """
    r = len(ar)
    system, right = fmpq_mat(r, r + 1), fmpq_mat(r, 1)
    for lag in range(r):
        system[lag, lag] += 1
        for i, j in enumerate(range(lag, r)):
            system[lag, 0] -= ar[i] * ar[j]
            system[lag, j + 1] -= ar[i]
            system[lag, i + 1] -= ar[j]
            right[lag, 0] += g[i] * g[j]
    w = [*fmpq_mat([row[:r] for row in system.tolist()]).solve(right).entries(), fmpq(0)]
    omega = [[fmpq(0)] * (r + 1) for _ in range(r + 1)]
    for i in reversed(range(r)):
        for j in range(r):
            carried = ar[i] * (ar[j] * w[0] + w[j + 1]) + ar[j] * w[i + 1]
            omega[i][j] = omega[i + 1][j + 1] + carried + g[i] * g[j]
    return [row[:r] for row in omega[:r]]
