"""All that is known of a function: its answers so far, and a way to ask for more."""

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
FIRST = 1000  # So many of the smallest rows are worth sorting with care.
STAND_INS = 50  # The smallest rows that stand in where none is ordinary.
# In the quantity's cost: an input that is always affordable, and all dearer ones together.
CHEAP, BUDGET = 1200, 400_000
DEAR_ROWS = 4


class Evidence:
    """A table with a row for each answer. `ask` gives None for an input that is out of bounds."""

    def __init__(
        self,
        judge: Judge,
        cases: Sequence[Case],
        answers: Sequence[Answer],
        ask: Ask | None = None,
        space: Space | None = None,
    ) -> None:
        self.judge, self.quantity, self.ask = judge, judge.quantity, ask
        self.cases, self.answers = list(cases), list(answers)
        self.inputs = [case.arguments for case in cases]
        self.asked: Iterable[Arguments] = self.inputs  # In the order of the calls.
        self.source = Source.seeded(SEARCH)
        self._space, self._spent = space, 0.0
        self._sizes: list[float] = []
        self._errors: dict[Reading, BatchErrors] = {}
        self._columns: dict[str, list[Any]] = {}

    @cached_property
    def space(self) -> Space:
        cases = self.cases if self.ask else self.cases[:FIRST] + self.cases[-FIRST:]
        return self._space or Space(self.quantity, cases, EVERYWHERE)

    @cached_property
    def rows(self) -> dict[Arguments, int]:
        return {arguments: row for row, arguments in enumerate(self.inputs)}

    @cached_property
    def ordinary(self) -> list[int]:
        """The rows of the ordinary region, or if there are none the smallest of all."""
        rows = [row for row, case in enumerate(self.cases) if case.region == ORDINARY]
        return rows or self.simplest(np.ones(len(self.cases), bool))[:STAND_INS]

    def errors(self, reading: Reading) -> BatchErrors:
        """The errors of all rows. Each row is measured once."""
        old = self._errors.get(reading)
        if old is None or len(old.ulps) < len(self.inputs):
            start = 0 if old is None else len(old.ulps)
            new = self.judge.errors(self.inputs[start:], self.answers[start:], reading)
            self._errors[reading] = new if old is None else old.joined(new)
        return self._errors[reading]

    def column(self, axis: Axis) -> list[Any]:
        """The value of every row on an axis."""
        values = self._columns.setdefault(f"{axis.role} {axis.name}", [])
        values += [value_on(axis, arguments) for arguments in self.inputs[len(values) :]]
        return values

    def simplest(self, mask: Mask) -> list[int]:
        """The rows of a mask, from the smallest up."""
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
        """The row of an input. A new one is asked for if it is allowed and can be afforded."""
        if arguments in self.rows:
            return self.rows[arguments]
        if not self.ask or not self.space.allows(arguments):
            return None
        if (cost := self.quantity.work(arguments)) > CHEAP:
            self._spent += cost
            if self._spent > BUDGET:
                return None
        if not self.judge.unscaled(arguments, reading):
            return None
        if (answer := self.ask(arguments)) is None or answer.late:
            return None
        self.add([Case(SEARCH, arguments, self.quantity.size(*arguments), True)], [answer])
        return self.rows[arguments]

    def rows_of(self, inputs: Iterable[Arguments], reading: Reading) -> list[int]:
        """The rows of those inputs that have or can get one."""
        rows = (self.row_of(arguments, reading) for arguments in inputs)
        return [row for row in rows if row is not None]

    def _cost(self, row: int) -> float:
        return self.quantity.work(self.inputs[row])

    def is_cheap(self, row: int) -> bool:
        """Whether many experiments on inputs like this one can be afforded."""
        return self._cost(row) <= CHEAP

    def cheapest(self, rows: Sequence[int]) -> list[int]:
        """The cheap ones among these rows, or if there are none the best few."""
        return [*filter(self.is_cheap, rows)] or sorted(rows, key=self._cost)[:DEAR_ROWS]

    def neighbours(self, rows: Sequence[int], count: int, reading: Reading) -> list[int]:
        """Try so many inputs, each one random change away from one of these rows."""
        if not self.ask or not rows:
            return []
        starts = (self.inputs[self.source.choice(rows)] for _ in range(count))
        return self.rows_of((self.space.neighbour(a, self.source) for a in starts), reading)


def spread(rows: Sequence[int], count: int) -> list[int]:
    """At most so many of the rows, evenly spaced, with both ends."""
    if len(rows) <= count:
        return list(rows)
    return [rows[i * (len(rows) - 1) // (count - 1)] for i in range(count)]
