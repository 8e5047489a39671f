"""Predictors and models, written as state machines."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import wraps
from itertools import accumulate, chain
from random import Random
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

from exactmdl.exact import (
    CodeLength,
    InvalidInput,
    Undecided,
    brief,
    code_length,
    limits,
    log_sum,
    read_integer,
    read_parameter,
    read_probability,
)
from exactmdl.inputs import Alphabet, Symbol, read_alphabet
from exactmdl.models.histories import Encoded, encode
from exactmdl.models.immutable import Immutable, is_built_in, is_unchanged
from exactmdl.models.partitions import Partition, RowPartition
from exactmdl.models.powers import Powers, powers_of, times, value
from exactmdl.models.rows import Row, RowLike, read_row, row_entries

State: TypeAlias = Any


class Predictor(ABC):
    """A state machine that gives each next symbol a number q ≥ 0. A row may sum to more than 1.

    A subclass sets `alphabet` and `start`, and defines `row` and `step`. States are hashable,
    and equal states must predict equally from then on: that is what lets histories merge.

    >>> class Repeat(Predictor):
    ...     alphabet, start = (0, 1), 0
    ...     def row(self, state):
    ...         return (1, "1/2") if state == 0 else ("1/2", 1)
    ...     def step(self, state, symbol):
    ...         return symbol
    >>> Repeat().predict("001")
    {0: Fraction(1, 2), 1: Fraction(1, 1)}
    """

    alphabet: Alphabet
    start: State

    @abstractmethod
    def row(self, state: State) -> RowLike:
        """The prediction for each symbol in this state, in alphabet order."""

    @abstractmethod
    def step(self, state: State, symbol: Symbol) -> State:
        """The state after one more symbol."""

    def checked_row(self, state: State) -> Row:
        """`row` as Fractions. It raises InvalidInput if the row breaks the protocol."""
        name = f"a row of {type(self).__name__}"
        entries = row_entries(self.row(state), self.alphabet, name)
        row = tuple(read_parameter(q, name) for q in entries)
        if min(row) < 0:
            raise InvalidInput(f"{name} has the negative entry {brief(min(row))}.")
        return row

    def entry_range(self, horizon: int) -> tuple[Fraction, Fraction | None]:
        """Proved bounds on every entry of the first `horizon` rows. None: no upper bound."""
        return Fraction(0), None

    def runs_user_code(self) -> bool:
        """Whether a row or a step may rest on a user's code, and so differ when asked again."""
        return True

    def states(self, history: Iterable[Symbol]) -> Iterator[State]:
        """The state before each symbol of the history, and then the state after the last."""
        symbols = encode(history, self.alphabet)
        limits.SINGLE_STEPS.check(len(symbols))
        return accumulate(chain([self.start], symbols), self.step)

    def rows_along(self, history: Iterable[Symbol]) -> Iterator[Row]:
        """The row before each symbol of the history, and then the row after the last."""
        return map(self.checked_row, self.states(history))

    def predict(self, history: Iterable[Symbol]) -> dict[Symbol, Fraction]:
        """The row after a history, by symbol."""
        [state] = deque(self.states(history), maxlen=1)
        return dict(zip(self.alphabet, self.checked_row(state), strict=True))


class Path(NamedTuple):
    """Where a history of positive probability leads, and that probability."""

    state: State
    powers: Powers

    @classmethod
    def of(cls, state: State, probability: Fraction) -> "Path":
        """The path whose probability is known as one fraction."""
        return cls(state, times({}, probability))


