"""Models with finitely many states: the table, Markov chains and i.i.d. symbols."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any, TypeVar

from exactmdl.exact import InvalidInput, Number, brief, read_probability
from exactmdl.inputs import (
    Alphabet,
    AlphabetLike,
    Symbol,
    is_pandas,
    labelled,
    places,
    read_alphabet,
)
from exactmdl.models.histories import Encoded, encode
from exactmdl.models.immutable import is_unchanged
from exactmdl.models.partitions import Partition
from exactmdl.models.powers import powers_of
from exactmdl.models.protocol import BuiltInModel, Model, Path, State, shortcut
from exactmdl.models.rows import Row, RowLike, leak_sign, list_rows, read_row

T = TypeVar("T")

# A repr should fit on one line.
_SHOWN_ENTRIES = 6  # of a row: enough for a die
_SHOWN_TRANSITIONS = 4  # rows of a chain: enough for order 2 on bits


class FiniteModel(BuiltInModel):
    """A model whose rows stand in a finite table, by state. A subclass adds `start` and `step`.

    Expected losses are fastest for classes of these.

    >>> isinstance(Bernoulli("1/3"), FiniteModel), Bernoulli("1/3") == IID(["2/3", "1/3"])
    (True, True)
    """

    def __init__(
        self,
        alphabet: AlphabetLike,
        table: Mapping[State, RowLike],
        mass: Number = 1,
        name: str = "A row of the table",
    ):
        self.alphabet = read_alphabet(alphabet)
        vars(self)["mass"] = read_probability(mass, "mass")
        self._table = {s: read_row(row, self.alphabet, name) for s, row in table.items()}

    def row(self, state: State) -> Row:
        return self._table[state]

    @shortcut
    def checked_row(self, state: State) -> Row:
        return self._table[state]

    @shortcut
    def _partitions(self) -> Callable[[State], Partition]:
        return cache(super()._partitions())

    @shortcut
    def entry_range(self, horizon: int) -> tuple[Fraction, Fraction]:
        rows = self._table.values()
        return min(map(min, rows)), max(map(max, rows))

    def entries(self) -> set[Fraction]:
        """Every probability in the table."""
        return {p for row in self._table.values() for p in row}

    @shortcut
    def never_leaks(self) -> bool:
        return not any(map(leak_sign, self._table.values()))

    @shortcut
    def is_factorizable(self) -> bool:
        # At each time, all states that have positive probability must give one row.
        states = frozenset([self.start])
        seen = set()
        while states not in seen:
            seen.add(states)
            if len({self._table[state] for state in states}) > 1:
                return False
            states = frozenset(after for state in states for _, after in self._moves(state))
        return self.mass == 1

    @shortcut
    def is_uniformly_stochastic(self) -> bool:
        return self.is_factorizable()

    def _moves(self, state: State) -> list[tuple[Symbol, State]]:
        """Return each symbol of positive probability in this state, with the state after it."""
        row = zip(self.alphabet, self._table[state], strict=True)
        return [(symbol, self.step(state, symbol)) for symbol, p in row if p]

    @shortcut
    def __eq__(self, other: object) -> bool:
        """Whether the two are the same semimeasure, however they are written."""
        if not (isinstance(other, FiniteModel) and is_unchanged(other)):
            return NotImplemented
        if (self.alphabet, self.mass) != (other.alphabet, other.mass):
            return False
        pending = [(self.start, other.start)]
        seen = set(pending)
        while pending:
            mine, theirs = pending.pop()
            if self._table[mine] != other._table[theirs]:
                return False
            pairs = {(after, other.step(theirs, symbol)) for symbol, after in self._moves(mine)}
            pending += pairs - seen
            seen |= pairs
        return True

    @shortcut
    def __hash__(self) -> int:
        return hash((self.alphabet, self.mass, self._table[self.start]))


def describe(model: Model, *arguments: str) -> str:
    """A repr with the given arguments, then the alphabet and mass where they are unusual."""
    if not is_numbered(model.alphabet):
        arguments += (f"alphabet={brief(model.alphabet)}",)
    if model.mass != 1:
        arguments += (f"mass={brief(model.mass)}",)
    return f"{type(model).__name__}({', '.join(arguments)})"


def is_numbered(alphabet: Alphabet) -> bool:
    """Tell whether the symbols are 0, 1, …, so that their number describes them."""
    return alphabet == tuple(range(len(alphabet)))


def list_text(items: Sequence[T], text_of: Callable[[T], str], most: int) -> str:
    """Write the first `most` items as a list, with dots if there are more."""
    shown = [text_of(item) for item in items[:most]]
    if len(items) > most:
        shown.append("...")
    return f"[{', '.join(shown)}]"


def row_text(row: Row) -> str:
    """Write the first few entries of a row."""
    return list_text(row, brief, _SHOWN_ENTRIES)


class Markov(FiniteModel):
    """A Markov chain of order m: the next symbol's row depends on the last m symbols.

    `transitions` lists a row for each of the kᵐ contexts in lexicographic order, oldest symbol
    first, or maps contexts to rows. The first m symbols each follow `initial`, which is uniform
    by default. A mapping may also give rows to histories shorter than m.

    >>> Markov([["4/5", "1/5"], ["1/4", "3/4"]]).probability("011")
    Fraction(3, 40)
    >>> Markov({"a": [0, 1], "b": ["1/2", "1/2"]}, initial=[1, 0], alphabet="ab").predict("ab")
    {'a': Fraction(1, 2), 'b': Fraction(1, 2)}
    """

    start = ()

    def __init__(
        self,
        transitions: Iterable[RowLike] | Mapping[Any, RowLike],
        initial: RowLike | None = None,
        *,
        alphabet: AlphabetLike | None = None,
        mass: Number = 1,
    ):
        keys = list(labelled(transitions, "transitions") or ())
        given = transitions.values() if isinstance(transitions, Mapping) else transitions
        symbols, rows = list_rows(given, alphabet, "transitions", _possible_symbols(keys))
        if not keys and is_pandas(transitions) and set(range(len(rows))) == set(symbols):
            keys = list(range(len(rows)))  # pandas' own numbering names the symbols.
        if keys:
            contexts = [_read_context(key, symbols) for key in keys]
        else:
            contexts = _contexts_in_order(symbols, len(rows))
        self.order = max(map(len, contexts))
        table = dict(zip(contexts, rows, strict=False))
        full_contexts = [context for context in table if len(context) == self.order]
        if len(table) != len(rows) or len(full_contexts) != len(symbols) ** self.order:
            raise InvalidInput(
                f"transitions must give one row to each of the {len(symbols)}^{self.order} "
                f"contexts of order {self.order}, but it has {len(rows)} rows."
            )
        first = _uniform(symbols) if initial is None else read_row(initial, symbols, "initial")
        short = (x for length in range(self.order) for x in product(symbols, repeat=length))
        super().__init__(symbols, dict.fromkeys(short, first) | table, mass, "transitions")

    def step(self, state: State, symbol: Symbol) -> State:
        longer = (*state, symbol)
        return longer[1:] if len(state) == self.order else longer

    @shortcut
    def follow(self, history: Encoded) -> Path | None:
        place = places(self.alphabet)
        # A block is a context and its next symbol. The first symbols have shorter contexts.
        opening = [(history.symbols(0, t + 1), 1) for t in range(min(self.order, len(history)))]
        blocks = [*opening, *history.blocks(self.order + 1).items()]
        factors = [(self._table[block[:-1]][place[block[-1]]], n) for block, n in blocks]
        powers = powers_of([(self.mass, 1), *factors])
        last = history.symbols(max(len(history) - self.order, 0))
        return None if powers is None else Path(last, powers)

    def __repr__(self) -> str:
        rows = [self._table[context] for context in product(self.alphabet, repeat=self.order)]
        if len(rows) <= _SHOWN_TRANSITIONS:
            shown = list_text(rows, row_text, _SHOWN_TRANSITIONS)
        else:
            shown = f"order={self.order}"
        initial_rows = {row for context, row in self._table.items() if len(context) < self.order}
        if initial_rows <= {_uniform(self.alphabet)}:
            return describe(self, shown)
        initial = row_text(*initial_rows) if len(initial_rows) == 1 else "..."
        return describe(self, shown, f"initial={initial}")


def _uniform(alphabet: Alphabet) -> Row:
    return (Fraction(1, len(alphabet)),) * len(alphabet)


def _possible_symbols(keys: list[Hashable]) -> list[Hashable]:
    """Return whatever in these contexts may be a symbol: each as a whole, and then their parts."""
    return keys + [part for key in keys if isinstance(key, str | tuple) for part in key]


def _read_context(key: Hashable, alphabet: Alphabet) -> tuple[Symbol, ...]:
    """Read a key of `transitions`, which is one symbol or a sequence of them."""
    symbols = [key] if key in alphabet or not isinstance(key, Iterable) else key
    return tuple(encode(symbols, alphabet, "A context of transitions"))


def _contexts_in_order(alphabet: Alphabet, rows: int) -> list[tuple[Symbol, ...]]:
    """List, in lexicographic order, the contexts of the least length that has one for each row."""
    contexts: list[tuple[Symbol, ...]] = [()]
    while len(contexts) < rows and len(alphabet) > 1:
        contexts = [(*context, symbol) for context in contexts for symbol in alphabet]
    return contexts


class IID(Markov):
    """Independent symbols with fixed probabilities, which may sum to less than 1.

    The alphabet is 0, 1, ... unless it is given or `probabilities` maps symbols to numbers.

    >>> IID(["1/2", "1/3", "1/6"]).probability("012")
    Fraction(1, 36)
    >>> IID({"rain": "0.3", "sun": "0.7"}).probability(["sun", "sun"])
    Fraction(49, 100)
    """

    order = 0

    def __init__(
        self, probabilities: RowLike, *, alphabet: AlphabetLike | None = None, mass: Number = 1
    ):
        symbols, (row,) = list_rows([probabilities], alphabet, "probabilities")
        FiniteModel.__init__(self, symbols, {(): row}, mass, "probabilities")

    @property
    def probabilities(self) -> Row:
        """The one row."""
        return self._table[()]

    @shortcut
    def follow(self, history: Encoded) -> Path | None:
        powers = powers_of([(self.mass, 1), *zip(self._table[()], history.counts(), strict=True)])
        return None if powers is None else Path((), powers)

    def __repr__(self) -> str:
        return describe(self, row_text(self.probabilities))


class Bernoulli(IID):
    """Independent bits, each 1 with probability theta.

    >>> Bernoulli("1/3").probability("011")
    Fraction(2, 27)
    """

    def __init__(self, theta: Number):
        theta = read_probability(theta, "theta")
        self.alphabet = (0, 1)
        self._table = {(): (1 - theta, theta)}

    @property
    def theta(self) -> Fraction:
        """The probability of a 1."""
        return self.probabilities[1]

    def __repr__(self) -> str:
        return describe(self, brief(self.theta))
