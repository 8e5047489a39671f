"""A class of models, read from a TOML file."""

import tomllib
from collections.abc import Callable, Collection
from fractions import Fraction
from typing import Any, NamedTuple

from exactmdl import models
from exactmdl.cli.reading.files import file_name, read_file
from exactmdl.exact import ExactMDLError, InvalidInput, brief, read_choice, read_probability
from exactmdl.prediction import ModelClass

VERSION = 1
TOP_KEYS = ("version", "alphabet", "tie", "truth", "model")


class NamedClass(NamedTuple):
    """A class, the names of its models, and the true measure if one is given."""

    models: ModelClass
    names: list[str]
    truth: models.Model | None = None


class Kind(NamedTuple):
    """A type of model: how it is built, and from which keys."""

    build: Callable[..., models.Model]
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


def bernoulli(theta: str, alphabet: models.Alphabet) -> models.Model:
    if len(alphabet) != 2:
        raise InvalidInput(f"'bernoulli' needs two symbols, not {len(alphabet)}. Use 'iid'.")
    p = read_probability(theta, "theta")
    return models.IID([1 - p, p], alphabet=alphabet)


KINDS = {
    "bernoulli": Kind(bernoulli, ("theta",)),
    "iid": Kind(models.IID, ("probabilities",), ("mass",)),
    "markov": Kind(models.Markov, ("transitions",), ("initial", "mass")),
    "product": Kind(models.Product, ("rows",), ("period", "mass")),
    "deterministic": Kind(models.Deterministic, ("cycle",), ("prefix",)),
    "laplace": Kind(models.Laplace),
    "kt": Kind(models.KT),
    "dirichlet": Kind(models.Dirichlet, ("alpha",)),
}


def check_keys(table: dict[str, Any], known: Collection[str]) -> None:
    for key, value in table.items():
        if key not in known:
            raise InvalidInput(f"{brief(key)} is not a key here. The keys are {', '.join(known)}.")
        if key not in ("model", "truth") and not is_plain(value):
            raise InvalidInput(f"{key} holds {brief(value)}, but only numbers and text belong.")


def is_plain(value: object) -> bool:
    """Whether it is free of dates, and of true and false, which Python would take for 1 and 0."""
    if isinstance(value, list | dict):
        return all(map(is_plain, value.values() if isinstance(value, dict) else value))
    return type(value) in (str, int)


def read_model(table: Any, alphabet: models.Alphabet, extra: tuple[str, ...]) -> models.Model:
    if not isinstance(table, dict) or "type" not in table:
        raise InvalidInput(f"it needs a type, one of: {', '.join(KINDS)}.")
    kind = KINDS[read_choice(str(table["type"]).lower(), KINDS, "type")]
    keys = kind.required + kind.optional
    check_keys(table, ("type", *keys, *extra))
    for key in kind.required:
        if key not in table:
            raise InvalidInput(f"the type {table['type']} needs the key {key}.")
    return kind.build(**{key: table[key] for key in keys if key in table}, alphabet=alphabet)


def build(document: dict[str, Any], place: list[str]) -> NamedClass:
    """`place` is kept up to date for the message of an error."""
    if (version := document.get("version", VERSION)) not in (VERSION, str(VERSION)):
        raise InvalidInput(f"version is {brief(version)}, but only version {VERSION} can be read.")
    check_keys(document, TOP_KEYS)
    alphabet = models.read_alphabet(document.get("alphabet", 2))
    if len(set(map(str, alphabet))) < len(alphabet):
        raise InvalidInput("alphabet must list each symbol once.")
    tables = document.get("model")
    if not tables or not isinstance(tables, list):
        raise InvalidInput("there is no model. Start each with the line [[model]].")
    members, weights = [], []
    for i, table in enumerate(tables):
        place[1:] = [f"model {i + 1}"]
        members.append(read_model(table, alphabet, ("name", "weight")))
        if ("weight" in table) != ("weight" in tables[0]):
            raise InvalidInput("give every model a weight, or none for equal weights.")
        weights.append(read_probability(table.get("weight", Fraction(1, len(tables))), "weight"))
    names = [str(table.get("name", f"model {i + 1}")) for i, table in enumerate(tables)]
    place[1:] = []
    if len(set(names)) < len(names):
        raise InvalidInput("two models have the same name.")
    model_class = ModelClass(members, weights, tie=document.get("tie", "weight"))
    truth = document.get("truth")
    if isinstance(truth, dict):
        place[1:] = ["truth"]
        truth = read_model(truth, alphabet, ())
    elif truth is not None:
        truth = members[names.index(read_choice(truth, names, "truth"))]
    return NamedClass(model_class, names, truth)


def parse_class(text: str, name: str) -> NamedClass:
    """Read a class. A decimal such as 0.1 is one tenth, not the nearest float."""
    place = [name]
    try:
        return build(parse_toml(text), place)
    except ExactMDLError as error:
        raise type(error)(f"{', '.join(place)}: {error}") from None
    except RecursionError:
        raise InvalidInput(f"{name}: its lists or tables are nested too deeply.") from None


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=lambda digits: digits.replace("_", ""))
    except ValueError as error:
        advice = 'Write decimals as 0.5, and fractions and long numbers in quotes, as "1/3".'
        raise InvalidInput(
            f"not valid TOML: {str(error).partition('; use')[0]}. {advice}"
        ) from None


def read_class(path: str) -> NamedClass:
    return parse_class(read_file(path).text, file_name(path))
