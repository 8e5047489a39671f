"""The recursions behind an ARMA process.

With r = max(p, q, 1), the process is x_t = s_t[0] + ε_t for a state of r numbers that moves by
s_(t+1) = F s_t + g ε_t. F has the AR coefficients in its first column and ones above its diagonal,
and g is the sum of the AR and MA coefficients. Covariances here are in units of σ².

This computes `definitions.innovations` and their `definitions.gaussian_length`;
tests/complexity/arma/test_state_space.py holds it to them.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from math import isqrt
from typing import Any, Generic, NamedTuple, TypeVar

from flint import arb, arb_mat, arb_poly, fmpq, fmpq_mat, fmpq_poly, fmpz

from exactmdl.exact import fold

RationalVector = list[fmpq]
Prediction = tuple[fmpz, fmpz, fmpz]  # A mean, a variance and their denominator.
ExactEntry = TypeVar("ExactEntry", fmpz, fmpq)
FlintMatrix = TypeVar("FlintMatrix", fmpq_mat, arb_mat)

# A stretch of the series costs the square of its length, and joining two costs r³. So a stretch has
# at most r values, and this many more, which spread Python's cost for each stretch.
_STRETCH_BEYOND_ORDER = 16


def is_stationary(ar: RationalVector) -> bool:
    """The Schur–Cohn test: every partial autocorrelation lies strictly between −1 and 1."""
    while ar:
        *rest, last = ar
        if abs(last) >= 1:
            return False
        ar = [(a + last * b) / (1 - last * last) for a, b in zip(rest, rest[::-1], strict=True)]
    return True


def invertible_equivalent(ma: RationalVector) -> tuple[Sequence[fmpq | arb], arb]:
    """MA coefficients with no growing mode, and a factor of σ², that give the same covariances.

    Without it the shocks grow exponentially, and as many digits cancel. Write the MA polynomial as
    Π (1 − λz). On |z| = 1, |1 − λz| = |λ|·|1 − z/λ̄|, so either of λ and 1/λ̄ is right. The choice
    sets only the speed, and a root too near the circle to tell may stay.
    """
    if is_stationary([-b for b in ma]):
        return ma, arb(1)
    polynomial = arb_poly([1])
    roots: Any = fmpq_poly([*reversed(ma), 1]).complex_roots()  # The stub omits multiplicities.
    for root, times in roots:
        if root.imag < 0:  # Its conjugate's factor stands for both.
            continue
        square = root.real * root.real + root.imag * root.imag
        # flint gives a real root an imaginary part of exactly 0, and parts the others from it.
        factor = [1, -root.real] if root.imag.is_zero() else [1, -2 * root.real, square]
        if square > 1:
            factor.reverse()  # This puts 1/λ̄ in the place of λ.
        for _ in range(times):
            polynomial *= arb_poly(factor)
    scale = polynomial[0]
    return [polynomial[i] / scale for i in range(1, len(ma) + 1)], scale * scale


def move(ar: list[ExactEntry], state: list[ExactEntry], scale: fmpz | int = 1) -> list[ExactEntry]:
    """scale·F times a vector, where `ar` has been multiplied by the scale already."""
    moved = [a * state[0] + later * scale for a, later in zip(ar, state[1:], strict=False)]
    moved.append(ar[-1] * state[0])
    return moved


def _gain(ar: RationalVector, ma: Sequence[fmpq | arb]) -> list[Any]:
    """Return g, which is exact or in balls as `ma` is."""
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
    r = len(ar)
    variance, first = first_step(ar, ma)
    # The AR coefficients are a/c. At the start k and l are equal, and s is 0.
    numerators, c = fmpq_mat([ar]).numer_denom()
    a = numerators.entries()
    numerators, d = fmpq_mat([[variance, *first, *first, *[0] * r]]).numer_denom()
    v, *rest = numerators.entries()
    for value in x:
        cross, change, state = rest[:r], rest[r : 2 * r], rest[2 * r :]  # k, l and s
        yield state[0], v, d
        p, q = value.p, value.q
        # The new d, v, k, l and s, each multiplied by v·q·c so that they are integers.
        vq = v * q
        vqc = vq * c
        lead_q = change[0] * q
        lead_qc = lead_q * c
        moved = move(a, change, c)
        error = (p * d - state[0] * q) * c
        scaled = [
            d * vqc,
            v * vqc - change[0] * lead_qc,
            *(k * vqc - m * lead_q for k, m in zip(cross, moved, strict=True)),
            *(m * vq - k * lead_qc for k, m in zip(cross, moved, strict=True)),
            *(m * vq + k * error for k, m in zip(cross, move(a, state, c), strict=True)),
        ]
        gcd_start = d * q * c if any(change) else fmpz(0)
        common = reduce(fmpz.gcd, scaled, gcd_start)
        d, v, *rest = [entry // common for entry in scaled]
    yield rest[2 * r], v, d


class _Stretch(NamedTuple, Generic[FlintMatrix]):
    """Some consecutive values of the series, as functions of the (z, 1) before them."""

    transition: FlintMatrix  # the map to the (state, 1) after them
    form: FlintMatrix  # Σ ε_t² as a quadratic form


def determinants(
    matrix: type[FlintMatrix],
    ar: RationalVector,
    ma: Sequence[fmpq | arb],
    mean: fmpq,
    x: list[Any],
) -> tuple[Any, Any]:
    """det Γ and det Γ · (x − μ)ᵀΓ⁻¹(x − μ) for the covariance Γ, in exact or ball matrices.

    Given the first state z, each ε_t is linear in (z, 1), so Σ ε_t² is a quadratic form Q in it.
    Integrating z out under its covariance Ω leaves these two determinants. A stretch of the series
    is summed up by its Q and its map of (z, 1), and stretches combine in a balanced tree.
    """
    r = len(ar)
    size = min(isqrt(len(x)) + 1, r + _STRETCH_BEYOND_ORDER)
    constant = matrix([[0] * r + [1]])  # It picks the 1 from (z, 1).

    @cache
    def response(length: int) -> tuple[FlintMatrix, FlintMatrix, FlintMatrix]:
        return _response(matrix, ar, ma, mean, length)

    def stretch(start: int) -> _Stretch[FlintMatrix]:
        values = x[start : start + size]
        to_state, to_shocks, without_values = response(len(values))
        column = matrix(r + 1 + len(values), 1, [0] * (r + 1) + values)
        inputs = without_values + column * constant
        shocks = to_shocks * inputs
        return _Stretch(to_state * inputs, shocks.transpose() * shocks)

    form = fold(_joined, map(stretch, range(0, len(x), size))).form if x else matrix(r + 1, r + 1)
    omega = _state_covariance(matrix, ar, _gain(ar, ma))
    for row in omega:  # Extend Ω from z to (z, 1).
        row.append(0)
    omega.append([0] * r + [1])
    bordered = matrix(omega) * form  # Its first r rows and columns become I + ΩQ.
    for i in range(r):
        bordered[i, i] += 1
    corner = matrix([row[:r] for row in bordered.tolist()[:r]])
    return corner.det(), bordered.det()


def _response(
    matrix: type[FlintMatrix], ar: RationalVector, ma: Sequence[Any], mean: fmpq, length: int
) -> tuple[FlintMatrix, FlintMatrix, FlintMatrix]:
    """Return the (state, 1) after a stretch, and its shocks, as maps of (z, 1, its values).

    The third matrix maps (z, 1) to (z, 1, zeros).
    """
    r = len(ar)
    width = r + 1 + length
    identity = [[0] * i + [1] + [0] * (width - 1 - i) for i in range(width)]
    units = [matrix([row]) for row in identity]
    state, one, values = units[:r], units[r], units[r + 1 :]
    shocks = []
    for value in values:
        centered = value - one * mean
        shock = centered - state[0]
        shocks.append(shock)
        later = state[1:]
        later.append(centered * 0)
        state = [s + centered * a + shock * b for s, a, b in zip(later, ar, ma, strict=True)]
    state.append(one)
    return (
        matrix([row.entries() for row in state]),
        matrix([row.entries() for row in shocks]),
        matrix([row[: r + 1] for row in identity]),
    )


def _joined(first: _Stretch[FlintMatrix], second: _Stretch[FlintMatrix]) -> _Stretch[FlintMatrix]:
    later_form = first.transition.transpose() * second.form * first.transition
    return _Stretch(second.transition * first.transition, first.form + later_form)


def _state_covariance(matrix: Any, ar: RationalVector, g: list[Any]) -> list[list[Any]]:
    """The Ω with Ω = F Ω Fᵀ + g gᵀ.

    Entry by entry, Ω[i, j] = Ω[i+1, j+1] + a_i a_j w_0 + a_i w_(j+1) + a_j w_(i+1) + g_i g_j,
    where w is the first row. Summing along each diagonal gives r equations for w.
    """
    r = len(ar)
    system = fmpq_mat(r, r + 1)  # Its last column belongs to w_r = 0, and is dropped.
    right = matrix(r, 1)
    for lag in range(r):
        system[lag, lag] += 1
        for i, j in enumerate(range(lag, r)):
            system[lag, 0] -= ar[i] * ar[j]
            system[lag, j + 1] -= ar[i]
            system[lag, i + 1] -= ar[j]
            right[lag, 0] += g[i] * g[j]
    options = {} if matrix is fmpq_mat else {"nonstop": True}  # NaN asks for more precision.
    square = matrix([row[:r] for row in system.tolist()])
    w = [*square.solve(right, **options).entries(), fmpq(0)]
    omega = [[fmpq(0)] * (r + 1) for _ in range(r + 1)]
    for i in reversed(range(r)):
        for j in range(r):
            carried = ar[i] * (ar[j] * w[0] + w[j + 1]) + ar[j] * w[i + 1]
            omega[i][j] = omega[i + 1][j + 1] + carried + g[i] * g[j]
    return [row[:r] for row in omega[:r]]
