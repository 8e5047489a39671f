"""A trigger says where a function fails, and is true of every failure."""

import math

import pytest
import sympy
from sympy import log

from exactmdl import recipes
from exactmdl.verify import check
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.diagnosis.helpers import assert_says, holds, quick

n = sympy.symbols("n")
laplace, kt, log2 = recipes.laplace, recipes.kt, math.log2


@pytest.mark.parametrize(
    ("fault", "trigger", "residual"),
    [
        (lambda c: 10 * (sum(c) == 1024), "n == 1024", 10),
        (lambda c: 1 * (sum(c) == 2777), "n == 2777", 1),
        (lambda c: log2(sum(c)) if 171 in c else 0, "171 in counts", log(n, 2)),
        (
            lambda c: len(set(c)) == 1 and c[0] > 1000,
            "max(counts) >= 1001 and len(set(counts)) == 1",
            1,
        ),
    ],
)
def test_a_fault_on_few_inputs_is_found(fault, trigger, residual):
    assert_says(check(lambda c: laplace(c) + fault(c), "laplace"), trigger, residual)


@quick
def test_a_lone_input_is_named_as_itself():
    report = check(lambda counts: kt(counts) + (counts == [535, 535]), "kt")
    assert report.trigger == "counts == [535, 535]"


@quick
def test_a_trigger_covers_failures_of_another_shape():
    def in_int32(table):
        rows, columns = [*map(sum, table)], [*map(sum, zip(*table, strict=True))]
        n = sum(rows)
        cells = [(c, i, j) for i, row in enumerate(table) for j, c in enumerate(row) if c]
        wrapped = [(rows[i] * columns[j] + 2**31) % 2**32 - 2**31 for _, i, j in cells]
        return 2 * sum(c * math.log(c * n / e) for (c, *_), e in zip(cells, wrapped, strict=True))

    report = check(in_int32, "g_statistic")
    assert report.cause == "overflow"
    assert holds(report.trigger, table=[[33000, 0], [33000, 1]], n=66001, m=2)


@quick
def test_a_trigger_covers_failures_of_another_sign():
    def one_pass(values):
        n = len(values)
        variance = sum(x * x for x in values) / n - (sum(values) / n) ** 2
        return n / 2 * math.log2(2 * math.pi * math.e * variance)

    report = check(one_pass, "gaussian_length")
    assert (report.verdict, report.cause) == ("inaccurate", "cancellation")
    assert holds(report.trigger, values=[-1e9, -1e9 + 1, -1e9 + 3], n=3)
