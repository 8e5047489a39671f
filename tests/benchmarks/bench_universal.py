"""Context trees, coding, countable classes, programs and supervised classes, beside scripts."""

import random
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache, partial
from itertools import count, product
from math import ceil, gcd, prod

import mpmath

from exactmdl.models import Bernoulli
from exactmdl.models.arithmetic_coding import arithmetic_decode, arithmetic_encode
from exactmdl.models.context_tree import ctw
from exactmdl.models.monotone_machine import run_machine
from exactmdl.prediction.classes.countable import CountableClass
from exactmdl.prediction.classes.programs import ProgramClass
from exactmdl.prediction.classes.rational_bernoulli import RationalBernoulli
from exactmdl.prediction.densities import StepDensity
from exactmdl.prediction.supervised import ClassifierClass, DensityClass
from tests.benchmarks.harness import Row

THETA = Fraction(3, 10)


def bits(length):
    return "".join(random.choices("01", (7, 3), k=length))


def prepare_ctw(length, depth):
    x = bits(length)

    @cache
    def estimate(zeros, ones):
        return mpmath.beta(zeros + 0.5, ones + 0.5) / mpmath.pi

    def by_levels():
        past = "0" * depth + x
        grams = Counter(past[t : t + depth + 1] for t in range(length))
        contexts = {gram[:-1] for gram in grams}
        level = {s: (n := (grams[s + "0"], grams[s + "1"]), estimate(*n)) for s in contexts}
        for _ in range(depth):
            parents = defaultdict(lambda: ((0, 0), 1))
            for s, ((zeros, ones), value) in level.items():
                (more_zeros, more_ones), other = parents[s[1:]]
                parents[s[1:]] = (zeros + more_zeros, ones + more_ones), value * other
            level = {s: (n, (estimate(*n) + split) / 2) for s, (n, split) in parents.items()}
        return float(-mpmath.log(level[""][1], 2))

    return lambda: float(ctw(x, depth, 2).bits), mpmath.workdps(30)(by_levels)


def prepare_coding(length):
    x, coin = bits(length), Bernoulli(THETA)

    def in_fractions():
        low, width = Fraction(0), Fraction(1)
        for bit in x:
            cut = width * (1 - THETA)
            low, width = (low + cut, width * THETA) if bit == "1" else (low, cut)
        scale = 2 << (ceil(1 / width) - 1).bit_length()
        point, found = Fraction(ceil(low * scale), scale), []
        for _ in x:
            found.append(point >= 1 - THETA)
            point = (point - 1 + THETA) / THETA if found[-1] else point / (1 - THETA)
        return found

    return lambda: arithmetic_decode(coin, arithmetic_encode(coin, x), length), in_fractions