class Model(Predictor):
    """A semimeasure: ν(x) = mass · ∏ₜ row(state before xₜ)[xₜ], with rows that sum to at most 1.

    It is a measure if `mass` and every row's sum are 1. No row is asked for after a symbol of
    probability 0.

    >>> class Sticky(Model):
    ...     alphabet, start = (0, 1), 0
    ...     def row(self, state):
    ...         return ("3/4", "1/4") if state == 0 else ("1/4", "3/4")
    ...     def step(self, state, symbol):
    ...         return symbol
    >>> Sticky().probability("011")
    Fraction(9, 64)
    """

    mass: Fraction = Fraction(1)
    _has_growing_rows = False  # whether the digits of a row grow in proportion to the history

    def checked_row(self, state: State) -> Row:
        return read_row(self.row(state), self.alphabet, f"a row of {type(self).__name__}")

    def checked_mass(self) -> Fraction:
        """`mass` as a Fraction. It raises InvalidInput unless 0 ≤ mass ≤ 1."""
        return read_probability(self.mass, "mass")

    def entry_range(self, horizon: int) -> tuple[Fraction, Fraction | None]:
        return Fraction(0), Fraction(1)

    def probability(self, history: Iterable[Symbol]) -> Fraction:
        """ν(x), the probability that the sequence begins with the history."""
        path = self.follow(encode(history, self.alphabet))
        return value(path.powers) if path else Fraction(0)

    def code_length(self, history: Iterable[Symbol]) -> CodeLength:
        """−log ν(x), without forming the fraction ν(x)."""
        path = self.follow(encode(history, self.alphabet))
        return CodeLength(nats=-log_sum(path.powers)) if path else code_length(0)

    def predict(self, history: Iterable[Symbol]) -> dict[Symbol, Fraction]:
        """ν(a|x) = ν(xa)/ν(x) for each symbol a, and 0 where ν(x) = 0."""
        path = self.follow(encode(history, self.alphabet))
        row = self.checked_row(path.state) if path else [Fraction(0)] * len(self.alphabet)
        return dict(zip(self.alphabet, row, strict=True))

    def rows_along(self, history: Iterable[Symbol]) -> Iterator[Row]:
        return self._rows_while_possible(encode(history, self.alphabet))

    def _rows_while_possible(self, symbols: Encoded) -> Iterator[Row]:
        """Yield the rows along the symbols, and rows of zeros once their probability is 0."""
        rows = super().rows_along(symbols)
        possible = self.checked_mass() > 0
        for t in range(len(symbols) + 1):
            row = next(rows) if possible else (Fraction(0),) * len(self.alphabet)
            yield row
            possible = t < len(symbols) and row[symbols.places[t]] > 0

    def follow(self, history: Encoded) -> Path | None:
        """The state after x with ν(x) as a product, or None if ν(x) = 0."""
        state = self.start
        limits.SINGLE_STEPS.check(len(history))

        def factors() -> Iterator[tuple[Fraction, int]]:
            nonlocal state
            yield self.checked_mass(), 1
            for place in history.places:
                yield self.checked_row(state)[place], 1
                state = self.step(state, self.alphabet[place])

        powers = powers_of(factors())
        return None if powers is None else Path(state, powers)

    def sample(self, n: int, seed: int) -> tuple[Symbol, ...]:
        """Draw n symbols, so that the string x comes with probability exactly ν(x).

        Each symbol is the cell that a uniform integer below its row's denominator falls in. The
        integers come from `random.Random(seed)`. A model that loses mass is refused.

        >>> from exactmdl.models import Markov
        >>> "".join(Markov([["9/10", "1/10"], ["1/10", "9/10"]], alphabet="ab").sample(20, seed=1))
        'abbbbbbbbbbbaaabaaaa'
        """
        n = read_integer(n, "n")
        generator = Random(read_integer(seed, "seed"))
        limits.SINGLE_STEPS.check(n, "Draw a shorter sample.")
        check_machine(self, Model, type(self).__name__)
        if (mass := self.checked_mass()) < 1:
            raise InvalidInput(
                f"Only a measure can be sampled, but {brief(self)} has the mass {brief(mass)}."
            )
        partition_in = self._partitions()
        state = self.start
        symbols: list[Symbol] = []
        for _ in range(n):
            partition = partition_in(state)
            if partition.covered < partition.denominator:
                total = Fraction(int(partition.covered), int(partition.denominator))
                raise InvalidInput(
                    f"Only a measure can be sampled, but after {len(symbols):,} symbols the row "
                    f"of {brief(self)} sums to {brief(total)}."
                )
            if self._has_growing_rows:
                work = n * partition.denominator.bit_length()
                limits.MIXTURE_CODING.check(work, "It holds for samples too. Draw a shorter one.")
            point = generator.randrange(int(partition.denominator))
            symbols.append(self.alphabet[partition.place_of(point)])
            state = self.step(state, symbols[-1])
        return tuple(symbols)

    def _partitions(self) -> Callable[[State], Partition]:
        """The partition of [0, 1) in each state, for one pass over a sequence."""
        return lambda state: RowPartition(self.checked_row(state))

    def never_leaks(self) -> bool:
        """Whether every row is known to sum to 1."""
        return False

    def is_factorizable(self) -> bool:
        """Whether ν(x) = ∏ₜ νₜ(xₜ), equation (27) of Poland and Hutter."""
        raise Undecided(f"It is not known whether this {type(self).__name__} is factorisable.")

    def is_uniformly_stochastic(self) -> bool:
        """Whether ν is factorisable with every νₜ(a) either 0 or above one δ > 0."""
        if not self.is_factorizable():
            return False
        raise Undecided(f"No lower bound is known on the rows of this {type(self).__name__}.")


