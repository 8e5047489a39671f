"""Inputs and results that the caller supplies."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain
from typing import Any, get_args, get_origin

import numpy as np

from exactmdl.exact import (
    ExactMDLError,
    InvalidInput,
    brief,
    read_integer,
    read_number,
    read_parameter,
)
from exactmdl.inputs import read_list
from exactmdl.verify.inputs.arguments import Arguments, frozen, shown
from exactmdl.verify.inputs.narrowing import EVERYWHERE
from exactmdl.verify.inputs.regions import ORDINARY, Case
from exactmdl.verify.quantities.quantity import Quantity, Reading
from exactmdl.verify.references.float_detection import InexactReference
from exactmdl.verify.subjects.answers import Answer, read_answer

GIVEN = "given"  # The region of such inputs.


def _typed(value: Any, kind: Any, name: str) -> Any:
    """Numbers in any spelling become those of the argument's type, where that changes no value."""
    if get_origin(kind) is list:
        parts = tuple(value) if isinstance(value, str) else value
        return (
            tuple(_typed(x, get_args(kind)[0], name) for x in parts)
            if type(parts) is tuple
            else value
        )
    if kind not in (int, float, Fraction) or type(value) is kind:
        return value
    number = (read_parameter if kind is Fraction else read_number)(value, name)
    is_held = kind is not float or abs(number) < 2**1000
    return kind(number) if is_held and kind(number) == number else number


def _is_plain(arguments: Arguments) -> bool:
    """A quick look for the usual case: integers, and perhaps a float parameter."""
    first = arguments[0]
    while type(first) is tuple and first and type(first[-1]) is type(first[0]):
        first = first[0]
    return type(first) is int and (len(arguments) == 1 or type(arguments[1]) in (int, float))


def _read_arguments(quantity: Quantity, arguments: Sequence[Any]) -> Arguments:
    if not isinstance(arguments, (tuple, list)) or not (
        0 <= len(quantity.arguments) - len(arguments) <= quantity.optional
    ):
        raise InvalidInput(
            f"{brief(arguments)} is not a tuple of the arguments of {quantity.signature}."
        )
    values: Arguments = frozen(arguments)
    if quantity.bulk and _is_plain(values):
        return values
    named = zip(values, quantity.arguments.items(), strict=False)
    return tuple(_typed(value, kind, name) for value, (name, kind) in named)


def _check_reference(quantity: Quantity, arguments: Arguments, reading: Reading) -> None:
    refusal = f"The input {shown(arguments)} has no reference"
    try:
        answer = read_answer(quantity.evaluate(arguments, reading))
    except InexactReference:
        raise
    except ExactMDLError as error:
        raise type(error)(f"{refusal}: {error}") from None
    except Exception as error:  # A user's reference may refuse an input in any way.
        raise InvalidInput(f"{refusal}: the reference raised {error!r}.") from error
    if answer.failure:
        raise InvalidInput(f"{refusal}: the reference {answer.failure}.")


def given_case(quantity: Quantity, arguments: Sequence[Any], reading: Reading = ()) -> Case:
    """The caller's own input, which the reference must accept."""
    values = _read_arguments(quantity, arguments)
    _check_reference(quantity, values, reading)
    return Case(GIVEN, values, quantity.size(*values))


def read_rows(
    results: Iterable[Sequence[Any]], quantity: Quantity, reading: Reading = (), seed: int = 0
) -> tuple[list[Case], dict[Arguments, Answer]]:
    """The cases, by region, and their answers. That each has a reference is not yet checked."""
    main = [region for region in quantity.regions if not region.further]
    drawn = quantity.drawn(read_integer(seed, "seed"), main, EVERYWHERE)
    known = {case.arguments: case.region for case in drawn}
    most = max((case.size for case in drawn if case.region == ORDINARY), default=0)
    answers: dict[Arguments, Answer] = {}
    regions: dict[str, list[Case]] = {region.name: [] for region in quantity.all_regions}
    regions.setdefault(GIVEN, [])
    for row in read_list(results, "results"):
        if not isinstance(row, (tuple, list, np.ndarray)) or len(row) not in (2, 3):
            raise InvalidInput(f"results holds {brief(row)}, not a pair of arguments and a result.")
        arguments, answer = _read_arguments(quantity, row[0]), read_answer(row[1])
        try:
            first, size = answers.setdefault(arguments, answer), quantity.size(*arguments)
        except (TypeError, ValueError):
            _check_reference(quantity, arguments, reading)
            raise InvalidInput(
                f"{brief(row[0])} is not an input of {quantity.signature}."
            ) from None
        if first is answer:
            region = row[2] if len(row) > 2 and row[2] in regions else known.get(arguments)
            region = region or (ORDINARY if size <= most else GIVEN)
            regions[region].append(Case(region, arguments, size))
        elif first != answer:
            raise InvalidInput(f"There are two different results for {brief(row[0])}.")
    if not answers:
        raise InvalidInput("There are no results to check.")
    return list(chain(*regions.values())), answers
