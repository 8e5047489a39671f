"""`python docs/reference.py > docs/api.md` writes the API reference from the docstrings."""

import importlib
import inspect
import re

import exactmdl

PACKAGES = ["exact", "codes", "models", "prediction", "complexity", "verify"]
INTRODUCTION = """# API reference

Names in bold are also at the top level, as in `exactmdl.laplace`. `help()` on any name gives its
formula and an example. `python docs/reference.py` writes this page.
"""


def definitions(package):
    """The public functions and classes, by name."""
    module = importlib.import_module(f"exactmdl.{package}")
    found = {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
    return {
        name: value
        for name, value in found.items()
        if inspect.isfunction(inspect.unwrap(value)) or inspect.isclass(value)
        if value.__module__.startswith("exactmdl.")
    }


def call(name, value):
    if inspect.isabstract(value) or (inspect.isclass(value) and issubclass(value, Exception)):
        return name
    parameters = [
        p.replace(
            annotation=p.empty,
            default=... if "<" in repr(p.default) and p.default is not p.empty else p.default,
        )
        for p in inspect.signature(value).parameters.values()
        if not p.name.startswith("_")
    ]
    return name + str(inspect.Signature(parameters)).replace("Ellipsis", "...")


def row(name, value):
    summary = inspect.getdoc(value).split("\n\n")[0].replace("\n", " ").replace("|", r"\|")
    summary = re.split(r"(?<=[a-z)]{2}\.) (?=[A-Z])", summary)[0]
    bold = "**" * (name in exactmdl.__all__)
    return f"| {bold}`{call(name, value)}`{bold} | {summary} |"


def page():
    lines = [INTRODUCTION]
    for package in PACKAGES:
        lines += [f"## exactmdl.{package}\n", "| Name | What it is |", "|---|---|"]
        lines += [*(row(name, value) for name, value in definitions(package).items()), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    print(page(), end="")