Method = TypeVar("Method", bound=Callable[..., object])


def shortcut(method: Method) -> Method:
    """Mark a method that relies on a built-in model's structure, where the protocol's does not.

    Once a subclass has changed the model, the protocol's own method serves in its place.
    """

    @wraps(method)
    def guarded(self: Predictor, *arguments: object, **keywords: object) -> object:
        if is_unchanged(self):
            return method(self, *arguments, **keywords)
        general = getattr(Model if isinstance(self, Model) else Predictor, method.__name__)
        return general(self, *arguments, **keywords)

    return cast(Method, guarded)


def may_change(machine: Predictor) -> bool:
    """Whether it may run a user's code. Only one of our own classes is taken at its word."""
    return not is_built_in(machine) or machine.runs_user_code()


class BuiltInModel(Immutable, Model):
    """A model that is checked when it is built, and never changes."""

    def runs_user_code(self) -> bool:
        return not is_built_in(self)


class ParametricModel(BuiltInModel):
    """A built-in model that its parameters identify. Its rows are Fractions, and need no check."""

    @abstractmethod
    def row(self, state: State) -> Row: ...

    @shortcut
    def checked_row(self, state: State) -> Row:
        return self.row(state)

    @abstractmethod
    def _parameters(self) -> tuple[object, ...]:
        """The family, and everything that picks this model from it."""

    @shortcut
    def __eq__(self, other: object) -> bool:
        if not (isinstance(other, ParametricModel) and is_unchanged(other)):
            return NotImplemented
        return self._parameters() == other._parameters()

    @shortcut
    def __hash__(self) -> int:
        return hash(self._parameters())


def check_machine(machine: Any, kind: type, name: str) -> None:
    """Raise InvalidInput unless `machine` is a complete Predictor or Model, as `kind` says."""
    if not issubclass(type(machine), kind):
        raise InvalidInput(f"{name}={brief(machine)} must be a {kind.__name__}.")
    try:
        alphabet = machine.alphabet
        hash(machine.start)
    except (AttributeError, TypeError):
        raise InvalidInput(f"{name} must have an `alphabet` and a hashable `start`.") from None
    if read_alphabet(alphabet) != alphabet:
        raise InvalidInput(f"The alphabet of {name} must be a tuple, not {brief(alphabet)}.")


def hashable(state: State) -> State:
    """Return what a `step` gave, or raise InvalidInput if it cannot be a state."""
    try:
        hash(state)
    except TypeError:
        raise InvalidInput(
            f"`step` returned {brief(state)}, but a state must be hashable. Use a tuple."
        ) from None
    return state
