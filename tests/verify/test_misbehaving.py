"""Whatever a function does, a check ends in a report.

For a longer campaign: python -m tests.verify.test_misbehaving SEEDS
"""

import math
import random
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from exactmdl import InvalidInput, recipes, verify
from exactmdl.codes import kt
from exactmdl.verify.inputs.arguments import frozen
from exactmdl.verify.subjects.answers import read_answer
from tests.verify.budgets import small_budgets  # noqa: F401


class Unprintable(Exception):
    def __str__(self):
        raise RuntimeError

    __repr__ = __str__


class Treacherous:
    def __getattr__(self, name):
        raise Unprintable

    def __repr__(self):
        raise Unprintable


def raising(error):
    def change(x, arguments):
        raise error

    return change


def clearing(x, arguments):
    for argument in arguments:
        if isinstance(argument, list):
            argument[:] = [argument]
    return x


# Each takes a right number and the arguments, and gives what is returned in its place.
CHANGES = {
    "plus 1": lambda x, a: x + 1,
    "negated": lambda x, a: -x,
    "scaled a little": lambda x, a: x * (1 + 1e-7),
    "shifted a little": lambda x, a: x + 1e-9,
    "divided by a length": lambda x, a: x / len(repr(a)),
    "squared": lambda x, a: x * x,
    "rounded": lambda x, a: round(x, 3),
    "single": lambda x, a: np.float32(x),
    "exponential": lambda x, a: 2.0**-x,
    "random": lambda x, a: x + random.Random(repr(a)).random(),
    "cleared": clearing,
    **{
        f"returns {name}": lambda x, a, value=value: value
        for name, value in {
            "0": 0,
            "nan": math.nan,
            "-inf": -math.inf,
            "the largest float": sys.float_info.max,
            "the least float": 5e-324,
            "a huge integer": 10**400,
            "a tiny fraction": Fraction(1, 10**400),
            "a decimal nan": Decimal("nan"),
            "true": True,
            "none": None,
            "text": "1.5",
            "a complex number": 1j,
            "an empty list": [],
            "a matrix": np.ones((2, 2)),
            "a dict": {"a": 1},
            "a treacherous object": Treacherous(),
        }.items()
    },
    **{
        f"raises {error.__name__}": raising(error)
        for error in (Unprintable, MemoryError, SystemExit, OverflowError, StopIteration)
    },
}
PLACES = {
    "everywhere": lambda size, arguments: True,
    "from 7 on": lambda size, arguments: size >= 7,
    "below 4": lambda size, arguments: size < 4,
    "at odd sizes": lambda size, arguments: size % 2,
    "here and there": lambda size, arguments: len(repr(arguments)) % 5 == 0,
}
OPTIONS = [{}, {}, {"accept": "rounding"}, {"format": "binary32"}, {"everyday": True}]


def mutated(quantity, change, place):
    def function(*arguments):
        exact = read_answer(quantity.reference(*arguments))
        values = [float(x) for x in exact.values]
        if quantity.returns in (bool, int):
            values = list(map(quantity.returns, values))
        if place(quantity.size(*frozen(arguments)), arguments):
            values[-1] = change(values[-1], arguments)
        return values if exact.kind is list else values[0]

    return function


def survives(quantity, seed, max_size):
    """Check one mutation, and use all of its report."""
    rng = random.Random(f"{quantity.name}/{seed}")
    change, place = rng.choice(list(CHANGES)), rng.choice(list(PLACES))
    function = mutated(quantity, CHANGES[change], PLACES[place])
    options = rng.choice(OPTIONS)
    try:
        report = verify.check(function, quantity, seed=seed, max_size=max_size, **options)
    except InvalidInput as error:
        assert "raises on every input" in str(error), (change, place)
        return
    assert report.verdict in str(report)
    assert report.verdict in repr(report)
    assert not report or all(trial.passed and not trial.failure for trial in report.trials)
    assert bool(report) == (report.counterexample is None)


@pytest.mark.usefixtures("small_budgets")
@pytest.mark.parametrize("quantity", verify.all_quantities(), ids=lambda quantity: quantity.name)
def test_a_mutated_function_gets_a_report(quantity):
    survives(quantity, seed=0, max_size=40)


@pytest.mark.usefixtures("small_budgets")
@pytest.mark.parametrize("name", CHANGES)
def test_each_misbehaviour_is_a_finding(name):
    function = mutated(verify.find("kt"), CHANGES[name], PLACES["from 7 on"])
    assert verify.check(function, "kt", max_size=20).verdict in ("wrong", "inaccurate")


@pytest.mark.usefixtures("small_budgets")
def test_a_mean_over_the_strata():
    def mean(tables):
        return sum(map(recipes.g_statistic, tables)) / len(tables)

    assert verify.check(mean, "conditional_g_statistic").verdict == "wrong"


@pytest.mark.usefixtures("small_budgets")
def test_a_quantity_of_ones_own_with_a_list():
    def draw(source, size):
        return (source.integers(0, size, source.integer(0, 4)),)

    regions = [verify.Region("ordinary", "the formula", draw, range(1, 60))]
    quantity = verify.Quantity("own", lambda x: kt([*x, 1, 1]), {"x": list[int]}, regions)
    assert verify.check(lambda x: recipes.kt([*x, 1, 2]), quantity).verdict == "wrong"


if __name__ == "__main__":
    for seed in range(1, int(sys.argv[1]) + 1):
        for quantity in verify.all_quantities():
            print(seed, quantity.name, flush=True)
            survives(quantity, seed, max_size=[40, 1000, None][seed % 3])
