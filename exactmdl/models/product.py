"""Models whose rows depend on the time alone."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from exactmdl.exact import InvalidInput, Number, brief, read_integer
from exactmdl.inputs import Alphabet, AlphabetLike, Symbol, check_time_order, read_alphabet
from exactmdl.models.finite import FiniteModel, describe, list_text, row_text
from exactmdl.models.function import FunctionModel
from exactmdl.models.histories import encode
from exactmdl.models.protocol import State, shortcut
from exactmdl.models.rows import Row, RowLike, list_rows

_SHOWN_ROWS = 3  # A repr shows this many, so that it fits on a line.


class Product(FiniteModel):
    """Independent symbols, the t-th drawn from the t-th row: ν(x) = ∏ₜ νₜ(xₜ).

    The last `period` rows repeat for ever. For rows given by a formula, see `ProductFormula`.

    >>> Product([[0, 1], ["1/2", "1/2"]]).probability("101")
    Fraction(1, 4)
    """

    start = 0

    def __init__(
        self,
        rows: Iterable[RowLike],
        *,
        period: int = 1,
        alphabet: AlphabetLike | None = None,
        mass: Number = 1,
    ):
        check_time_order(rows, "rows")
        symbols, listed = list_rows(rows, alphabet, "rows")
        self.period = read_integer(period, "period", minimum=1)
        if self.period > len(listed):
            raise InvalidInput(f"period={brief(period)} is more than the {len(listed)} rows.")
        super().__init__(symbols, dict(enumerate(listed)), mass, "rows")

    @property
    def rows(self) -> tuple[Row, ...]:
        """The rows, in the order of time."""
        return tuple(self._table.values())

    def step(self, state: State, symbol: Symbol) -> State:
        return state + 1 if state + 1 in self._table else len(self._table) - self.period

    def __repr__(self) -> str:
        shown = [list_text(self.rows, row_text, _SHOWN_ROWS)]
        if self.period > 1:
            shown.append(f"period={self.period}")
        return describe(self, *shown)


class Deterministic(Product):
    """The measure that is certain of one sequence: `prefix`, then `cycle` again and again.

    >>> model = Deterministic("01", prefix="11")
    >>> model.probability("110101"), model.probability("111")
    (Fraction(1, 1), Fraction(0, 1))
    """

    def __init__(
        self, cycle: Iterable[Symbol], *, prefix: Iterable[Symbol] = (), alphabet: AlphabetLike = 2
    ):
        symbols = read_alphabet(alphabet)
        self.prefix = tuple(encode(prefix, symbols, "prefix"))
        self.cycle = tuple(encode(cycle, symbols, "cycle"))
        if not self.cycle:
            raise InvalidInput("cycle is empty. Give the symbols that repeat for ever.")
        certain = {a: _certain_row(a, symbols) for a in {*self.prefix, *self.cycle}}
        rows = [certain[symbol] for symbol in self.prefix + self.cycle]
        super().__init__(rows, period=len(self.cycle), alphabet=symbols)

    def __repr__(self) -> str:
        shown = [brief(self.cycle)]
        if self.prefix:
            shown.append(f"prefix={brief(self.prefix)}")
        return describe(self, *shown)


def _certain_row(symbol: Symbol, alphabet: Alphabet) -> Row:
    return tuple(Fraction(1 if symbol == other else 0) for other in alphabet)


class ProductFormula(FunctionModel):
    """Independent symbols, the t-th drawn from the row `function(t)`, for t = 1, 2, ...

    >>> fading = ProductFormula(lambda t: [1 - Fraction(1, 2**t), Fraction(1, 2**t)], alphabet=2)
    >>> fading.probability("001")
    Fraction(3, 64)
    """

    def __init__(
        self, function: Callable[[int], RowLike], alphabet: AlphabetLike, *, mass: Number = 1
    ):
        super().__init__(function, alphabet, mass=mass, start=1, step=_next_time)

    @shortcut
    def is_factorizable(self) -> bool:
        return self.mass == 1


def _next_time(time: int, symbol: Symbol) -> int:
    return time + 1
