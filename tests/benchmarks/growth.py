"""`python -m tests.benchmarks.growth`: time and peak memory at one size and ten times it."""

import random
import resource
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from multiprocessing import get_context

import exactmdl as mdl
from exactmdl import complexity, models
from tests.benchmarks.harness import once


def bits(n):
    return f"{random.getrandbits(n):0{n}b}"


def coins(m):
    thetas = [Fraction(i, m + 1) for i in range(1, m + 1)]
    return mdl.ModelClass(map(mdl.Bernoulli, thetas), [Fraction(1, m)] * m)


def table(n):
    return [[random.randrange(10**6) for _ in range(100)] for _ in range(n // 100)]


def rows(n):
    return [[Fraction(random.randrange(10**5), 10**4) for _ in range(10)] for _ in range(n)]


def columns(data):
    return [row[0] for row in data], [row[1:] for row in data]


def eight_coins(horizon):
    return mdl.expected_loss(mdl.Bernoulli("4/9"), coins(8).predictor("bayes"), horizon)


# work: (usual size, a function from the size to the input, the call)
WORK = {
    "`sum` of code lengths, terms": (
        10**5,
        lambda n: [Fraction(1, 2 * k + 1) for k in range(n)],
        lambda ps: float(sum(map(mdl.code_length, ps)).bits),
    ),
    "`laplace(...).probability`, n": (10**7, int, lambda n: mdl.laplace([n // 2] * 2).probability),
    "`independence_test`, cells": (10**5, table, lambda t: mdl.independence_test(t).accepts_null),
    "Markov predictive length, bits": (
        10**6,
        bits,
        lambda x: float(mdl.markov_complexity(x, "01", 8).predictive.bits),
    ),
    "`predictive_least_squares`, rows of 10": (
        10**4,
        lambda n: columns(rows(n)),
        lambda data: float(mdl.predictive_least_squares(*data, 10)),
    ),
    "ARMA(1, 1) length, values": (
        10**4,
        lambda n: [random.randrange(100) for _ in range(n)],
        lambda x: float(complexity.ARMA(["1/2"], ["1/3"]).code_length(x).bits),
    ),
    "`ctw` at depth 8, bits": (10**6, bits, lambda x: float(models.ctw(x, 8, 2).bits)),
    "`arithmetic_encode`, bits": (
        10**5,
        bits,
        lambda x: models.arithmetic_encode(mdl.Bernoulli("1/3"), x),
    ),
    "Bayes `predict` with 100 models, bits": (
        10**4,
        bits,
        lambda x: coins(100).predict(x, "bayes"),
    ),
    "`expected_loss` with 8 models, horizon": (400, int, lambda n: float(eight_coins(n))),
}


def measure(work, size):
    _, draw, call = WORK[work]
    call(draw(100))  # This loads what the call imports.
    data = draw(size)
    seconds = once(lambda: call(data))
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


if __name__ == "__main__":
    print("| Work | Size | Time | Memory | At 10× | Memory | Growth |\n|---" + "|--:" * 6 + "|")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for work, (size, _, _) in WORK.items():
            small, large = pool.map(measure, [work] * 2, [size, 10 * size])
            cells = " | ".join(f"{seconds:.3g} s | {peak} MB" for seconds, peak in (small, large))
            print(f"| {work} | {size:,} | {cells} | {large[0] / small[0]:.0f}× |", flush=True)
