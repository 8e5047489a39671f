"""Choosing regressors, beside scripts that follow a model only while it can still win.

A squared one-step error is at least what its row adds to the residual sum of squares, RSS. So the
errors up to row t, with RSS(n) − RSS(t), are a floor under the errors up to row n.
"""

from functools import cache, partial
from heapq import heappop, heappush
from itertools import accumulate
from operator import mul

import numpy as np
from flint import arb, arb_mat, ctx

from exactmdl.complexity import regression_complexity, subset_complexity
from tests.benchmarks.balls import double
from tests.benchmarks.harness import Row

BLOCK = 10
SLACK = 16  # A floor that clears the leader by less would soon have to be found again.


def regression(n, k):
    """y, and k regressors of which the first half matter."""
    rng = np.random.default_rng(n)
    u = rng.normal(size=(n, k))
    return u[:, : k // 2].sum(axis=1) + rng.normal(size=n), u


class Table:
    """The columns 1, u and y, with the Gram matrix of the first t rows."""

    def __init__(self, y, u):
        self.data = np.column_stack([np.ones(len(y)), u, y])
        self.grams = {0: arb_mat(self.data.shape[1], self.data.shape[1])}
        self.rss, self.start_up = cache(self.rss), cache(self.start_up)

    def part(self, start, stop, columns):
        return arb_mat(self.data[start:stop, columns].tolist())

    def rss(self, columns, t):
        if t <= len(columns):
            return arb(0)
        if t not in self.grams:
            known = next(reversed(self.grams))  # Times are asked for in order.
            rows = self.part(known, t, slice(None))
            self.grams[t] = self.grams[known] + rows.transpose() * rows
        gram, y = self.grams[t], self.data.shape[1] - 1
        if not columns:
            return gram[y, y]
        left = arb_mat([[gram[i, j] for j in columns] for i in columns])
        right = arb_mat([[gram[i, y]] for i in columns])
        return gram[y, y] - (right.transpose() * left.solve(right, algorithm="lu"))[0, 0]

    def start_up(self, columns):
        """The error on row k of the fit that passes through the k rows before it."""
        k = len(columns)
        if not k:
            return arb(self.data[0, -1])
        fit = self.part(0, k, columns).solve(self.part(0, k, [-1]), algorithm="lu")
        return self.data[k, -1].item() - (self.part(k, k + 1, columns) * fit)[0, 0]


class Model:
    """The squared one-step errors of some columns, and their running totals, as far as asked."""

    def __init__(self, table, columns):
        self.table, self.columns, k = table, columns, len(columns)
        self.squares, self.totals, self.rss = [], [arb(0)], arb(0)
        self.record([table.start_up(columns[:t]) for t in range(k)])
        self.gram, self.moment = arb_mat(k, k), arb_mat(k, 1)
        self.learnt = False

    def record(self, errors):
        self.squares += (squares := list(map(mul, errors, errors)))
        self.totals += accumulate(squares, initial=self.totals.pop())

    def floor(self, t):
        if t < len(self.totals):
            return self.totals[t]
        return self.totals[-1] + self.table.rss(self.columns, t) - self.rss

    def reach(self, t):
        while len(self.squares) < t:
            self.advance()
        return self

    def advance(self):
        """A block's errors come of eliminating in I + X G⁻¹ X', beside the old fit's residuals."""
        part, columns, t = self.table.part, self.columns, len(self.squares)
        if not columns:
            self.record(part(t, t + BLOCK, [-1]).entries())
            self.rss = self.totals[-1]
            return
        if not self.learnt:
            self.learn(part(0, t, columns), part(0, t, [-1]))
        x, y = part(t, t + BLOCK, columns), part(t, t + BLOCK, [-1])
        gains = self.gram.solve(x.transpose(), algorithm="lu")
        errors = (y - gains.transpose() * self.moment).entries()
        factors, scaled = [], []
        for i, row in enumerate((x * gains).tolist()):
            entries = []
            for entry, earlier in zip(row, factors, strict=False):
                entries.append(entry - sum(map(mul, entries, earlier)))
            factors.append(list(map(mul, entries, scaled)))
            scaled.append(1 / (1 + row[i] - sum(map(mul, entries, factors[i]))))
            errors[i] -= sum(map(mul, factors[i], errors))
        self.record(errors)
        self.rss += sum(map(mul, self.squares[t:], scaled))
        self.learn(x, y)

    def learn(self, x, y):
        x, rows = x.transpose(), x
        self.gram, self.moment, self.learnt = self.gram + x * rows, self.moment + x * y, True


@ctx.workprec(128)
def best_subset(y, u):
    """Take up the least floor each time. Dropping a column never lowers the RSS."""
    table, n, heap = Table(y, u), len(y), []

    def push(floor, columns, model):
        heappush(heap, (float(floor), columns, floor, model))

    for columns in (), tuple(range(u.shape[1] + 1)):
        push(table.rss(columns, n), columns, None)
    while True:
        _, columns, floor, model = heappop(heap)
        if model is None:
            model = Model(table, columns)
            for i in range(1, len(columns)):
                if columns[i] == i:  # Columns go from the right, so each subset arises once.
                    fewer = columns[:i] + columns[i + 1 :]
                    push(table.rss(fewer, n), fewer, None)
        elif len(model.squares) < n:
            model.advance()
        else:
            assert all(floor < other for _, _, other, _ in heap)
            return tuple(column - 1 for column in columns[1:]) if columns else None
        push(model.floor(n), columns, model)


@ctx.workprec(128)
def predictive_length(y, u):
    """The leader stays while its past is below every other model's last floor."""
    table, total = Table(y, u), arb(0)
    models = [Model(table, tuple(range(k))) for k in range(u.shape[1] + 2)]
    floors, leader, rival = [arb(0)] * len(models), 0, arb(0)
    for t in range(len(y)):
        if not models[leader].reach(t).totals[t] < rival:
            past = models[leader].totals[t]
            for k, model in enumerate(models[: t or 1]):  # Larger ones tie with the last of these.
                if k != leader and not floors[k] > past:
                    floors[k] = model.floor(t)
                    while not floors[k] > past + SLACK and len(model.squares) < t:
                        model.advance()
                        floors[k] = model.floor(t)
                    assert floors[k] != past
                    if floors[k] < past:
                        floors[leader], leader, past = past, k, floors[k]
            rival = min(floor.lower() for k, floor in enumerate(floors) if k != leader)
        total += models[leader].reach(t + 1).squares[t]
    return double(total / 2 + len(y) * (2 * arb.pi()).log() / 2)


def prepare_subsets(n):
    y, u = regression(n, 10)
    return lambda: subset_complexity(y, u).best, partial(best_subset, y, u)


def prepare_predictive():
    y, u = regression(5000, 30)
    return (
        lambda: float(regression_complexity(y, u).predictive.nats),
        partial(predictive_length, y, u),
    )


ROWS = [
    *(
        Row(
            f"`subset_complexity(...).best`, {n:,} × 10 doubles",
            "branch and bound in `arb_mat`",
            partial(prepare_subsets, n),
        )
        for n in (442, 5000)
    ),
    Row(
        "`regression_complexity(...).predictive`, 5,000 × 30 doubles",
        "`arb_mat` on the models that can lead",
        prepare_predictive,
    ),
]
