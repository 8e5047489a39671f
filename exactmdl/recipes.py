"""Accurate float code to copy. Each function is the `verify` quantity of the same name.

The textbook formulas subtract terms near n ln n, and so lose most digits of a short length. These
add terms that hardly cancel. No search has found an error above 3 ulps, for counts up to 2^63 and
parameters from 1e-300 up. That is evidence, not proof. Arguments are not checked.

To port: sums of counts, and in `g_statistic` products of two, must be exact integers. `math.fsum`
is a compensated sum, and `_Wide` is any float of 64 bits or more, such as x86's long double.
"""

import math

_SMALL = 20  # From here on, five terms of Stirling's series are enough; and 20! is below 2^63.
_LOG2_E = 1.4426950408889634
_LOG2_E_REST = 2.0355273740931033e-17


def _stirling(x: float) -> float:
    """ln x! − ln[√(2πx) (x/e)^x], for x ≥ 20."""
    y = 1 / x / x
    return (1 / 12 - y * (1 / 360 - y * (1 / 1260 - y * (1 / 1680 - y / 1188)))) / x


def _excess(n: int) -> float:
    """log n! − n log(n/e), which is small."""
    if n < _SMALL:
        return math.log2(math.factorial(n) / math.pow(n, n) * math.exp(n))
    return math.log2(math.tau * n) / 2 + _stirling(n) * _LOG2_E


_EXCESSES = [_excess(n) for n in range(4096)]  # Only for speed.


def _surprise(count: int, n: int) -> float:
    """log(n/count). Near 1, the quotient would round away the digits of its logarithm."""
    if 3 * count > 2 * n:
        return math.log1p((n - count) / count) * _LOG2_E
    return math.log2(n / count)


