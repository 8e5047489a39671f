"""The part of a quantity's domain that the caller asks for."""

import math
from collections.abc import Callable
from typing import NamedTuple

from exactmdl.exact import InvalidInput, Number, brief, read_integer
from exactmdl.verify.inputs.arguments import Arguments, thawed
from exactmdl.verify.inputs.everyday import LARGEST_SIZE, has_everyday_parameters


class Narrowing(NamedTuple):
    """The caller's domain. An input that `keep` rejects is drawn again; a large one is dropped.

    `arity` is the number of arguments that the function takes, if it does without some.
    `format` is that of the floats which it takes.
    """

    keep: Callable[[Arguments], bool]
    max_size: float
    arity: int | None = None
    format: str = "binary64"


def read_narrowing(
    where: Callable[..., bool] | None, max_size: Number | None, everyday: bool = False
) -> Narrowing:
    """Read the options by which a caller of `check` or `vectors` limits the inputs."""
    if where is not None and not callable(where):
        raise InvalidInput(f"where is {brief(where)}, but it must be a function of the arguments.")

    def keep(arguments: Arguments) -> bool:
        if everyday and not has_everyday_parameters(arguments):
            return False
        return where is None or bool(where(*thawed(arguments)))

    most = math.inf if max_size is None else read_integer(max_size, "max_size")
    return Narrowing(keep, min(most, LARGEST_SIZE) if everyday else most)


EVERYWHERE = read_narrowing(None, None)
