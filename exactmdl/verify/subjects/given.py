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
FLOAT_LIMIT = 2**1000  # A number below this is safe to pass to `float`, which raises near 2^1024.


def _typed(value: Any, kind: Any, name: str) -> object:
    """Convert the numbers in an argument to its declared type, where that changes no value."""
    if get_origin(kind) is list:
        entries = tuple(value) if isinstance(value, str) else value
        if type(entries) is not tuple:
            return value
        return tuple(_typed(entry, get_args(kind)[0], name) for entry in entries)
    if kind not in (int, float, Fraction) or type(value) is kind:
        return value
    number = read_parameter(value, name) if kind is Fraction else read_number(value, name)
    if kind is float and abs(number) >= FLOAT_LIMIT:
        return number
    converted = kind(number)
    return converted if converted == number else number


def _is_plain(arguments: Arguments) -> bool:
    """Take a quick look for the usual case: integers, and perhaps a float parameter.

    Of a list, only the first and the last entry are looked at.
    """
    first = arguments[0]
    while type(first) is tuple and first and type(first[-1]) is type(first[0]):
        first = first[0]
    return type(first) is int and (len(arguments) == 1 or type(arguments[1]) in (int, float))


def _read_arguments(quantity: Quantity, arguments: object) -> Arguments:
    """Return the arguments as nested tuples, with numbers of the quantity's types."""
    most = len(quantity.arguments)
    least = most - quantity.optional
    if not isinstance(arguments, (tuple, list)) or not least <= len(arguments) <= most:
        raise InvalidInput(
            f"{brief(arguments)} is not a tuple of the arguments of {quantity.signature}."
        )
    values: Arguments = frozen(arguments)
    if quantity.bulk and _is_plain(values):
        return values
    named = zip(values, quantity.arguments.items(), strict=False)
    return tuple(_typed(value, kind, name) for value, (name, kind) in named)


def _check_reference(quantity: Quantity, arguments: Arguments, reading: Reading) -> None:
    """Raise, with the reference's own reason, if it has no value for the input."""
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


def given_case(quantity: Quantity, arguments: Sequence[object], reading: Reading = ()) -> Case:
    """Return the case for the caller's own input. Raise if the reference has no value for it."""
    values = _read_arguments(quantity, arguments)
    _check_reference(quantity, values, reading)
    return Case(GIVEN, values, quantity.size(*values))


def _drawn_regions(quantity: Quantity, seed: int) -> tuple[dict[Arguments, str], int]:
    """Return the region of each main input that the seed draws, and the largest ordinary size."""
    main = [region for region in quantity.regions if not region.further]
    drawn = quantity.drawn(read_integer(seed, "seed"), main, EVERYWHERE)
    ordinary_size = max((case.size for case in drawn if case.region == ORDINARY), default=0)
    return {case.arguments: case.region for case in drawn}, ordinary_size


def read_rows(
    results: Iterable[object], quantity: Quantity, reading: Reading = (), seed: int = 0
) -> tuple[list[Case], dict[Arguments, Answer]]:
    """Read rows (arguments, result) or (arguments, result, region) as cases and their answers.

    The cases are in order of region. That each has a reference is not yet checked.
    """
    drawn_regions, ordinary_size = _drawn_regions(quantity, seed)
    answers: dict[Arguments, Answer] = {}
    by_region: dict[str, list[Case]] = {region.name: [] for region in quantity.all_regions}
    by_region.setdefault(GIVEN, [])
    for row in read_list(results, "results"):
        if not isinstance(row, (tuple, list, np.ndarray)) or len(row) not in (2, 3):
            raise InvalidInput(f"results holds {brief(row)}, not a pair of arguments and a result.")
        arguments = _read_arguments(quantity, row[0])
        answer = read_answer(row[1])
        try:
            first_answer = answers.setdefault(arguments, answer)
            size = quantity.size(*arguments)
        except (TypeError, ValueError):
            _check_reference(quantity, arguments, reading)
            raise InvalidInput(
                f"{brief(row[0])} is not an input of {quantity.signature}."
            ) from None
        if first_answer is not answer:
            if first_answer != answer:
                raise InvalidInput(f"There are two different results for {brief(row[0])}.")
            continue
        if len(row) > 2 and isinstance(row[2], str) and row[2] in by_region:
            region = row[2]
        else:
            by_size = ORDINARY if size <= ordinary_size else GIVEN
            region = drawn_regions.get(arguments, by_size)
        by_region[region].append(Case(region, arguments, size))
    if not answers:
        raise InvalidInput("There are no results to check.")
    return list(chain(*by_region.values())), answers
