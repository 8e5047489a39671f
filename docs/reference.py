"""`python docs/reference.py > docs/api.md` writes the API reference from the docstrings."""

import importlib
import inspect
import re
from functools import cached_property

import exactmdl
from exactmdl.codes import formulas

PACKAGES = [
    "exact",
    "codes",
    "arrays",
    "models",
    "prediction",
    "complexity",
    "symbolic",
    "asymptotics",
    "verify",
    "verify.strategies",
    "recipes",
]
CLOSED_FORMS = sorted(form.__name__ for form in formulas.ALL)
INTRODUCTION = """# API reference

Names in bold are also at the top level, as in `exactmdl.laplace`. A name that starts with a dot
belongs to the class above it. `help()` on any name gives its formula and an example.
[Claims](claims.md) indexes `exactmdl.definitions`. `python docs/reference.py` writes this page.
"""


def definitions(package):
    """The public functions and classes, by name."""
    module = importlib.import_module(f"exactmdl.{package}")
    names = getattr(module, "__all__", None) or [
        name
        for name, value in vars(module).items()
        if not name.startswith("_") and getattr(value, "__module__", None) == module.__name__
    ]
    found = {name: getattr(module, name) for name in sorted(names, key=str.lower)}
    return {
        name: value
        for name, value in found.items()
        if inspect.isfunction(inspect.unwrap(value)) or inspect.isclass(value)
        if value.__module__.startswith("exactmdl.")
    }


def members(cls, listed):
    """A class's documented methods and properties, but for those of a base that is listed too."""
    bases = [base for base in cls.__mro__[1:] if base in listed]
    # A base that is not public shows only if it serves this class alone.
    private = [base for base in cls.__mro__[1:] if type.__subclasses__(base) == [cls]]
    for owner in cls, *(base for base in private if base not in listed):
        for name, value in vars(owner).items():
            is_member = inspect.isfunction(value) or isinstance(value, property | cached_property)
            new = not name.startswith("_") and not any(hasattr(base, name) for base in bases)
            if is_member and new and value.__doc__ and value is inspect.getattr_static(cls, name):
                yield name, value


def call(name, value):
    if not callable(value) or inspect.isabstract(value):
        return name
    if inspect.isclass(value) and issubclass(value, Exception):
        return name
    parameters = [
        p.replace(
            annotation=p.empty,
            default=... if "<" in repr(p.default) and p.default is not p.empty else p.default,
        )
        for p in inspect.signature(value).parameters.values()
        if not p.name.startswith("_") and p.name != "self"
    ]
    return name + str(inspect.Signature(parameters)).replace("Ellipsis", "...")


def summary(value):
    """The docstring's first paragraph, and the formula that it may lead up to."""
    text = ""
    for paragraph in inspect.getdoc(value).split("\n\n"):
        if text.endswith((".", "…")) or paragraph.startswith(">>>"):
            break
        text = f"{text} {paragraph}".strip()
    return re.sub(r"\s+", " ", text).replace("|", r"\|")


def row(name, value):
    bold = "**" * (name in exactmdl.__all__ and value is getattr(exactmdl, name))
    return f"| {bold}`{call(name, value)}`{bold} | {summary(value)} |"


def section(package, listed):
    found = definitions(package)
    yield f"## exactmdl.{package}\n"
    if package in ("arrays", "symbolic"):
        names = ", ".join(f"`{name}`" for name in CLOSED_FORMS)
        yield f"These take the arguments of their namesakes in `codes`: {names}.\n"
        found = {name: value for name, value in found.items() if name not in CLOSED_FORMS}
    yield from ("| Name | What it is |", "|---|---|")
    for name, value in found.items():
        yield row(name, value)
        if inspect.isclass(value):
            yield from (row(f".{member}", it) for member, it in members(value, listed))
    yield ""


def page():
    listed = [value for package in PACKAGES for value in definitions(package).values()]
    return "\n".join([INTRODUCTION, *(line for p in PACKAGES for line in section(p, listed))])


if __name__ == "__main__":
    print(page(), end="")
