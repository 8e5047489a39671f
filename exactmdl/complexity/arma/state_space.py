"""The recursions behind an ARMA process.

With r = max(p, q, 1), the process is x_t = s_t[0] + ε_t for a state of r numbers that moves by
s_(t+1) = F s_t + g ε_t. F has the AR coefficients in its first column and ones above its diagonal,
and g is the sum of the AR and MA coefficients. Covariances here are in units of σ².

This computes `definitions.innovations` and their `definitions.gaussian_length`;
tests/complexity/arma/test_process.py holds it to them.
"""

from collections.abc import Iterable, Iterator
from functools import cache, reduce
from math import isqrt
from typing import Any

from flint import arb, arb_poly, fmpq, fmpq_mat, fmpq_poly, fmpz

from exactmdl.exact import fold

RationalVector = list[fmpq]
Prediction = tuple[fmpz, fmpz, fmpz]  # A mean, a variance and their denominator.


def is_stationary(ar: RationalVector) -> bool:
    """The Schur–Cohn test: every partial autocorrelation lies strictly between −1 and 1."""
    while ar:
        *rest, last = ar
        if abs(last) >= 1:
            return False
        ar = [(a + last * b) / (1 - last * last) for a, b in zip(rest, rest[::-1], strict=True)]
    return True


def invertible_twin(ma: RationalVector) -> tuple[list[Any], arb]:
    """MA coefficients with no growing mode, and a factor of σ², that give the same covariances.

    Without it the shocks grow exponentially, and as many digits cancel. Write the MA polynomial as
    Π (1 − λz). On |z| = 1, |1 − λz| = |λ|·|1 − z/λ̄|, so either of λ and 1/λ̄ is right. The choice
    sets only the speed, and a root too near the circle to tell may stay.
    """
    if is_stationary([-b for b in ma]):
        return ma, arb(1)
    twin = arb_poly([1])
    roots: Any = fmpq_poly([*reversed(ma), 1]).complex_roots()  # The stub omits multiplicities.
    for root, times in roots:
        real, square = root.real, root.real * root.real + root.imag * root.imag
        # flint gives a real root an imaginary part of exactly 0, and parts the others from it.
        part = [1, -real] if root.imag.is_zero() else [1, -2 * real, square]
        for _ in range(0 if root.imag < 0 else times):
            twin *= arb_poly(part[::-1] if square > 1 else part)
    scale = twin[0]
    return [twin[i] / scale for i in range(1, len(ma) + 1)], scale * scale


def move(ar: list[Any], state: list[Any], scale: fmpz | int = 1) -> list[Any]:
    """scale·F times a vector, where `ar` has been multiplied by the scale already."""
    return [a * state[0] + later * scale for a, later in zip(ar, [*state[1:], 0], strict=True)]


def _gain(ar: RationalVector, ma: list[Any]) -> list[Any]:
    return [a + b for a, b in zip(ar, ma, strict=True)]


def first_step(ar: RationalVector, ma: RationalVector) -> tuple[fmpq, RationalVector]:
    """The variance of x_t, and its covariance with s_(t+1)."""
    g = _gain(ar, ma)
    top = _state_covariance(fmpq_mat, ar, g)[0]
    return top[0] + 1, [a + b for a, b in zip(move(ar, top), g, strict=True)]


