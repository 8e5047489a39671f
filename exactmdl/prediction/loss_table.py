"""What each action costs when each symbol occurs."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import Any, NamedTuple, TypeAlias

from exactmdl.exact import InvalidInput, Number, brief, read_parameter
from exactmdl.inputs import (
    aligned_rows,
    as_rows,
    in_order,
    is_frame,
    is_pandas,
    labelled,
    read_list,
)
from exactmdl.models import Alphabet, Predictor, Row, State, Symbol, read_history
from exactmdl.models.function import check_callable, extend
from exactmdl.models.immutable import Immutable
from exactmdl.models.protocol import check_machine, hashable
from exactmdl.prediction.rules import N

LossTableLike: TypeAlias = Iterable[object]  # rows by symbol, each with losses by action
_NAME = "The loss table"


class _Grid(NamedTuple):
    """A copy of a table. `places` numbers its rows, under their labels if they had any."""

    places: Iterable[object]  # a range, a mapping or a Series
    actions: tuple[Hashable, ...]
    rows: tuple[Row, ...]


def _read_table(table: Any) -> _Grid:
    """Copy a table of nested lists or mappings, or one of numpy, sympy or pandas."""
    entries = None if is_pandas(table) else labelled(table, _NAME)
    rows = read_list(as_rows(table) if entries is None else entries.values(), _NAME)
    numbering = range(len(rows))
    if is_pandas(table):  # A Series, as only the alphabet tells whether 0, 1, … are labels.
        places = table.index.to_series().to_frame("label").assign(place=numbering)["place"]
    elif entries is not None:
        places = dict(zip(entries, numbering, strict=True))
    else:
        places = numbering
    if is_frame(table):
        actions = tuple(table.columns)
    else:
        named, rows = aligned_rows(rows, "the loss table")
        rows = [read_list(row, "A row of the loss table") for row in rows]
        actions = named or tuple(range(max(map(len, rows), default=0)))
    if not actions or set(map(len, rows)) != {len(actions)}:
        raise InvalidInput(
            f"{_NAME} is {brief(rows)}, but it needs a row for each symbol, "
            "and in every row a loss for each action."
        )
    losses = tuple(tuple(read_parameter(loss, "A loss") for loss in row) for row in rows)
    return _Grid(places, actions, losses)


class LossTable(Immutable):
    """The loss table[a][y] of the action y when the symbol a occurs.

    Lists go by position: the a-th symbol, and the actions 0, 1, .... In a mapping or a DataFrame
    the rows are matched to the symbols by label, and the labels within a row name the actions.

    `table` may be a function of the history, a tuple of symbols. If a summary of the history is
    enough, give its `start` and its `step(summary, symbol)`, and histories can still merge.
    All losses lie `within` two numbers: by default 0 and 1, widened to hold a fixed table.

    >>> from exactmdl.models import Bernoulli
    >>> umbrella = LossTable([[0, "1/4"], [1, "1/4"]])
    >>> [umbrella.action(Bernoulli(rain), "") for rain in ("1/5", "1/3")]
    [0, 1]
    >>> named = LossTable({1: {"leave": 1, "take": "1/4"}, 0: {"take": "1/4", "leave": 0}})
    >>> named.action(Bernoulli("1/3"), "")
    'take'
    """

    def __init__(
        self,
        table: LossTableLike | Callable[[State], LossTableLike],
        *,
        within: tuple[Number, Number] | None = None,
        start: State = (),
        step: Callable[[State, Symbol], State] = extend,
    ):
        check_callable(step, "step")
        self._table = table if callable(table) else _read_table(table)
        self.start = hashable(start)
        self._step = step
        if within is None:
            losses = [] if callable(self._table) else [x for row in self._table.rows for x in row]
            within = min([Fraction(0), *losses]), max([Fraction(1), *losses])
        ends = [read_parameter(end, "within") for end in read_list(within, "within")]
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise InvalidInput(
                f"within is {brief(within)}, but it must be (low, high), low < high."
            )
        self.low, self.high = ends
        self._checked(start)

    @property
    def varies(self) -> bool:
        """Whether the table is a function of the history."""
        return callable(self._table)

    def step(self, state: State, symbol: Symbol) -> State:
        """The summary after one more symbol. A fixed table needs none."""
        return self._step(state, symbol) if self.varies else state

    def columns(self, state: State, alphabet: Alphabet) -> tuple[Row, ...]:
        """Each action's losses, in the order of the alphabet."""
        return _columns(self._checked(state), alphabet)

    def action(self, predictor: Predictor, history: Iterable[Symbol]) -> Any:
        """The first action y that minimises Σₐ q(a|x) table[a][y], over the whole predicted row.

        Named actions stand in the order that they have in the table's first row.
        """
        check_machine(predictor, Predictor, "predictor")
        symbols = read_history(history, predictor.alphabet)
        state = reduce(self.step, symbols, self.start)
        row = list(predictor.predict(symbols).values())
        expected = risks(self.columns(state, predictor.alphabet), row)
        return self._checked(state).actions[expected.index(min(expected))]

    def _checked(self, state: State) -> _Grid:
        """Return the table in this state. Raise InvalidInput if a loss lies outside the range."""
        table = _read_table(self._table(state)) if callable(self._table) else self._table
        for loss in min(map(min, table.rows)), max(map(max, table.rows)):
            if not self.low <= loss <= self.high:
                raise InvalidInput(
                    f"The loss table holds {brief(loss)}, outside {brief(self.low)} to "
                    f"{brief(self.high)}. Give the range of the losses as within=(low, high)."
                )
        return table

    def __repr__(self) -> str:
        return f"LossTable({brief(self._table if callable(self._table) else self._table.rows)})"


def _columns(table: _Grid, alphabet: Alphabet) -> tuple[Row, ...]:
    if len(table.rows) != len(alphabet):
        raise InvalidInput(
            f"{_NAME} has {len(table.rows)} rows, but there are {len(alphabet)} symbols."
        )
    places = in_order(table.places, alphabet, _NAME, absent=None)
    return tuple(zip(*(table.rows[place] for place in places), strict=True))


def risks(columns: Sequence[Sequence[N]], row: Sequence[N]) -> list[N]:
    """Return each action's expected loss under a row of probabilities."""
    return [sum(map(mul, row, column)) for column in columns]
