"""Cases for the number type and the closed forms."""

import math
from fractions import Fraction

import gmpy2
import numpy as np
from gmpy2 import const_log2, const_pi, exp, lngamma, log, log2, mpfr, mpq, sqrt

import exactmdl as mdl
from exactmdl import codes, complexity, exact
from tests.differential import bulk
from tests.differential.definitions import (
    case,
    chance,
    counts,
    entropy,
    in_a_unit,
    integer,
    iterated,
    ln,
    polya,
    positive,
    table,
    universal,
)


@case
def elementary(rng):
    p, q, r = positive(rng), positive(rng), Fraction(rng.randint(-999, 999), 7)
    return rng.choice(
        [
            lambda: (exact.log(p), ln(p)),
            lambda: (exact.log2(p) - exact.log2(q), log2(mpfr(mpq(p / q)))),
            lambda: (exact.sqrt(p) - exact.sqrt(q), sqrt(mpfr(mpq(p))) - sqrt(mpfr(mpq(q)))),
            lambda: (exact.exp(r), exp(mpfr(mpq(r)))),
            lambda: (exact.log_gamma(p), lngamma(mpfr(mpq(p)))),
            lambda: (exact.log(p) * exact.sqrt(q), ln(p) * sqrt(mpfr(mpq(q)))),
            lambda: (r / exact.log(p + 2) ** 3, mpq(r) / ln(p + 2) ** 3),
            lambda: (
                exact.log(exact.sqrt(p) + exact.LOG_PI),
                log(sqrt(mpfr(mpq(p))) + log(const_pi())),
            ),
        ]
    )()


@case
def code_length(rng):
    p = positive(rng)
    return in_a_unit(rng, mdl.code_length(min(p, 1 / p)), abs(ln(p)))


@case
def log_star(rng):
    n = integer(rng) + 1
    return mdl.log_star(n), iterated(n)


@case
def universal_codes(rng):
    n, c, r = integer(rng) + 1, 2 + chance(rng), rng.randrange(5)
    return rng.choice(
        [
            lambda: in_a_unit(rng, mdl.universal_length(n), universal(n)),
            lambda: (mdl.universal_length(n, c).bits, iterated(n) + ln(c) / const_log2()),
            lambda: (codes.universal_density(n - chance(rng)), exp(-universal(n))),
            lambda: (codes.decimal_length(n, r).nats, universal(n) + r * log(10)),
            lambda: (complexity.neutral_length([n, 1]).nats, universal(n) + universal(1)),
        ]
    )()


@case
def kraft_sum(rng):
    ns = [n + 1 for n in counts(rng)]
    lengths = [mdl.CodeLength(bits=mdl.log_star(n)) for n in ns]
    return codes.kraft_sum(lengths), sum(gmpy2.exp2(-iterated(n)) for n in ns)


@case
def laplace(rng):
    n = counts(rng)
    return in_a_unit(rng, mdl.laplace(n), polya(n, 1))


@case
def kt(rng):
    n = counts(rng)
    return in_a_unit(rng, mdl.kt(n), polya(n, mpq(1, 2)))


@case
def dirichlet(rng):
    n = counts(rng)
    alpha = [rng.choice([chance, positive])(rng) for _ in n]
    return in_a_unit(rng, mdl.dirichlet(n, alpha), polya(n, alpha))


@case
def one_count_dwarfs_the_other(rng):
    n, k = rng.randrange(10 ** rng.randint(40, 1000)), rng.randrange(20)
    nats = sum(ln(n + i) for i in range(1, k + 2)) - ln(math.factorial(k))
    return in_a_unit(rng, mdl.laplace([n, k]), nats)


@case
def expansions(rng):
    a, b = (n % 10**18 + 1 for n in counts(rng, 2))
    n, variance = a + b, mpq(a * b, (a + b) ** 2)
    printed = entropy([a, b]) + ln(n) / 2
    corrected = printed - log(2 * const_pi() * variance) / 2 + (13 - 1 / variance) / (12 * n)
    return rng.choice(
        [
            (codes.laplace_expansion([a, b], 1).value.nats, corrected),
            (codes.laplace_expansion([a, b], "printed").error.nats, polya([a, b], 1) - printed),
            (codes.kt_expansion([a, b]).value.nats, printed + log(const_pi() / 2) / 2),
            (codes.fair_coin_expansion([a, b], 1).value.nats, corrected - n * const_log2()),
        ]
    )


