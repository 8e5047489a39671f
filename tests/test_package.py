"""The shape of the package: its layers, what it loads, and what it documents."""

import ast
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import exactmdl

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
]
LAYERS = ["definitions", "recipes", "exact", "inputs", "filters", *PACKAGES[1:], "cli"]
PACKAGE = Path(exactmdl.__file__).parent


def imported_names(layer):
    for path in [*PACKAGE.glob(f"{layer}.py"), *(PACKAGE / layer).rglob("*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{'.' * node.level}{node.module}.{a.name}" for a in node.names)


def defined_names(path):
    for node in ast.parse(path.read_text(encoding="utf-8")).body:
        if isinstance(node, ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign):
            yield ast.unparse(node.targets[0])
        elif isinstance(node, ast.AnnAssign):
            yield ast.unparse(node.target)


def test_each_type_name_is_defined_once():
    counts = Counter(name for path in PACKAGE.rglob("*.py") for name in defined_names(path))
    types = [name for name in counts if re.fullmatch(r"_?[A-Z]\w*[a-z]\w*", name)]
    assert "Real" in types
    assert [name for name in types if counts[name] > 1] == []


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_up_the_layers(layer):
    own = [name for name in imported_names(layer) if name.startswith(("exactmdl", "."))]
    assert {name.split(".")[1] for name in own} <= set(LAYERS[: LAYERS.index(layer) + 1])


@pytest.mark.parametrize("layer", [layer for layer in LAYERS if layer != "exact"])
def test_only_the_number_type_touches_the_working_precision(layer):
    assert not {"flint", "flint.ctx"} & set(imported_names(layer))


def test_the_definitions_and_the_recipes_stand_alone():
    assert {name.split(".")[0] for name in imported_names("definitions")} <= sys.stdlib_module_names
    assert {name.split(".")[0] for name in imported_names("recipes")} == {"math"}


def test_no_engine_uses_the_definitions_that_it_is_held_to():
    names = [name for layer in LAYERS[2:-1] for name in imported_names(layer)]
    assert [name for name in names if name.startswith("exactmdl.definitions")] == []


def test_every_top_level_name_is_that_of_a_package():
    packages = [
        getattr(exactmdl, layer) for layer in PACKAGES if layer not in ("arrays", "symbolic")
    ]
    public = {name: getattr(p, name) for p in packages for name in p.__all__}
    assert all(getattr(exactmdl, name) is public[name] for name in exactmdl.__all__)
    assert set(exactmdl.__all__) < set(dir(exactmdl))
    assert not hasattr(exactmdl, "KT")


def test_importing_loads_flint_and_no_other_library():
    script = (
        "import sys; before = set(sys.modules); import exactmdl;"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before}, sep='\\n');"
        "assert 'exactmdl.verify' not in sys.modules and exactmdl.verify.check"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    loaded = {name for name in run.stdout.split() if "cython" not in name}
    assert loaded - sys.stdlib_module_names == {"exactmdl", "flint"}
