"""What `vectors` and `verify` share: naming a quantity, its conventions and its domain."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import reduce
from importlib import import_module
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any, TypedDict

import click

from exactmdl.cli.options import Whole, together
from exactmdl.cli.reading.files import inputs
from exactmdl.exact import InvalidInput, Real, brief, read_number
from exactmdl.verify import Counts, Float, Integer, Quantity, Sequence, Table, find, formula
from exactmdl.verify.inputs.kinds import Declared

LISTS: dict[str, Callable[[], Declared[Any]]] = {
    "counts": Counts,
    "table": Table,
    "sequence": Sequence,
}
ARGUMENT_OPTION = click.option(
    "--argument",
    "arguments",
    metavar="NAME=KIND",
    multiple=True,
    help="For a reference of your own: each argument in turn, as in 'n=Integer(1, 1e6)'. The other"
    " kinds are Float(LOW, HIGH), Counts(), Table() and Sequence().",
)
DOMAIN_OPTIONS = together(
    click.option(
        "--convention",
        "conventions",
        metavar="NAMES",
        multiple=True,
        help="Conventions to follow, such as 'nats, codes n + 1'.",
    ),
    click.option("--seed", type=Whole(), default=0, show_default=True, help="Picks the inputs."),
    click.option(
        "--region",
        "regions",
        metavar="NAME",
        multiple=True,
        help="Only this region and the ordinary one. May be repeated.",
    ),
    click.option("--max-size", type=Whole(), help="Only inputs up to this size."),
    click.option(
        "--everyday", is_flag=True, help="Only sizes up to 10^6, and parameters from 0.001 to 1000."
    ),
    click.option(
        "--symbols", type=Whole(2), help="Only counts of this many symbols. A sweep takes 2."
    ),
    click.option(
        "--where", metavar="MODULE:FUNCTION", help="Only inputs for which this returns true."
    ),
)


class DomainOptions(TypedDict):
    """The values of `DOMAIN_OPTIONS`, as click passes them."""

    conventions: tuple[str, ...]
    seed: int
    regions: tuple[str, ...]
    max_size: int | None
    everyday: bool
    symbols: int | None
    where: str | None


class DomainSettings(TypedDict):
    """The library's keyword arguments that choose conventions and inputs."""

    conventions: tuple[str, ...]
    seed: int
    regions: tuple[str, ...] | None
    max_size: int | None
    everyday: bool
    where: Callable[..., bool] | None


def _from_file(path: str) -> ModuleType:
    """Load a file as a module. It is named by its path, and so can hide no other module."""
    if path not in sys.modules:
        module = sys.modules[path] = ModuleType(path)
        module.__file__ = path
        try:
            SourceFileLoader(path, path).exec_module(module)
        except BaseException:
            del sys.modules[path]  # As `import` does: a half-run module must not be found again.
            raise
    return sys.modules[path]


def load(target: str) -> Any:
    """The object that module:name or file.py:name stands for. Loading runs the module."""
    place, _, name = target.rpartition(":")
    if not place or not name:
        raise InvalidInput(
            f"{brief(target)} must be module:function or file.py:function. For anything else, see"
            " --program and --results."
        )
    is_file = place.endswith(".py")
    folder = os.path.abspath(os.path.dirname(place) if is_file else "")
    if folder not in sys.path:
        sys.path.insert(0, folder)
    try:
        with redirect_stdout(sys.stderr):
            module = _from_file(os.path.abspath(place)) if is_file else import_module(place)
    except (Exception, SystemExit) as error:
        raise InvalidInput(f"Cannot load {place}: {type(error).__name__}: {error}") from None
    inputs().append(getattr(module, "__file__", None) or place)
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        raise InvalidInput(f"{place} has nothing named {brief(name)}.") from None


def _number_kind(text: str) -> Integer | Float | None:
    """Read integer(low,high) or float(low,high). Return None for any other text."""
    match = re.fullmatch(r"(integer|float)\(([^,()]+),([^,()]+)\)", text)
    if not match:
        return None
    kind, *bounds = match.groups()
    if kind == "integer":
        return Integer(*bounds)
    return Float(*(float(Real(read_number(bound, "a bound"))) for bound in bounds))


def _kind(spelling: str) -> Declared[Any]:
    """Read a kind as it is written in Python. The text is never run."""
    text = "".join(spelling.lower().split()).removesuffix("()")
    if text in LISTS:
        return LISTS[text]()
    if kind := _number_kind(text):
        return kind
    match = re.fullmatch(r"sequence\((.+)\)", text)
    entries = _number_kind(match[1]) if match else None
    if entries:
        return Sequence(entries)
    raise InvalidInput(
        f"--argument has the kind {brief(spelling)}. Write Integer(1, 1e6), Float(0, 1), Counts(),"
        " Table(), Sequence() or, for other entries, Sequence(Float(-1, 1))."
    )


def _kinds(arguments: tuple[str, ...]) -> dict[str, Declared[Any]]:
    kinds = {}
    for text in arguments:
        name, equals, kind = map(str.strip, text.partition("="))
        if not equals or name in kinds:
            raise InvalidInput(f"--argument {brief(text)} must be NAME=KIND, with a new name.")
        kinds[name] = _kind(kind)
    return kinds


def _where(target: str | None) -> Callable[..., bool] | None:
    """Load the test that --where names. An error in it becomes one of bad input."""
    if target is None:
        return None
    test = load(target)

    def holds(*arguments: object) -> bool:
        try:
            return bool(test(*arguments))
        except Exception as error:
            raise InvalidInput(f"--where raised {error!r} on {brief(arguments)}.") from None

    return holds


def read_quantity(name: str, arguments: tuple[str, ...], where: str | None) -> Quantity:
    """A quantity of the catalogue, or as module:name the user's own quantity or reference."""
    if not arguments:
        return find(load(name) if ":" in name else name)
    if ":" not in name:
        raise InvalidInput(f"--argument goes with a reference of your own, such as mine.py:{name}.")
    with redirect_stdout(sys.stderr):
        return formula(load(name), _kinds(arguments), where=_where(where))


def domain(quantity: Quantity, options: DomainOptions) -> DomainSettings:
    """The library's keyword arguments for `DOMAIN_OPTIONS`, and for --unit."""
    symbols = options["symbols"]
    first, kind = next(iter(quantity.kinds.items()))
    if symbols is not None and first != "counts" and type(kind) is not Counts:
        raise InvalidInput(f"--symbols is for counts, not {quantity.signature}. See --where.")
    test = _where(options["where"])

    def inside(*arguments: Any) -> bool:
        if symbols is not None and len(arguments[0]) != symbols:
            return False
        return test is None or test(*arguments)

    conventions = options["conventions"]
    if click.get_current_context().params["unit"] == "nats":
        conventions += ("nats",)
    return DomainSettings(
        conventions=conventions,
        seed=options["seed"],
        regions=options["regions"] or None,
        max_size=options["max_size"],
        everyday=options["everyday"],
        where=inside if test or symbols else None,
    )
