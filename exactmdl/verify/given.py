"""Inputs and results that the caller supplies."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

import numpy as np

from exactmdl.exact import ExactMDLError, InvalidInput, brief, read_integer, read_list
from exactmdl.verify.answers import Answer, read_answer
from exactmdl.verify.quantity import EVERYWHERE, Quantity, Reading
from exactmdl.verify.sampling import ORDINARY, Arguments, Case, frozen, shown

GIVEN = "given"  # The region of such inputs.


def _read_arguments(quantity: Quantity, arguments: Sequence[Any]) -> Arguments:
    if not isinstance(arguments, (tuple, list)) or not (
        0 <= len(quantity.arguments) - len(arguments) <= quantity.optional
    ):
        raise InvalidInput(
            f"{brief(arguments)} is not a tuple of the arguments of {quantity.signature}."
        )
    values: Arguments = frozen(arguments)
    return values


def given_case(quantity: Quantity, arguments: Sequence[Any], reading: Reading = ()) -> Case:
    """The caller's own input, which the reference must accept."""
    values = _read_arguments(quantity, arguments)
    try:
        quantity.evaluate(values, reading)
    except ExactMDLError as error:
        raise type(error)(f"The input {shown(values)} has no reference: {error}") from None
    return Case(GIVEN, values, quantity.size(*values))


@contextmanager
def uncollected() -> Iterator[None]:
    """Rows form no cycles, and looking for some among so many would double the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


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
            given_case(quantity, arguments, reading)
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
