"""A check also diagnoses and shrinks. Its baselines only measure the error, or write the values."""

import math
import time

import mpmath

from exactmdl import verify
from tests.benchmarks.harness import Row
from tests.verify import implementations as field


def three_seconds():
    stop = time.process_time() + 3
    while time.process_time() < stop:
        pass


def within_budget(function, name):
    return lambda: (lambda: verify.check(function, name, seed=11), three_seconds)


def natural_log_star(n):
    return field.log_star(n, math.log) + math.log(2.865064)


def laplace_inputs(**narrowing):
    lines = verify.vectors("laplace", "lines", seed=11, **narrowing).splitlines()
    return [list(map(int, line.split())) for line in lines]


def checking(**narrowing):
    def prepare():
        inputs = laplace_inputs(**narrowing)

        def script():
            with mpmath.workdps(60):
                exact = [field.dirichlet_nats(counts) / mpmath.ln2 for counts in inputs]
                errors = zip(map(field.lgamma_laplace, inputs), exact, strict=True)
                return max(abs(x - y) / math.ulp(y or 1) for x, y in errors)

        return lambda: verify.check(field.lgamma_laplace, "laplace", seed=11, **narrowing), script

    return prepare


def writing(digits):
    def prepare():
        inputs = laplace_inputs()

        def script():
            with mpmath.workdps(digits + 25):
                exact = [field.dirichlet_nats(counts) / mpmath.ln2 for counts in inputs]
                return [(mpmath.nstr(x, digits), float(x).hex()) for x in exact]

        return lambda: verify.vectors("laplace", seed=11, digits=digits), script

    return prepare


BUDGET = "the 3 s allowed"
ROWS = [
    Row(
        "check, log* with a mistake", BUDGET, within_budget(natural_log_star, "universal_length"), 1
    ),
    Row("check, NML with no explanation", BUDGET, within_budget(lambda counts: 1.0, "nml"), 1),
    Row("check, Laplace to n = 100", "mpmath, worst error only", checking(max_size=100)),
    Row("check, Laplace to n = 10^18", "mpmath, worst error only", checking()),
    Row("vectors, Laplace, 40 digits", "mpmath, values only", writing(40)),
    Row("vectors, Laplace, 1,000 digits", "mpmath, values only", writing(1000)),
]
