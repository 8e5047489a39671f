"""The commands can do nothing that a user of the library cannot."""

import ast
from importlib import import_module

import pytest

from tests.cli.conftest import ROOT

FILES = sorted((ROOT / "exactmdl" / "cli").rglob("*.py"))


def library_names(source):
    """Each (module, name) that the source takes from exactmdl, outside the command line."""
    nodes, modules = list(ast.walk(ast.parse(source))), {}
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((a.name, "") for a in node.names if a.name.startswith("exactmdl."))
        elif isinstance(node, ast.ImportFrom) and node.module == "exactmdl":
            modules |= {a.asname or a.name: f"exactmdl.{a.name}" for a in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("exactmdl."):
            yield from ((node.module, a.name) for a in node.names)
    for node in nodes:
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in modules:
            yield modules[node.value.id], node.attr


def private_names(source):
    return {
        f"{module}.{name}"
        for module, name in library_names(source)
        if not module.startswith("exactmdl.cli")
        if module.count(".") > 1 or name not in import_module(module).__all__
    }


def test_private_names_are_found_however_they_are_reached():
    source = """
from exactmdl import codes as c
from exactmdl.exact import Real, to_fmpq
from exactmdl.codes.counts import kt
c.kt, c.formulas
"""
    expected = {"exactmdl.exact.to_fmpq", "exactmdl.codes.counts.kt", "exactmdl.codes.formulas"}
    assert private_names(source) == expected


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_only_public_names_are_used(path):
    assert private_names(path.read_text(encoding="utf-8")) == set()
