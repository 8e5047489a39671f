"""Stirling's series, and the ball for ln Γ that every count-based code length needs."""

from functools import cache, lru_cache

from flint import arb, arb_poly, fmpq

_HALF, _ONE = arb(0.5), arb(1)
# flint's lgamma spends most of a short evaluation on choosing and bounding Stirling's terms. Up to
# this precision, and for 2^8 ≤ z < 2^256, it is faster to keep them.
_MOST_PRECISION = 256
_LEAST_MAGNITUDE = 8  # A smaller z needs more terms, and in the end the series is too coarse.
_MAGNITUDE_BOUND = 256  # One polynomial is kept for each magnitude, so their range must end.
COMMON_COUNT = 2**14  # Counts below this recur, so their balls are kept.


def stirling_coefficient(k: int) -> fmpq:
    """Return c_k = B_2k / (2k (2k − 1)).

    ln Γ(z) ~ (z − ½) ln z − z + ½ ln 2π + Σ c_k z^(1−2k). For real z > 0 the remainder is smaller
    than the first omitted term, and has its sign.
    """
    return fmpq.bernoulli(2 * k) / (2 * k * (2 * k - 1))


@cache
def _stirling_tail(precision: int, magnitude: int) -> arb_poly:
    """Return the polynomial ½ ln 2π + Σ c_k w^(2k−1).

    Its constant term is widened by the remainder for every z = 1/w ≥ 2^magnitude.
    """
    coefficients = [(2 * arb.pi()).log() / 2]
    k = 1
    while True:
        omitted = abs(stirling_coefficient(k)) / 2 ** (magnitude * (2 * k - 1))
        if omitted * 2**precision < 2**magnitude:
            coefficients[0] += arb(0, arb(omitted))
            return arb_poly(coefficients)
        coefficients += [arb(stirling_coefficient(k)), arb(0)]
        k += 1


def _enclose(p: int, q: int, precision: int) -> arb:
    z = arb(p) if q == 1 else arb(p) / q
    magnitude = (p // q).bit_length() - 1
    if precision > _MOST_PRECISION or not _LEAST_MAGNITUDE <= magnitude < _MAGNITUDE_BOUND:
        return z.lgamma()
    tail: arb = _stirling_tail(precision, magnitude)(_ONE / z)
    return (z - _HALF) * z.log() - z + tail


_cached_enclose = lru_cache(maxsize=2 * COMMON_COUNT)(_enclose)  # room for integers and halves


def log_gamma_ball(p: int, q: int, precision: int) -> arb:
    """Enclose ln Γ(p/q) for positive integers p and q, at the current precision."""
    if p < COMMON_COUNT and precision <= _MOST_PRECISION:
        return _cached_enclose(p, q, precision)
    return _enclose(p, q, precision)