def _log_multinomial(counts: list[int]) -> float:
    """log[n! / Π c!], as Σ c log(n/c) and what Stirling's formula adds."""
    n = sum(counts)
    if n <= _SMALL:
        return math.log2(math.factorial(n) // math.prod(map(math.factorial, counts)))
    terms, repeats = [_excess(n)], dict.fromkeys(counts, 0)
    for c in counts:
        repeats[c] += 1
    for c, times in repeats.items():
        if c:
            excess = _EXCESSES[c] if c < 4096 else _excess(c)
            terms += times * c * _surprise(c, n), -times * excess
    return math.fsum(terms)


def log_binomial(n: int, k: int) -> float:
    """log C(n, k), in bits.

    >>> round(log_binomial(10**18, 135), 9)
    7306.81394908
    """
    return _log_multinomial([k, n - k])


def laplace(counts: list[int]) -> float:
    """log[(n + m − 1)! / ((m − 1)! Π c!)], in bits.

    >>> round(laplace([0, 10**12]), 13)
    39.8631371386498
    """
    return _log_multinomial([*counts, len(counts) - 1])


def entropy(counts: list[int]) -> float:
    """Σ (c/n) log(n/c), in bits.

    >>> round(entropy([0, 1, 3]), 14)
    0.81127812445913
    """
    n = sum(counts)
    return math.fsum(c / n * _surprise(c, n) for c in counts if c)


def _binary_nml_sum(n: int) -> float:
    """C(n, 2) = Σ_k n!/((n − k)! n^k), which is 1 + Ramanujan's Q(n)."""
    if n > 10_000:
        roots = 1 + (1 / 12 + (1 / 288 - 139 / 51840 / n) / n) / n
        return math.sqrt(math.pi * n / 2) * roots + (2 / 3 - (4 / 135 - 8 / 2835 / n) / n)
    terms = [1.0]
    while terms[-1] > 1e-18:
        terms.append(terms[-1] * (n + 1 - len(terms)) / n)
    return math.fsum(terms)


def nml(counts: list[int]) -> float:
    """Σ c log(n/c) + log C(n, m), in bits, where C(n, j + 2) = C(n, j + 1) + (n/j) C(n, j).

    >>> round(nml([1, 1]), 14)
    3.32192809488736
    """
    n = sum(counts)
    if n == 0:
        return 0.0
    terms = [c * _surprise(c, n) for c in counts if c]
    growth = _binary_nml_sum(n) - 1  # C(n, j + 1)/C(n, j) − 1, as C itself would overflow.
    for j in range(1, len(counts)):
        terms.append(math.log2(1 + growth) if growth > 1 else math.log1p(growth) * _LOG2_E)
        growth = n / (j + j * growth)
    return math.fsum(terms)


class _Wide:
    """A number as the sum of two floats, for the few steps that need a few more bits."""

    def __init__(self, *terms: float) -> None:
        self.high = math.fsum(terms)
        self.low = math.fsum((*terms, -self.high))

    @staticmethod
    def of(n: int) -> "_Wide":
        return _Wide(float(n), n - int(float(n)))

    def __add__(self, other: "_Wide") -> "_Wide":
        return _Wide(self.high, self.low, other.high, other.low)

    def __sub__(self, other: "_Wide") -> "_Wide":
        return _Wide(self.high, self.low, -other.high, -other.low)

    def __mul__(self, other: "_Wide") -> "_Wide":
        (a, b), (c, d) = self._halves(), other._halves()
        return _Wide(a * c, a * d, b * c, b * d)

    def __truediv__(self, other: "_Wide") -> "_Wide":
        guess = self.high / other.high
        return _Wide(guess, (self - other * _Wide(guess)).high / other.high)

    def _halves(self) -> tuple[float, float]:
        """The first 26 bits, whose products are exact, and the rest (Veltkamp)."""
        scaled = self.high * (2**27 + 1)
        first = scaled - (scaled - self.high)
        return first, self.high - first + self.low

    def log(self) -> "_Wide":
        return _Wide(math.log(self.high), self.low / self.high)

    def log1p(self) -> "_Wide":
        return _Wide(math.log1p(self.high), self.low / (1 + self.high))


def _run(count: int, alpha: float, rest: _Wide) -> _Wide:
    """Σ ln(1 + rest/(alpha + j)) over j < count: the nats for one symbol, `count` times in a row.

    `rest` is the weight of the other symbols. Stirling's formula sums all but the first few terms.
    """
    first = min(count, max(0, math.ceil(_SMALL - alpha)))
    terms = [math.log1p(rest.high / (alpha + j)) for j in range(first)]
    if terms and terms[0] == math.inf:
        terms[0] = math.log(rest.high) - math.log(alpha)
    if first == count:
        return _Wide(*terms)
    x, r, c = _Wide(alpha, first), rest, _Wide.of(count - first)
    xr, xc, xrc = x + r, x + c, x + r + c
    terms += _stirling(xrc.high), -_stirling(xr.high), -_stirling(xc.high), _stirling(x.high)
    gains = c * (r / xc).log1p() + r * (c / xr).log1p()
    return _Wide(*terms) + gains - (x - _Wide(0.5)) * (r * c / (x * xrc)).log1p()


def dirichlet(counts: list[int], alpha: float) -> float:
    """log[Γ(n + mα)/Γ(mα) · Π Γ(α)/Γ(c + α)], in bits, by coding the symbols in sorted order.

    >>> dirichlet([3, 5], 1e17)
    8.0
    """
    alpha = min(alpha, 1e100)  # Any larger one gives the same float, and its square overflows.
    nats, rest = _Wide(), _Wide(len(counts) - 1) * _Wide(alpha)
    for count in filter(None, counts):
        nats += _run(count, alpha, rest)
        rest += _Wide.of(count)
    return (nats * _Wide(_LOG2_E, _LOG2_E_REST)).high


def kt(counts: list[int]) -> float:
    """The Krichevsky–Trofimov length, `dirichlet` with α = ½, in bits.

    >>> kt([1, 1])
    3.0
    """
    return dirichlet(counts, 0.5)


def bdeu(table: list[list[int]], sample_size: float = 1.0) -> float:
    """Σ dirichlet(row, sample_size/cells), in bits.

    >>> round(bdeu([[1, 0, 0]]), 14)
    1.58496250072116
    """
    alpha = sample_size / (len(table) * len(table[0]))
    return math.fsum(dirichlet(row, alpha) for row in table)


def _deviance(o: int, e: int) -> _Wide:
    """o ln(o/e) − (o − e), which is never negative, by a series where it cancels (Loader)."""
    difference = _Wide.of(o - e)
    if o == 0 or o == e:
        return _Wide.of(e - o)
    if not e < 4 * o < 16 * e:
        return _Wide.of(o) * (_Wide.of(o) / _Wide.of(e)).log() - difference
    v = difference / _Wide.of(o + e)
    square, series = v.high**2, 0.0
    for odd in range(75, 1, -2):  # |v| < 0.6, so later terms are below 2^−53 of the first.
        series = series * square + 1 / odd
    return v * (difference + _Wide.of(2 * o) * v * v * _Wide(series))


def g_statistic(table: list[list[int]]) -> float:
    """G² = 2 Σ [o ln(o/e) − (o − e)], with o and e multiplied by n to make them integers.

    >>> f"{g_statistic([[4721, 4722], [4720, 4721]]):.14e}"
    '2.37595393955556e-12'
    """
    columns = [sum(column) for column in zip(*table, strict=True)]
    n, total = sum(columns), _Wide()
    for row in table:
        margin = sum(row)
        for count, column in zip(row, columns, strict=True):
            total += _deviance(count * n, margin * column)
    return 2 * (total / _Wide.of(n)).high if n else 0.0
