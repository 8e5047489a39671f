"""A class of models, read from a TOML file."""

import os
import tomllib
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from exactmdl import models
from exactmdl.exact import (
    ExactMDLError,
    InvalidInput,
    brief,
    limits,
    read_choice,
    read_probability,
)
from exactmdl.models import Model
from exactmdl.prediction.classes.finite import ModelClass

VERSION = 1
TOP_KEYS = ("version", "alphabet", "tie", "truth", "model")


class ClassFile(NamedTuple):
    """A class, whose `names` are the file's, and the true measure if one is given."""

    models: ModelClass
    truth: Model | None


class ModelType(NamedTuple):
    """A type of model: how it is built, and from which keys."""

    build: Callable[..., Model]
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


def bernoulli(theta: str, alphabet: models.Alphabet) -> Model:
    if len(alphabet) != 2:
        raise InvalidInput(f"'bernoulli' needs two symbols, not {len(alphabet)}. Use 'iid'.")
    p = read_probability(theta, "theta")
    return models.IID([1 - p, p], alphabet=alphabet)


KINDS = {
    "bernoulli": ModelType(bernoulli, ("theta",)),
    "iid": ModelType(models.IID, ("probabilities",), ("mass",)),
    "markov": ModelType(models.Markov, ("transitions",), ("initial", "mass")),
    "product": ModelType(models.Product, ("rows",), ("period", "mass")),
    "deterministic": ModelType(models.Deterministic, ("cycle",), ("prefix",)),
    "laplace": ModelType(models.Laplace),
    "kt": ModelType(models.KT),
    "dirichlet": ModelType(models.Dirichlet, ("alpha",)),
}


def check_keys(table: Mapping[str, object], known: Collection[str]) -> None:
    """Raise InvalidInput for an unknown key, or for a value other than numbers and text."""
    for key, value in table.items():
        if key not in known:
            raise InvalidInput(f"{brief(key)} is not a key here. The keys are {', '.join(known)}.")
        if key not in ("model", "truth") and not is_plain(value):
            raise InvalidInput(f"{key} holds {brief(value)}, but only numbers and text belong.")


def is_plain(value: object) -> bool:
    """Tell whether a value is free of dates, and of booleans, which would pass for 1 and 0."""
    if isinstance(value, dict):
        return all(map(is_plain, value.values()))
    if isinstance(value, list):
        return all(map(is_plain, value))
    return type(value) in (str, int)


def read_model(table: object, alphabet: models.Alphabet, extra: tuple[str, ...]) -> Model:
    """Build the model that a TOML table describes. The table may also have the `extra` keys."""
    if not isinstance(table, dict) or "type" not in table:
        raise InvalidInput(f"it needs a type, one of: {', '.join(KINDS)}.")
    kind = KINDS[read_choice(str(table["type"]).lower(), KINDS, "type")]
    keys = kind.required + kind.optional
    check_keys(table, ("type", *keys, *extra))
    for key in kind.required:
        if key not in table:
            raise InvalidInput(f"the type {table['type']} needs the key {key}.")
    return kind.build(**{key: table[key] for key in keys if key in table}, alphabet=alphabet)


def build(document: dict[str, Any], place: list[str]) -> ClassFile:
    """Build the class that a parsed file describes.

    `place` holds the file's name and then the part being read, for the message of an error.
    """
    version = document.get("version", VERSION)
    if version not in (VERSION, str(VERSION)):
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
        if "weight" in table:
            weights.append(read_probability(table["weight"], "weight"))
    names = [str(table.get("name", f"model {i + 1}")) for i, table in enumerate(tables)]
    place[1:] = []
    if len(set(names)) < len(names):
        raise InvalidInput("two models have the same name.")
    named = dict(zip(names, members, strict=True))
    model_class = ModelClass(named, weights or None, tie=document.get("tie", "weight"))
    truth = document.get("truth")
    if isinstance(truth, dict):
        place[1:] = ["truth"]
        truth = read_model(truth, alphabet, ())
    elif truth is not None:
        truth = named[read_choice(truth, names, "truth")]
    return ClassFile(model_class, truth)


def parse_class(text: str, name: str = "The class") -> ClassFile:
    """Return `(models, truth)` from the text of a class file. Messages call the file `name`.

    A decimal such as 0.1 is one tenth, not the nearest float.

    >>> parse_class('model = [{type = "bernoulli", theta = 0.1}, {type = "kt"}]')
    ClassFile(models=ModelClass([IID([9/10, 1/10]), KT(2)], [1/2, 1/2]), truth=None)
    """
    if not isinstance(text, str):
        raise InvalidInput(f"text is {brief(text)}, but it must be a string. Or use read_class.")
    place = [name]
    try:
        return build(parse_toml(text), place)
    except ExactMDLError as error:
        raise type(error)(f"{', '.join(place)}: {error}") from None
    except RecursionError:
        raise InvalidInput(f"{name}: its lists or tables are nested too deeply.") from None


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML, and keep each decimal as text so that it can be read exactly."""
    try:
        return tomllib.loads(text, parse_float=lambda digits: digits.replace("_", ""))
    except ValueError as error:
        reason = str(error).partition("; use")[0]  # Python's advice on long integers is cut off.
        advice = 'Write decimals as 0.5, and fractions and long numbers in quotes, as "1/3".'
        raise InvalidInput(f"not valid TOML: {reason}. {advice}") from None


def read_class(path: str | os.PathLike[str]) -> ClassFile:
    """Return `(models, truth)` from a class file in UTF-8. The truth is None if it names none.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "class.toml")
    ...     _ = path.write_text('truth = "kt"\\nmodel = [{name = "kt", type = "kt"}]')
    ...     models, truth = read_class(path)
    >>> models.names, truth
    (('kt',), KT(2))
    """
    if not isinstance(path, str | os.PathLike):
        raise InvalidInput(f"path is {brief(path)}, but it must name a file.")
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(limits.FILE_BYTES.most + 1)
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InvalidInput(f"{path} is not UTF-8 text, which TOML must be.") from None
    limits.FILE_BYTES.check(len(text), f"{path} is larger.")
    return parse_class(text, os.fspath(path))
