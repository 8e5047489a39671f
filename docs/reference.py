"""`python docs/reference.py > docs/api.md` writes the API reference from the docstrings."""

import dataclasses
import importlib
import inspect
import re
from functools import cached_property

import exactmdl
from exactmdl.codes import formulas

PACKAGES = [
    "verify",
    "asymptotics",
    "exact",
    "codes",
    "arrays",
    "models",
    "prediction",
    "complexity",
    "symbolic",
    "recipes",
    "verify.strategies",
]
CLOSED_FORMS = sorted(form.__name__ for form in formulas.ALL)
INTRODUCTION = """# API reference

This page lists every public name. `help()` on any of them gives its formula and an example.

```python
>>> import exactmdl
>>> from exactmdl.codes import elias_gamma
>>> exactmdl.laplace([3, 7]).probability, elias_gamma(17)
(Fraction(1, 1320), CodeLength(9 bits))

```

Names in bold are also at the top level, as `laplace` is. A name that starts with a dot belongs to
the class above it. [Claims](claims.md) is the index to `exactmdl.definitions`.
`python docs/reference.py` writes this page.
"""
# What most users come for, by task.
FIRST_NAMES = {
    "Verify an implementation": "verify.check verify.assert_correct verify.sweep verify.formula",
    "Pin its accuracy": "verify.save_baseline verify.assert_no_worse verify.vectors",
    "Prove an inequality": "asymptotics.prove asymptotics.supremum asymptotics.expansion",
    "Compute a code length": "codes.laplace codes.kt codes.nml codes.universal_length models.ctw",
    "Test a hypothesis": "codes.fair_coin_test codes.independence_test codes.g_statistic",
    "Choose a model": "complexity.markov_complexity complexity.regression_complexity",
    "Predict": "prediction.ModelClass prediction.expected_loss prediction.loss_bounds",
    "Work with a result": "exact.Real exact.CodeLength",
}
# Classes that our functions return. Users read them, and never call them.
RESULTS = """
    Approximation BayesMixture Bound ClassPredictor Comparison ComplexityBounds Counterexample
    Enclosure Enclosures Everyday Example Expansion Extremum History HypothesisTest HypothesisTests
    LeadingTerms LossCurve Probe Proof RegionError RegressionComplexity Report Source StartUp Step
    SymbolicLength SymbolicTest Trial
""".split()  # noqa: SIM905
# Public for the sake of the commands, and of classes that users derive from ours.
PLUMBING = """
    brief fraction_text History input_line is_total Printed read_alphabet read_argument read_choice
    read_history read_integer read_number read_row total_row type_name write_whole
""".split()  # noqa: SIM905
TABLE_HEAD = ("| Name | What it is |", "|---|---|")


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
    """The name with its parameters, if users call it."""
    if not callable(value) or inspect.isabstract(value) or name in RESULTS:
        return name
    if inspect.isclass(value) and issubclass(value, Exception):
        return name
    return name + str(inspect.Signature(parameters(value))).replace("Ellipsis", "...")


def parameters(value):
    """The public parameters, without their types, and with … for a default that has no literal."""
    return [
        p.replace(
            annotation=p.empty,
            default=... if "<" in repr(p.default) and p.default is not p.empty else p.default,
        )
        for p in inspect.signature(value).parameters.values()
        if not p.name.startswith("_") and p.name != "self"
    ]


def fields(value):
    """A sentence that names the fields of a result, if it is a record."""
    if not (dataclasses.is_dataclass(value) or hasattr(value, "_fields")):
        return ""
    names = ", ".join(f"`{p.name}`" for p in parameters(value))
    return f" Fields: {names}." if names else ""


def summary(value):
    """The docstring's first paragraph, and the formula that it may lead up to."""
    text = ""
    for paragraph in inspect.getdoc(value).split("\n\n"):
        if text.endswith((".", "…")) or paragraph.startswith(">>>"):
            break
        text = f"{text} {paragraph}".strip()
    return re.sub(r"\s+", " ", text).replace("|", r"\|")


def row(name, value):
    shown = f"`{call(name, value)}`"
    if name in exactmdl.__all__ and value is getattr(exactmdl, name):
        shown = f"**{shown}**"
    text = summary(value)
    if name in RESULTS:
        text += fields(value)
    return f"| {shown} | {text} |"


def table(found, listed):
    yield from TABLE_HEAD
    for name, value in found.items():
        yield row(name, value)
        if inspect.isclass(value):
            yield from (row(f".{member}", it) for member, it in members(value, listed))
    yield ""


def first_section():
    yield from ("## Where to start\n", "| To | Use |", "|---|---|")
    for task, names in FIRST_NAMES.items():
        links = []
        for dotted in names.split():
            package, name = dotted.split(".")
            assert name in definitions(package), dotted
            links.append(f"[`{dotted}`](#exactmdl{package})")
        yield f"| {task} | {', '.join(links)} |"
    yield ""


def section(package, listed):
    found = {name: it for name, it in definitions(package).items() if name not in PLUMBING}
    yield f"## exactmdl.{package}\n"
    if package in ("arrays", "symbolic"):
        names = ", ".join(f"`{name}`" for name in CLOSED_FORMS)
        yield f"These take the arguments of their namesakes in `codes`: {names}.\n"
        found = {name: value for name, value in found.items() if name not in CLOSED_FORMS}
    yield from table({name: it for name, it in found.items() if name not in RESULTS}, listed)
    if results := {name: it for name, it in found.items() if name in RESULTS}:
        yield "The library makes these and hands them to you:\n"
        yield from table(results, listed)


def plumbing_section(listed):
    yield "## Plumbing\n"
    yield "These read input and write output for the commands. Few programs need them.\n"
    for package in PACKAGES:
        if found := {name: it for name, it in definitions(package).items() if name in PLUMBING}:
            yield f"In `exactmdl.{package}`:\n"
            yield from table(found, listed)


def page():
    listed = [value for package in PACKAGES for value in definitions(package).values()]
    lines = [INTRODUCTION, *first_section()]
    for package in PACKAGES:
        lines += section(package, listed)
    lines += plumbing_section(listed)
    return "\n".join(lines)


if __name__ == "__main__":
    print(page(), end="")
