"""The kinds of argument that a formula may declare. Each evaluator reads its input by them."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias, TypeVar

from flint import fmpq

from exactmdl.codes.priors import counts_and_alpha, read_alpha, read_prior
from exactmdl.codes.vectors import Matrix, Value, Vector
from exactmdl.exact import Number, read_number, to_fmpq
from exactmdl.inputs import (
    AlphabetLike,
    CountsLike,
    paired,
    read_count,
    read_each,
    read_list,
    read_rows,
    read_strata,
    read_weight,
    seen,
    two_counts,
)

T = TypeVar("T")
Entry: TypeAlias = Literal["count", "weight", "real", "parameter"]
Reader: TypeAlias = Callable[[Number, str], Value]  # It takes an entry, and its name for errors.


class ArgumentKind(NamedTuple):
    """What an argument's entries are, how deep they are nested, and an example for docstrings.

    `list_entries` turns a vector, which may be a mapping, into its entries. A kind without it needs
    the alphabet to read a mapping, as the symbols that a mapping leaves out matter to it.
    """

    entry: Entry
    axes: int
    example: object
    list_entries: Callable[[CountsLike, str], Iterable[Number]] | None = None

    def read(self, entry: Reader, value: Any, name: str, alphabet: AlphabetLike | None) -> Any:
        """Read an argument of this kind, with a reader for its entries."""
        if self.list_entries:
            return read_each(entry, self.list_entries(value, name), name)
        if self.axes == 1:
            return read_each(entry, value, name, alphabet)
        if self.axes == 2:
            return read_rows(entry, value, name)
        if self.axes == 0:
            return entry(value, name)
        return read_strata(entry, value, name)


COUNTS = ArgumentKind("count", 1, [3, 7])
ALPHA = ArgumentKind("parameter", 1, 2)
RIVAL = ArgumentKind("weight", 1, [0.5, 0.5], seen)
_TABLE = [[4, 0], [1, 3]]

Count: TypeAlias = Annotated[Value, ArgumentKind("count", 0, 3)]
CountVector: TypeAlias = Annotated[Vector, COUNTS]  # A symbol that never occurs matters too.
SeenCounts: TypeAlias = Annotated[Vector, ArgumentKind("count", 1, [3, 7], seen)]
TwoCounts: TypeAlias = Annotated[Vector, ArgumentKind("count", 1, [3, 7], two_counts)]
Weights: TypeAlias = Annotated[Vector, ArgumentKind("weight", 1, [0.25, 0.75], seen)]
# The weights of a second distribution, on the same symbols as the first argument
RivalWeights: TypeAlias = Annotated[Vector, RIVAL]
RealVector: TypeAlias = Annotated[Vector, ArgumentKind("real", 1, [1, 2, 6], read_list)]
CountMatrix: TypeAlias = Annotated[Matrix, ArgumentKind("count", 2, _TABLE)]
WeightTable: TypeAlias = Annotated[Matrix, ArgumentKind("weight", 2, _TABLE)]
CountStrata: TypeAlias = Annotated[
    Sequence[Matrix], ArgumentKind("count", 3, [_TABLE, [[1, 1], [2, 5]]])
]
Parameter: TypeAlias = Annotated[Value, ArgumentKind("parameter", 0, 2)]  # a positive number
Alpha: TypeAlias = Annotated[Vector, ALPHA]  # one for all symbols of the counts, or one for each


@cache
def kinds_of(form: Callable[..., object]) -> dict[str, ArgumentKind]:
    """Return the kind of each argument of a formula, by name."""
    parameters = inspect.signature(form).parameters
    return {name: p.annotation.__metadata__[0] for name, p in parameters.items()}


def read_arguments(
    form: Callable[..., object],
    given: Sequence[Any],
    readers: Mapping[Entry, Reader],
    alphabet: AlphabetLike | None = None,
) -> list[Any]:
    """Read a formula's arguments, with a reader for each kind of entry."""
    kinds = kinds_of(form)
    if kinds.get("alpha") is ALPHA:  # Its labels must be matched with those of the counts.
        unread, alpha, symbols = counts_and_alpha(given[0], given[1], alphabet)
        counts = read_each(readers["count"], unread, "counts")
        return [counts, read_alpha(alpha, symbols, readers["parameter"])]
    if RIVAL in kinds.values():
        given = paired(dict(zip(kinds, given, strict=True)))
    arguments = []
    for i, (name, kind) in enumerate(kinds.items()):
        arguments.append(kind.read(readers[kind.entry], given[i], name, alphabet))
    return arguments


def read_real(value: Number, name: str) -> fmpq:
    """Read an observation. A float means its stored value."""
    return to_fmpq(read_number(value, name))


EXACT_READERS: dict[Entry, Reader] = {
    "count": read_count,
    "weight": read_weight,
    "real": read_real,
    "parameter": read_prior,
}


def exact_formula(
    form: Callable[..., T], *given: object, alphabet: AlphabetLike | None = None
) -> T:
    """Read the arguments as exact numbers, and return the formula on them."""
    if len(given) > 1:
        return form(*read_arguments(form, given, EXACT_READERS, alphabet))
    # Most formulas have one argument, and the general reader would add a tenth to their time.
    [(name, kind)] = kinds_of(form).items()
    return form(kind.read(EXACT_READERS[kind.entry], given[0], name, alphabet))
