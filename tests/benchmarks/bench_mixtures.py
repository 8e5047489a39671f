"""Bayes square losses of classes of three, beside scripts on `arb_mat`.

Member 0 is the truth μ, and u and v are the odds of the others against it. A history adds
μ (Au² + 2Buv + Cv²)/(1 + u + v)² to the loss. As μ, u and v are products over the counts, two
matrix products give the tops and the bottoms for a whole block of counts.
"""

from bisect import bisect_left
from fractions import Fraction
from functools import cache, partial
from itertools import chain, compress
from math import comb
from operator import mul, truediv

from flint import arb, arb_mat, ctx

from exactmdl.models import IID, Bernoulli, Markov
from exactmdl.prediction import ModelClass, expected_loss
from tests.benchmarks.balls import THREE, TINY, ball, digits, double, powers, rows, window
from tests.benchmarks.harness import Row

COINS = rows((3, 2), (17, 12), (19, 12))
FOUR = rows((4, 3, 2, 1), (10, 10, 5, 4), (13, 8, 7, 3))
CHAINS = rows((2, 1), (18, 11), (22, 9)), rows((2, 3), (13, 16), (11, 20))  # After a 0, and a 1.


def factors(members, symbol, horizon):
    """The factors of μ, u and v, for each count of one symbol."""
    p, q, r = (row[symbol] for row in members)
    return list(zip(*(powers(ball(x), horizon) for x in (p, q / p, r / p)), strict=True))


def form(members):
    """A, 2B and C. No loss exceeds A + C."""
    true, *others = members
    d, e = ([q - p for p, q in zip(true, row, strict=True)] for row in others)
    return [ball(k * sum(map(mul, a, b))) for k, a, b in ((1, d, d), (2, d, e), (1, e, e))]


def diagonal(entries):
    return arb_mat([[x * (i == j) for j in range(len(entries))] for i, x in enumerate(entries)])


ONE, SQUARE = arb(1), diagonal([1, 2, 1, 2, 2, 1])


def terms(u, v, *masses):
    """One side's factors of the terms of the top, for each mass, and of the bottom."""
    squares = u * u, u * v, v * v
    return [mass * x for mass in masses for x in squares], [*squares, u, v, ONE]


def as_rows(found, scales):
    tops, bottoms = map(arb_mat, zip(*found, strict=True))
    return tops * scales, bottoms * SQUARE


def as_columns(found):
    return [arb_mat(part).transpose() for part in zip(*found, strict=True)]


def block(left, right):
    return (left[0] * right[0]).entries(), (left[1] * right[1]).entries()


def groups(members, symbols, horizon):
    """For each number of draws from one or two symbols, the terms of the likely counts."""
    first, *second = (factors(members, a, horizon) for a in symbols)
    if not second:
        return [[terms(u, v, mass)] for mass, u, v in first]
    p = float(members[0][symbols[0]] / sum(members[0][a] for a in symbols))

    def likely(s):
        for k in range(s + 1):
            if (ways := comb(s, k)) * p**k * (1 - p) ** (s - k) > TINY:
                (m, u, v), (n, x, y) = first[k], second[0][s - k]
                yield terms(u * x, v * y, ways * m * n)

    return [list(likely(s)) for s in range(horizon)]


@ctx.workprec(96)
def iid_loss(members, horizon):
    """A block has s draws from the first two symbols, and m from the rest."""
    scales, p = diagonal(form(members)), float(sum(members[0][:2]))
    lefts = [as_rows(group, scales) for group in groups(members, (0, 1), horizon)]
    rights = list(map(as_columns, groups(members, range(2, len(members[0])), horizon)))
    total = sum(
        ways * sum(map(truediv, *block(left, right)))
        for s, left in enumerate(lefts)
        for m, right in enumerate(rights[: horizon - s])
        if (ways := comb(s + m, s)) * p**s * (1 - p) ** m > TINY
    )
    return double(total + arb(0, 3 * horizon**2 * TINY) * scales.trace())


