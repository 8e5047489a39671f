"""The kinds of argument that a formula may declare. Each evaluator reads its input by them."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from exactmdl.codes.arguments import (
    counts_and_alpha,
    read_alpha,
    read_each,
    read_rows,
    read_strata,
    seen,
    two_counts,
)
from exactmdl.codes.vectors import Matrix, Value, Vector
from exactmdl.exact import read_list
from exactmdl.exact.data import AlphabetLike

Entry: TypeAlias = Literal["count", "weight", "real", "parameter"]
Reader: TypeAlias = Callable[[Any, str], Value]


class Kind(NamedTuple):
    """What an argument's entries are, how deep they are nested, and an example for docstrings.

    `listed` lists a vector's entries. Without it, a mapping needs the alphabet.
    """

    entry: Entry
    axes: int
    example: Any
    listed: Callable[[Any, str], Any] | None = None


COUNTS, ALPHA = Kind("count", 1, [3, 7]), Kind("parameter", 1, 2)
_TABLE = [[4, 0], [1, 3]]

Count: TypeAlias = Annotated[Value, Kind("count", 0, 3)]
Counts: TypeAlias = Annotated[Vector, COUNTS]  # A symbol that never occurs matters too.
SeenCounts: TypeAlias = Annotated[Vector, Kind("count", 1, [3, 7], seen)]
TwoCounts: TypeAlias = Annotated[Vector, Kind("count", 1, [3, 7], two_counts)]
Weights: TypeAlias = Annotated[Vector, Kind("weight", 1, [0.25, 0.75], seen)]
Values: TypeAlias = Annotated[Vector, Kind("real", 1, [1, 2, 6], read_list)]
Table: TypeAlias = Annotated[Matrix, Kind("count", 2, _TABLE)]
WeightTable: TypeAlias = Annotated[Matrix, Kind("weight", 2, _TABLE)]
Strata: TypeAlias = Annotated[Sequence[Matrix], Kind("count", 3, [_TABLE, [[1, 1], [2, 5]]])]
Parameter: TypeAlias = Annotated[Value, Kind("parameter", 0, 2)]  # a positive number
Alpha: TypeAlias = Annotated[Vector, ALPHA]  # one for all symbols of the counts, or one for each


@cache
def kinds_of(form: Callable[..., Any]) -> dict[str, Kind]:
    """The kind of each argument of a formula, by name."""
    parameters = inspect.signature(form).parameters
    return {name: p.annotation.__metadata__[0] for name, p in parameters.items()}


def read_arguments(
    form: Callable[..., Any],
    given: Mapping[str, Any],
    readers: Mapping[Entry, Reader],
    alphabet: AlphabetLike | None = None,
) -> list[Any]:
    """Read a formula's arguments, with a reader for each kind of entry."""
    given, arguments, symbols = dict(given), [], None
    if ALPHA in kinds_of(form).values():
        given["counts"], given["alpha"], symbols = counts_and_alpha(
            given["counts"], given["alpha"], alphabet
        )
        alphabet = symbols
    for name, kind in kinds_of(form).items():
        value, read = given[name], readers[kind.entry]
        if kind.axes == 0:
            arguments.append(read(value, name))
        elif kind is ALPHA and symbols:
            arguments.append(read_alpha(value, symbols, read))
        elif kind.listed:
            arguments.append(read_each(read, kind.listed(value, name), name))
        elif kind.axes == 1:
            arguments.append(read_each(read, value, name, alphabet))
        else:
            nested = read_rows if kind.axes == 2 else read_strata
            arguments.append(nested(value, partial(read_each, read), name))
    return arguments