@case
def near_tie(rng):
    (a, b), alpha = counts(rng, 2), rng.choice([1, Fraction(1, 2), chance(rng)])
    difference = mdl.dirichlet([a + 1, b], alpha) - mdl.dirichlet([a, b + 1], alpha)
    return in_a_unit(rng, difference, ln(Fraction(b + alpha, a + alpha)))


@case
def exact_tie(rng):
    n, alpha = counts(rng), rng.choice([1, Fraction(1, 2), chance(rng)])
    step = mdl.code_length(Fraction(n[0] + alpha, sum(n) + len(n) * alpha))
    return (mdl.dirichlet([n[0] + 1, *n[1:]], alpha) - mdl.dirichlet(n, alpha) - step).bits, 0


@case
def maximum_likelihood(rng):
    n = counts(rng)
    return in_a_unit(rng, codes.maximum_likelihood(n), entropy(n))


@case
def log_binomial(rng):
    a, b = counts(rng, 2)
    return in_a_unit(rng, codes.log_binomial(a + b, a), polya([a, b], 1) - ln(a + b + 1))


@case
def nml(rng):
    n = [rng.randrange(40) for _ in range(rng.randint(2, 5))]
    t = sum(n)
    binary = sum(math.comb(t, k) * k**k * (t - k) ** (t - k) for k in range(t + 1))
    sums = [1, mpq(binary, t**t)]
    for k in range(1, len(n) - 1):
        sums.append(sums[-1] + mpq(t, k) * sums[-2])
    if rng.random() < 0.3:
        return codes.nml_sum(t, len(n)), sums[-1]
    return in_a_unit(rng, mdl.nml(n), entropy(n) + ln(sums[-1]))


@case
def fair_coin_test(rng):
    n = counts(rng, 2)
    return in_a_unit(rng, mdl.fair_coin_test(n).statistic, polya(n, 1) - sum(n) * const_log2())


@case
def tables(rng):
    t = table(rng)
    cells, rows = [x for row in t for x in row], [sum(row) for row in t]
    columns = [sum(column) for column in zip(*t, strict=True)]
    if rng.random() < 0.5:
        return mdl.g_statistic(t), 2 * (entropy(rows) + entropy(columns) - entropy(cells))
    nats = polya(cells, 1) - polya(rows, len(columns)) - polya(columns, len(rows))
    return in_a_unit(rng, mdl.independence_test(t).statistic, nats)


@case
def network_scores(rng):
    t, size = table(rng), 12 * chance(rng)
    length, alpha = rng.choice([(codes.k2(t), 1), (codes.bdeu(t, size), size / len(t) / len(t[0]))])
    return in_a_unit(rng, length, sum(polya(row, alpha) for row in t))


@case
def stirling(rng):
    n = integer(rng) % 10**18 + 1
    leading = (n + mpq(1, 2)) * ln(n) - n + log(2 * const_pi()) / 2
    if rng.random() < 0.5:
        return codes.robbins_bounds(n)[0], leading + mpq(1, 12 * n + 1)
    return codes.stirling(n, 1).error.nats, lngamma(mpfr(n + 1)) - leading - mpq(1, 12 * n)


@case
def entropies_and_scores(rng):
    name = rng.choice(
        [
            *("entropy", "conditional_entropy", "mutual_information", "log_multinomial"),
            *("fnml", "qnml", "conditional_g_statistic"),
        ]
    )
    shape, bits, definition = bulk.FORMS[name]
    data = bulk.draw(
        np.random.default_rng(rng.randrange(2**32)), shape, min(bits, 6 if "nml" in name else 63)
    )
    given = data[0].reshape(shape).tolist()
    value = getattr(codes, name)(given)
    return (
        (value, definition(given))
        if name in bulk.UNITLESS
        else in_a_unit(rng, value, definition(given))
    )


@case
def gaussian_length(rng):
    values = [0, *(positive(rng) for _ in range(rng.randint(1, 5)))]
    return in_a_unit(rng, codes.gaussian_length(values), bulk.gaussian(list(map(mpq, values))))
