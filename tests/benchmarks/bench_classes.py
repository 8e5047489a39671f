"""Predictions, selections, context trees and coding, beside short scripts on flint and numpy."""

import random
from fractions import Fraction
from functools import partial

import numpy as np
from flint import arb, ctx, fmpq, fmpz
from scipy.special import gammaln

from exactmdl.models import KT, Bernoulli, ContextTree, arithmetic_encode, ctw
from exactmdl.prediction import ModelClass, selections
from tests.benchmarks.harness import Row

Q = 101  # The coins are p/Q.


def bits(length):
    return random.choices((0, 1), (3, 2), k=length)


def coins():
    return ModelClass([Bernoulli(Fraction(p, Q)) for p in range(1, Q)])


def log_likelihoods(x):
    theta, ones = np.arange(1, Q) / Q, x.count(1)
    return theta, ones * np.log(theta) + (len(x) - ones) * np.log1p(-theta)


def prepare_bayes(length):
    x, models = bits(length), coins()

    def in_integers():
        ones, zeros = x.count(1), x.count(0)
        masses = [fmpz(p) ** ones * fmpz(Q - p) ** zeros for p in range(1, Q)]
        return fmpq(sum(p * mass for p, mass in enumerate(masses, 1)), Q * sum(masses))

    def in_floats():
        theta, scores = log_likelihoods(x)
        return np.average(theta, weights=np.exp(scores - scores.max()))

    return lambda: models.predict(x, "bayes"), in_integers, in_floats


def prepare_static(length):
    xs, models = [bits(length) for _ in range(100)], coins()  # One call is too short to time.

    def in_balls(x):
        ones, zeros = x.count(1), x.count(0)
        masses = [arb(p) ** ones * arb(Q - p) ** zeros for p in range(1, Q)]
        top = max(masses)
        close = [p for p, mass in enumerate(masses, 1) if not mass < top]
        return fmpq(max(close, key=lambda p: fmpz(p) ** ones * fmpz(Q - p) ** zeros), Q)

    return (
        lambda: [models.predict(x, "static") for x in xs],
        lambda: [in_balls(x) for x in xs],
        lambda: [log_likelihoods(x)[1].argmax() for x in xs],
    )


def prepare_selections(length):
    x, models = bits(length), ModelClass([Bernoulli("2/5"), KT(2)])

    def in_balls():
        odds, counts, chosen = arb(1), [0, 0], [0]
        for t, a in enumerate(x):
            odds = odds * (5 * (2 * counts[a] + 1)) / ((2 * t + 2) * (3 - a))
            counts[a] += 1
            chosen.append(1 if odds > 1 else 0 if odds < 1 else None)
        return chosen

    return lambda: selections(models, x), in_balls


def prepare_ctw(length, depth):
    x = np.array(bits(length), np.uint8)

    def counted():
        past, keys = np.concatenate([np.zeros(depth, np.uint8), x]), x.astype(np.uint16)
        for lag in range(depth):
            keys |= past[lag : lag + length].astype(np.uint16) << lag + 1
        return np.bincount(keys, minlength=2 << depth).reshape(-1, 2)

    def in_balls():
        def estimates(counts):
            half = arb(0.5)
            return [half.rising(a) * half.rising(b) / arb.fac_ui(a + b) for a, b in counts.tolist()]

        counts = counted()
        values = estimates(counts)
        while len(counts) > 1:
            counts = counts[::2] + counts[1::2]
            triples = zip(estimates(counts), values[::2], values[1::2], strict=True)
            values = [(own + left * right) / 2 for own, left, right in triples]
        return float(-values[0].log_base(2))

    def in_floats():
        def estimates(counts):
            return gammaln(counts + 0.5).sum(1) - gammaln(counts.sum(1) + 1) - np.log(np.pi)

        counts = counted()
        values = estimates(counts)
        while len(counts) > 1:
            counts = counts[::2] + counts[1::2]
            values = np.logaddexp(estimates(counts), values[::2] + values[1::2]) - np.log(2)
        return -values[0] / np.log(2)

    return lambda: float(ctw(x, depth, 2).bits), ctx.workprec(128)(in_balls), in_floats


def prepare_tree_coding(length, depth):
    x = bits(length)

    def in_rationals():
        """F is the sum of P_w(x<ₜ 0) over the times of a 1. Here every P_w is dyadic."""
        past, tree, low = (0,) * depth, {}, fmpq(0)
        unseen = (0, 0), fmpq(1), fmpq(1)

        def path(a):
            nodes, below = {}, None
            for level in range(depth, -1, -1):
                (zeros, ones), own, _ = tree.get(past[:level], unseen)
                own *= fmpq(2 * (ones if a else zeros) + 1, 2 * (zeros + ones + 1))
                if below is None:
                    below = own
                else:
                    below = (
                        own + below * tree.get((*past[:level], 1 - past[level]), unseen)[2]
                    ) / 2
                nodes[past[:level]] = (zeros + 1 - a, ones + a), own, below
            return nodes

        for a in x:
            if a:
                low += path(0)[()][2]
            tree.update(path(a))
            past = (a, *past[:-1])
        size = int((1 / tree[()][2]).ceil() - 1).bit_length() + 1
        return format(int((low * 2**size).ceil()), f"0{size}b")

    return lambda: arithmetic_encode(ContextTree(depth, 2), x), in_rationals


def prepare_byte_coding(length):
    x = bytes(random.Random(length).choices(range(256), [1 / k for k in range(1, 257)], k=length))

    def in_integers():
        """Only each symbol's own cell is found. Cells join in runs, and then in a balanced tree."""
        widths, sixteens, cells = [1] * 256, [16] * 16, []
        for start in range(0, length, 24):
            low, width, whole = 0, 1, 1
            for t, a in enumerate(x[start : start + 24], start + 128):
                below = sum(sixteens[: a >> 4]) + sum(widths[a & 240 : a])
                low, width, whole = low * 2 * t + width * below, width * widths[a], whole * 2 * t
                widths[a] += 2
                sixteens[a >> 4] += 2
            cells.append((fmpz(low), fmpz(width), fmpz(whole)))
        while len(cells) > 1:
            pairs = zip(cells[::2], cells[1::2], strict=False)
            joined = [(a * f + b * d, b * e, c * f) for (a, b, c), (d, e, f) in pairs]
            cells = joined + cells[2 * len(joined) :]
        low, width, whole = cells[0]
        size = ((whole - 1) // width).bit_length() + 1
        return format(int(-(-(low << size) // whole)), f"0{size}b")

    return lambda: arithmetic_encode(KT(256), x), in_integers


ROWS = [
    Row("Bayes prediction, 100 coins, 10,000 bits", "fmpz powers", partial(prepare_bayes, 10**4)),
    Row(
        "static prediction, 100 coins, 100 histories of 1,000 bits",
        "Arb powers",
        partial(prepare_static, 1000),
    ),
    Row(
        "selections, a coin and KT, 10^5 bits",
        "Arb odds of this pair, no ties",
        partial(prepare_selections, 10**5),
    ),
    Row("ctw, 10^6 bits, depth 8", "numpy counts and Arb", partial(prepare_ctw, 10**6, 8)),
    Row(
        "arithmetic code of a context tree, 10,000 bits",
        "dyadic fmpq",
        partial(prepare_tree_coding, 10**4, 8),
    ),
    Row(
        "arithmetic code of KT(256), 3,000 bytes",
        "a product tree in fmpz",
        partial(prepare_byte_coding, 3000),
    ),
]