@ctx.workprec(96)
def markov_loss(horizon, band=10):
    """A block has i switches from 0 and j from 1. Its rows and columns count the repeats."""
    stays = [factors(CHAINS[a], a, horizon) for a in (0, 1)]
    exits = [factors(CHAINS[a], 1 - a, horizon) for a in (0, 1)]

    @cache
    def side(a, i):
        """The likely repeats of a, with two masses: if the history ends in 0, and if in 1."""
        p, (switches, x, y), ks, found = float(CHAINS[a][0][a]), exits[a][i], [], []
        for k, (mass, u, v) in enumerate(stays[a][: horizon - 2 * i + 1]):
            if (ways := comb(k + i, k)) * p**k * (1 - p) ** i > TINY:
                both = ways, ways * i // (k + i) if k else 1
                ks.append(k)
                found.append(
                    terms(u * x, v * y, *(w * mass * switches for w in both[:: 1 - 2 * a]))
                )
        return ks, found

    columns = cache(lambda j, width: as_columns(side(1, j)[1][:width]))
    total, after_0, after_1 = arb(0), *map(form, CHAINS)
    for i in range(horizon // 2):
        for j in range(max(i - 1, 0), i + 2):
            scales = diagonal([x * (j >= i) for x in after_0] + [x * (i >= j) for x in after_1])
            (zeros, left), (ones, _) = side(0, i), side(1, j)
            widths = [w for k in zeros if (w := bisect_left(ones, horizon - 1 - i - j - k))]
            for start in range(0, len(widths), band):
                part = widths[start : start + band]
                width = min(part[0] + -part[0] % 4, len(ones))
                pair = block(as_rows(left[start : start + len(part)], scales), columns(j, width))
                if part[-1] < width:
                    fits = list(chain.from_iterable([1] * w + [0] * (width - w) for w in part))
                    pair = (compress(entries, fits) for entries in pair)
                total += sum(map(truediv, *pair))
    return double(total / 2 + arb(0, 6 * horizon**2 * TINY) * sum(map(abs, after_0 + after_1)))


@ctx.workprec(128)
def coins_loss(horizon, count, band=16):
    """The rows of a block count the ones, and serve `band` steps. Its one column is a step."""
    zeros, ones = (factors(COINS, a, horizon) for a in (0, 1))
    (_, x, y), scales, total = zeros[1], diagonal(form(COINS)), arb(0)
    found = [terms(u / x**k, v / y**k, m / arb.fac_ui(k)) for k, (m, u, v) in enumerate(ones)]
    rest = [m / arb.fac_ui(k) for k, (m, _, _) in enumerate(zeros)]
    for n, (_, u, v) in enumerate(zeros):
        if not n % band:
            low, high = (window(m, COINS[0][1], 39) for m in (n, n + band))
            left = as_rows(found[low.start : high.stop], scales)
        losses = map(truediv, *block(left, as_columns([terms(u, v, arb.fac_ui(n))])))
        total += sum(map(mul, rest[n - low.start :: -1], losses))
    return digits(total + 2 * horizon * arb(0, arb(-2 * 39).exp()) * scales.trace(), count)


def bayes_loss(members, horizon):
    models = ModelClass(members, [Fraction(1, 3)] * 3)
    return expected_loss(members[0], models.predictor("bayes"), horizon)


def prepare_iid(members, horizon):
    models = list(map(IID, members))
    return lambda: float(bayes_loss(models, horizon)), partial(iid_loss, members, horizon)


def prepare_markov(horizon):
    models = [Markov(transitions) for transitions in zip(*CHAINS, strict=True)]
    return lambda: float(bayes_loss(models, horizon)), partial(markov_loss, horizon)


def prepare_coins(horizon, count):
    models = [Bernoulli(theta) for _, theta in COINS]
    return lambda: f"{bayes_loss(models, horizon):.{count}g}", partial(coins_loss, horizon, count)


PRODUCTS = "arb_mat products over the likely counts"
ROWS = [
    Row("Bayes loss, 3 binary Markov chains, horizon 200", PRODUCTS, partial(prepare_markov, 200)),
    Row(
        "Bayes loss, 3 models on 3 symbols, horizon 200", PRODUCTS, partial(prepare_iid, THREE, 200)
    ),
    Row("Bayes loss, 3 models on 4 symbols, horizon 60", PRODUCTS, partial(prepare_iid, FOUR, 60)),
    Row(
        "Bayes loss to 30 digits, 3 coins, horizon 1,000",
        PRODUCTS,
        partial(prepare_coins, 1000, 30),
    ),
]