def kalman_filter(
    ar: RationalVector, ma: RationalVector, x: Iterable[fmpq]
) -> Iterator[Prediction]:
    """The mean and variance of each value given its past, and of the next, over one denominator.

    From a stationary start the state's covariance changes by a matrix of rank one at each step,
    so only vectors are needed (Schur's algorithm). With variance v, cross-covariance k, change l
    and ρ = l[0]/v, a step is

        v ← v − ρ l[0],   k ← k − ρ F l,   l ← F l − ρ k,   s ← F s + k (x − s[0])/v.

    They share a denominator d. Nearly all of the old d cancels at each step, so a gcd that starts
    from it takes little more than a division. Once l is 0 the numbers are short, and reduce fully.
    """
    r, (variance, first) = len(ar), first_step(ar, ma)
    numerators, c = fmpq_mat([ar]).numer_denom()
    a = numerators.entries()
    numerators, d = fmpq_mat([[variance, *first, *first, *[0] * r]]).numer_denom()
    v, *rest = numerators.entries()
    for value in x:
        cross, change, state = rest[:r], rest[r : 2 * r], rest[2 * r :]
        yield state[0], v, d
        p, q = value.p, value.q
        moved, head, vq = move(a, change, c), change[0] * q, v * q
        vqc, head_c, error = vq * c, head * c, (p * d - state[0] * q) * c
        scaled = [
            d * vqc,
            v * vqc - change[0] * head_c,
            *(k * vqc - m * head for k, m in zip(cross, moved, strict=True)),
            *(m * vq - k * head_c for k, m in zip(cross, moved, strict=True)),
            *(m * vq + k * error for k, m in zip(cross, move(a, state, c), strict=True)),
        ]
        common = reduce(fmpz.gcd, scaled, d * q * c if any(change) else fmpz(0))
        d, v, *rest = [entry // common for entry in scaled]
    yield rest[2 * r], v, d


def determinants(
    matrix: Any, ar: RationalVector, ma: list[Any], mean: fmpq, x: list[Any]
) -> tuple[Any, Any]:
    """det Γ and det Γ · (x − μ)ᵀΓ⁻¹(x − μ) for the covariance Γ, in exact or ball matrices.

    Given the first state z, each ε_t is linear in (z, 1), so Σ ε_t² is a quadratic form Q in it.
    Integrating z out under its covariance Ω leaves these two determinants. A stretch of the series
    is summed up by its Q and its map of (z, 1), and stretches combine in a balanced tree.
    """
    r = len(ar)
    size = min(isqrt(len(x)) + 1, 16 + r)  # A stretch costs size², and joining two costs r³.
    one = matrix([[0] * r + [1]])

    @cache
    def response(length: int) -> tuple[Any, Any, Any]:
        """The shocks of a stretch and the (state, 1) after it, as maps of (z, 1, its values)."""
        units = [[int(i == j) for j in range(r + 1 + length)] for i in range(r + 1 + length)]
        rows = [matrix([unit]) for unit in units]
        state, shocks = rows[:r], []
        for value in (row - rows[r] * mean for row in rows[r + 1 :]):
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
    omega = _state_covariance(matrix, ar, _gain(ar, ma))
    spread = matrix([*([*row, 0] for row in omega), [0] * r + [1]]) * form
    for i in range(r):
        spread[i, i] += 1
    return matrix([row[:r] for row in spread.tolist()[:r]]).det(), spread.det()


def _state_covariance(matrix: Any, ar: RationalVector, g: list[Any]) -> list[list[Any]]:
    """The Ω with Ω = F Ω Fᵀ + g gᵀ.

    Entry by entry, Ω[i, j] = Ω[i+1, j+1] + a_i a_j w_0 + a_i w_(j+1) + a_j w_(i+1) + g_i g_j,
    where w is the first row. Summing along each diagonal gives r equations for w.
    """
    r = len(ar)
    system, right = fmpq_mat(r, r + 1), matrix(r, 1)
    for lag in range(r):
        system[lag, lag] += 1
        for i, j in enumerate(range(lag, r)):
            system[lag, 0] -= ar[i] * ar[j]
            system[lag, j + 1] -= ar[i]
            system[lag, i + 1] -= ar[j]
            right[lag, 0] += g[i] * g[j]
    options = {} if matrix is fmpq_mat else {"nonstop": True}  # NaN asks for more precision.
    w = [*matrix([row[:r] for row in system.tolist()]).solve(right, **options).entries(), fmpq(0)]
    omega = [[fmpq(0)] * (r + 1) for _ in range(r + 1)]
    for i in reversed(range(r)):
        for j in range(r):
            carried = ar[i] * (ar[j] * w[0] + w[j + 1]) + ar[j] * w[i + 1]
            omega[i][j] = omega[i + 1][j + 1] + carried + g[i] * g[j]
    return [row[:r] for row in omega[:r]]
