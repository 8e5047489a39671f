"""All that is known of a function: its answers so far, and a way to ask for more.

A *row* is the index of an input and its answer. An *axis* is a measure of an input, such as its
size or its largest count. A *reading* is the reference under some conventions, or under none.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from exactmdl.exact.caching import cached_property
from exactmdl.filters.balls import Mask
from exactmdl.verify.errors.envelope import HUGE
from exactmdl.verify.errors.measuring import BatchErrors, Judge
from exactmdl.verify.inputs.arguments import Arguments, entry_count
from exactmdl.verify.inputs.axes import value_on
from exactmdl.verify.inputs.kinds import Axis
from exactmdl.verify.inputs.narrowing import EVERYWHERE
from exactmdl.verify.inputs.regions import ORDINARY, Case, Source
from exactmdl.verify.inputs.space import Space
from exactmdl.verify.quantities.quantity import Reading
from exactmdl.verify.subjects.answers import Answer

Ask: TypeAlias = Callable[[Arguments], Answer | None]

SEARCH = "search"  # The region of inputs that were chosen in the light of earlier answers.
# So many of the smallest rows are sorted with care, which takes a call for each row. So many at
# each end of a table of results are taken to show its range.
FIRST = 1000
# So many of the smallest rows stand in where none is ordinary. More would bring in the large
# inputs on which right code loses digits.
STAND_INS = 50
# Costs are the quantity's own, in which a small closed form is a little over 1. They bound the
# time that the reference takes: larger ones explain more faults on long inputs, more slowly.
CHEAP = 1200  # An input that costs at most this is always affordable.
COSTLY_BUDGET = 400_000  # All costlier inputs together may cost this.
COSTLY_ROWS = 4  # Where no row is cheap, experiments start from so few, to spare that budget.


class Evidence:
    """A table with a row for each answer.

    `ask` calls the function, and gives None for an input that is out of bounds. It is itself None
    if there is no function to call, as for a file of results.
    """

    def __init__(
        self,
        judge: Judge,
        cases: Sequence[Case],
        answers: Sequence[Answer],
        ask: Ask | None = None,
        space: Space | None = None,
    ) -> None:
        self.judge, self.quantity = judge, judge.quantity
        self.ask = ask
        self.cases, self.answers = list(cases), list(answers)
        self.inputs = [case.arguments for case in cases]
        self.asked: Iterable[Arguments] = self.inputs  # In the order of the calls.
        self.source = Source.seeded(SEARCH)
        self._space = space
        self._spent = 0.0
        self._sizes: list[float] = []
        self._errors: dict[Reading, BatchErrors] = {}
        self._columns: dict[str, list[Any]] = {}

    @cached_property
    def space(self) -> Space:
        """The inputs that an experiment may use."""
        if self._space is not None:
            return self._space
        cases = self.cases if self.ask else self.cases[:FIRST] + self.cases[-FIRST:]
        return Space(self.quantity, cases, EVERYWHERE)

    @cached_property
    def rows(self) -> dict[Arguments, int]:
        return {arguments: row for row, arguments in enumerate(self.inputs)}

    @cached_property
    def ordinary(self) -> list[int]:
        """The rows of the ordinary region, or if there are none the smallest of all."""
        rows = [row for row, case in enumerate(self.cases) if case.region == ORDINARY]
        return rows or self.simplest(np.ones(len(self.cases), bool))[:STAND_INS]

    def errors(self, reading: Reading) -> BatchErrors:
        """Return the errors of all rows. Each row is measured once."""
        old = self._errors.get(reading)
        if old is None or len(old.ulps) < len(self.inputs):
            start = 0 if old is None else len(old.ulps)
            new = self.judge.errors(self.inputs[start:], self.answers[start:], reading)
            self._errors[reading] = new if old is None else old.joined(new)
        return self._errors[reading]

    def column(self, axis: Axis[Any]) -> list[Any]:
        """Return the value of every row on an axis."""
        values = self._columns.setdefault(f"{axis.role} {axis.name}", [])
        values += [value_on(axis, arguments) for arguments in self.inputs[len(values) :]]
        return values

    def simplest(self, mask: Mask) -> list[int]:
        """Return the rows of a mask, from the smallest input up."""
        self._sizes += [min(case.size, HUGE) for case in self.cases[len(self._sizes) :]]
        found = np.flatnonzero(mask)
        rows: list[int] = found[np.argsort(np.array(self._sizes)[found], kind="stable")].tolist()
        # Among the first, a few entries matter more than a small total.
        first = sorted(rows[:FIRST], key=lambda r: self._sizes[r] + entry_count(self.inputs[r]))
        return first + rows[FIRST:]

    def add(self, cases: Sequence[Case], answers: Sequence[Answer]) -> None:
        for case in cases:
            self.rows.setdefault(case.arguments, len(self.inputs))
            self.inputs.append(case.arguments)
        self.cases += cases
        self.answers += answers

    def replace(self, row: int, answer: Answer) -> None:
        """Let a later answer stand for an input."""
        self.answers[row] = answer
        self._errors.clear()

    def row_of(self, arguments: Arguments, reading: Reading) -> int | None:
        """Return the row of an input, or None. A new one is tried if allowed and affordable."""
        if arguments in self.rows:
            return self.rows[arguments]
        if not self.ask or not self.space.allows(arguments):
            return None
        cost = self.quantity.work(arguments)
        if cost > CHEAP:
            self._spent += cost
            if self._spent > COSTLY_BUDGET:
                return None
        if not self.judge.unscaled(arguments, reading):
            return None
        answer = self.ask(arguments)
        if answer is None or answer.late:
            return None
        self.add([Case(SEARCH, arguments, self.quantity.size(*arguments), further=True)], [answer])
        return self.rows[arguments]

    def rows_of(self, inputs: Iterable[Arguments], reading: Reading) -> list[int]:
        """Return the rows of those inputs that have or can get one."""
        rows = (self.row_of(arguments, reading) for arguments in inputs)
        return [row for row in rows if row is not None]

    def _cost(self, row: int) -> float:
        return self.quantity.work(self.inputs[row])

    def is_cheap(self, row: int) -> bool:
        """Whether many experiments on inputs like this one can be afforded."""
        return self._cost(row) <= CHEAP

    def cheapest(self, rows: Sequence[int]) -> list[int]:
        """Return the cheap ones among these rows, or if there are none the few least costly."""
        cheap = [row for row in rows if self.is_cheap(row)]
        return cheap or sorted(rows, key=self._cost)[:COSTLY_ROWS]

    def neighbours(self, rows: Sequence[int], count: int, reading: Reading) -> list[int]:
        """Try so many inputs, each one random change away from one of these rows."""
        if not self.ask or not rows:
            return []
        starts = (self.inputs[self.source.choice(rows)] for _ in range(count))
        return self.rows_of((self.space.neighbour(a, self.source) for a in starts), reading)


def spread(rows: Sequence[int], count: int) -> list[int]:
    """Return at most so many of the rows, evenly spaced, with both ends."""
    if len(rows) <= count:
        return list(rows)
    return [rows[i * (len(rows) - 1) // (count - 1)] for i in range(count)]
