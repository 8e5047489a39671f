"""Each closed form on arrays, beside its definition in MPFR."""

import math
from functools import cache

import gmpy2
import numpy as np
from gmpy2 import const_log2, const_pi, lngamma, log, mpfr, mpq

from exactmdl import arrays
from tests.differential.definitions import entropy, iterated, ln, polya, universal

ROWS = 64  # Fewer would all take the exact path.


def cells(t):
    return [x for row in t for x in row]


def sums(t):
    return [sum(row) for row in t]


def independent(t):
    return polya(sums(t), len(t[0])) + polya(sums(zip(*t, strict=True)), len(t))


def g_statistic(t):
    return 2 * (entropy(sums(t)) + entropy(sums(zip(*t, strict=True))) - entropy(cells(t)))


def multinomial(n):
    return lngamma(mpfr(sum(n) + 1)) - sum(lngamma(mpfr(k + 1)) for k in n)


@cache
def shtarkov(n, m):
    whole = term = mpfr(1)
    for k in range(n):
        whole += (term := term * ((n - k) * (m - 1 + k)) / (n * (k + 1)))
    return log(whole)


def nml(n):
    return entropy(n) + shtarkov(sum(n), len(n))


def gaussian(x):
    mean = mpq(sum(x), len(x))
    variance = sum((k - mean) ** 2 for k in x) / len(x)
    return len(x) * (log(2 * const_pi()) + 1 + ln(variance)) / 2


# The shape of one input, the bits of its largest count, the definition in nats, and parameters.
def divergence(p, q):
    shares = ((mpq(x, sum(p)), mpq(y, sum(q))) for x, y in zip(p, q, strict=True))
    return sum(x * gmpy2.log(x / y) if y else gmpy2.inf() for x, y in shares if x)


FORMS = {
    "laplace": ((3,), 63, lambda n: polya(n, 1)),
    "kt": ((2,), 63, lambda n: polya(n, mpq(1, 2))),
    "dirichlet": ((2,), 63, lambda n: polya(n, [mpq(1, 3), 7]), ["1/3", 7]),
    "maximum_likelihood": ((4,), 63, entropy),
    "entropy": ((3,), 63, lambda n: entropy(n) / sum(n)),
    "laplace_regret": ((3,), 63, lambda n: polya(n, 1) - entropy(n)),
    "kt_regret": ((2,), 63, lambda n: polya(n, mpq(1, 2)) - entropy(n)),
    "dirichlet_regret": ((2,), 63, lambda n: polya(n, [mpq(1, 3), 7]) - entropy(n), ["1/3", 7]),
    "kl_divergence": ((2, 3), 63, lambda pair: divergence(*pair)),
    "log_multinomial": ((3,), 63, multinomial),
    "log_binomial": ((2,), 63, lambda n: multinomial([n[1], n[0] - n[1]])),
    "nml": ((3,), 10, nml),
    "fair_coin_test": ((2,), 63, lambda n: polya(n, 1) - sum(n) * const_log2()),
    "gaussian_length": ((4,), 63, gaussian),
    "free_table": ((2, 2), 63, lambda t: polya(cells(t), 1)),
    "independent_table": ((2, 3), 63, independent),
    "independence_test": ((2, 2), 63, lambda t: polya(cells(t), 1) - independent(t)),
    "g_statistic": ((2, 2), 63, g_statistic),
    "conditional_g_statistic": ((2, 2, 2), 63, lambda ts: sum(map(g_statistic, ts))),
    "conditional_entropy": ((2, 2), 63, lambda t: sum(map(entropy, t)) / sum(cells(t))),
    "mutual_information": ((3, 2), 63, lambda t: g_statistic(t) / (2 * sum(cells(t)))),
    "k2": ((2, 2), 63, lambda t: sum(polya(row, 1) for row in t)),
    "bdeu": ((2, 3), 63, lambda t: sum(polya(row, mpq(10, 6)) for row in t), 10),
    "fnml": ((2, 2), 10, lambda t: sum(map(nml, t))),
    "qnml": ((2, 2), 9, lambda t: nml(cells(t)) - nml(sums(t))),
    "log_star": ((), 63, iterated),
    "universal_length": ((), 63, universal),
}
UNITLESS = ("g_statistic", "conditional_g_statistic", "log_star")


def draw(rng, shape, bits):
    """Counts that are uniform, of any size, nearly equal or sparse. No input starts with 0."""
    shape, most = (ROWS, math.prod(shape)), (1 << int(rng.integers(3, bits + 1))) - 4
    data = rng.integers(0, most, shape)
    if (kind := rng.integers(4)) == 1:
        data >>= rng.integers(0, most.bit_length(), shape)
    elif kind == 2:
        data = data[:, :1] + rng.integers(0, 3, shape)
    elif kind == 3:
        data *= rng.integers(0, 2, shape)
    data[:, 0] |= 1
    return data


def run(values, seed):
    """Check at least this many doubles. Return how many, and a line for each disagreement."""
    batches, failures = -(-values // ROWS), []
    for index in range(batches):
        rng, name = np.random.default_rng([seed, index]), list(FORMS)[index % len(FORMS)]
        shape, bits, definition, *parameters = FORMS[name]
        data = draw(rng, shape, bits).reshape(ROWS, *shape)
        unit = {} if name in UNITLESS else {"unit": ["bits", "nats"][rng.integers(2)]}
        if name == "log_binomial":
            data = np.sort(data)[:, ::-1]
        if name == "kl_divergence":
            data[:, 1, -1] |= 1
        given = data.swapaxes(0, 1) if name in ("log_binomial", "kl_divergence") else [data]
        ours = getattr(arrays, name)(*given, *parameters, **unit)
        for row, got in zip(data.tolist(), getattr(ours, "statistic", ours), strict=True):
            with gmpy2.context(precision=600):
                truth = definition(row) / (const_log2() if unit.get("unit") == "bits" else 1)
                expected = float(truth) if abs(truth) > 2**-450 else 0.0
            if got != expected:
                failures.append(f"arrays.{name}({row}, {unit}) gave {got}, not {expected}")
    return batches * ROWS, failures