def prepare_rational(length, ones):
    x = "1" * ones + "0" * (length - ones)

    def scan():
        k, best = x.count("1"), (0, 0)
        peak = Fraction(k, length) ** k * Fraction(length - k, length) ** (length - k)
        for q in count(1):
            weight = Fraction(2, 8 ** q.bit_length())
            if best[0] > weight * peak:
                break
            for theta in (Fraction(min(k * q // length + up, q), q) for up in (0, 1)):
                best = max(best, (weight * theta**k * (1 - theta) ** (length - k), -theta))
        return -best[1]

    return lambda: RationalBernoulli().select(x), scan


def prepare_rational_mixture(length, most):
    x = bits(length)
    pairs = [(p, q) for q in range(1, most + 1) for p in range(q + 1) if gcd(p, q) == 1]

    def in_fractions():
        k = x.count("1")
        return sum(
            Fraction(2 * p**k * (q - p) ** (length - k), 8 ** q.bit_length() * q**length)
            for p, q in pairs
        )

    return lambda: RationalBernoulli().mixture(x, members=len(pairs)), in_fractions


def prepare_countable(length):
    x = "".join(random.choices("01", (1, 3), k=length))

    def member(i):
        return Bernoulli(Fraction(i + 1, i + 2)), Fraction(1, 2 << i)

    def scan():
        k, best = x.count("1"), (0, 0)
        for i in count(1):
            theta, weight = Fraction(i, i + 1), Fraction(1, 1 << i)
            best = max(best, (weight * theta**k * (1 - theta) ** (length - k), theta))
            if best[0] > weight:
                break
        return best[1]

    return lambda: CountableClass(member, lambda k: Fraction(1, 1 << k)).select(x), scan


def prepare_complexity(x, longest):
    def every_input():
        inputs = ("".join(p) for n in count() for p in product("01", repeat=n))
        return next(p for p in inputs if run_machine(p, 4 * len(x)).startswith(x))

    return lambda: ProgramClass(longest, 20).monotone_complexity(x), every_input


def noisy_threshold(edge, u):
    return (THETA, 1 - THETA) if u > edge else (1 - THETA, THETA)


def prepare_classification(length):
    models, weights = [partial(noisy_threshold, edge) for edge in range(8)], [Fraction(1, 8)] * 8
    inputs = random.choices(range(8), k=length)
    labels = [random.choices((0, 1), models[3](u))[0] for u in inputs]

    def in_fractions():
        scores = [
            prod(model(u)[y] for u, y in zip(inputs, labels, strict=True)) for model in models
        ]
        return [sum(s * m(4)[1] for s, m in zip(scores, models, strict=True)) / sum(scores)]

    return lambda: ClassifierClass(models, weights, 2).predict(
        inputs, labels, 4, "bayes"
    ), in_fractions


def prepare_density_loss(horizon):
    rows = [(Fraction(i, 5), 1 - Fraction(i, 5)) for i in range(1, 5)]
    models = [lambda u, row=row: StepDensity([u, u + 1, u + 2], row) for row in rows]

    def by_counts():
        total, real = 0, [[mpmath.mpf(p.numerator) / p.denominator for p in row] for row in rows]
        for t in range(horizon):
            for k in range(t + 1):
                scores = [a**k * b ** (t - k) for a, b in real]
                q = sum(s * a for s, (a, _) in zip(scores, real, strict=True)) / sum(scores)
                overlap = mpmath.sqrt(q * real[1][0]) + mpmath.sqrt((1 - q) * real[1][1])
                total += mpmath.binomial(t, k) * scores[1] * 2 * (1 - overlap)
        return float(total)

    def ours():
        densities = DensityClass(models, ["1/4"] * 4)
        return float(
            densities.expected_loss(models[1], range(horizon), rule="bayes", loss="hellinger")
        )

    return ours, mpmath.workdps(30)(by_counts)


ROWS = [
    *(
        Row(f"ctw, {n:,} bits, depth {d}", "Counter and mpmath", partial(prepare_ctw, n, d))
        for n, d in ((30, 3), (10**6, 8), (30_000, 24))
    ),
    *(
        Row(f"arithmetic coding and back, {n:,} bits", "Fraction", partial(prepare_coding, n))
        for n in (50, 5000)
    ),
    *(
        Row(
            f"rational Bernoulli selection, {k:,} ones in {n:,}",
            "Fraction scan, two numerators a denominator",
            partial(prepare_rational, n, k),
        )
        for n, k in ((1000, 381), (1000, 1), (30_000, 11_459))
    ),
    Row(
        "rational Bernoulli mixture, 1,000 bits, q ≤ 40",
        "Fraction sum, no tail",
        partial(prepare_rational_mixture, 1000, 40),
    ),
    *(
        Row(f"countable selection, {n:,} bits", "Fraction scan", partial(prepare_countable, n))
        for n in (12, 1000)
    ),
    Row("monotone complexity of 1010…", "every input", partial(prepare_complexity, "10" * 8, 10)),
    Row("monotone complexity of 0110…", "every input", partial(prepare_complexity, "0110" * 8, 16)),
    *(
        Row(f"classification, {n:,} examples", "Fraction", partial(prepare_classification, n))
        for n in (20, 20_000)
    ),
    *(
        Row(f"density loss, {n} inputs", "mpmath over counts", partial(prepare_density_loss, n))
        for n in (10, 150)
    ),
]
