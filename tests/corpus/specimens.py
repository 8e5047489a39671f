"""The specimens: right code, and faults and mutants made from it by editing its source.

A fault takes three lines of `open.txt` or `held_out.txt`:

    formula careful.kt: what went wrong        `formula` or `precision`, and the function edited
        OLD => NEW                             or `if …`, which goes before the function's body
        when n >= 1024; by log2(n); cause memo

`when` holds wherever the fault shows, and is absent if that is everywhere. `by` is returned − exact
there. Both are Python in the arguments, n, m, `exact` and `tie`. `cause` is a pattern for a name.
"""

import ast
import inspect
import math
import random
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tests.corpus import careful, methods, textbook

MODULES = {"careful": careful, "textbook": textbook, "methods": methods}
MATH = {name: value for name, value in vars(math).items() if not name.startswith("_")}
HELPERS = {"floor_log", "solve", "add_row", "masses", "regret", "xlogx"}
HELPERS |= {"binary_sum", "log_regret", "fitted_nats", "residual_sum"}


def _single(function):
    return lambda x: np.float32(function(np.float32(x)))


SINGLE = {"real": np.float32} | {f: _single(MATH[f]) for f in ("exp", "lgamma", "log", "log2")}


class Specimen(NamedTuple):
    kind: str  # careful, textbook, formula, precision or mutant
    base: str
    story: str = ""
    edit: str = ""
    when: str | None = None
    by: str | None = None
    cause: str | None = None
    format: str = "binary64"

    def __str__(self):
        return f"{self.base}: {self.story or self.format}"

    @property
    def quantity(self):
        return self.base.partition(".")[2].partition("__")[0]

    @property
    def twin(self):
        """The same code without the fault."""
        return self._replace(edit="")

    def build(self):
        """The function, with fresh state."""
        module, name = self.base.split(".")
        source = inspect.getsource(MODULES[module])
        own = inspect.getsource(getattr(MODULES[module], name))
        old, _, new = self.edit.partition(" => ")
        if self.kind == "mutant" and self.edit:
            source = source.replace(own, self.edit + "\n")
        elif new:
            place = own if old in own else source  # Otherwise the edit is to a helper.
            assert place.count(old) == 1, self
            source = source.replace(place, place.replace(old, new))
        elif old:
            source = source.replace(own, own.replace(":\n", f":\n    {old}\n", 1))
        scope = {**MATH, "np": np, "MEMO": {}}
        exec(source, scope)
        if self.format == "binary32":
            scope.update(SINGLE)
        return scope[name]


def _bases(prefixes=("careful", "textbook")):
    for prefix in prefixes:
        module = MODULES[prefix]
        for name, function in vars(module).items():
            ours = inspect.isfunction(function) and function.__module__ == module.__name__
            if ours and name not in HELPERS:
                yield f"{prefix}.{name}", function


def right():
    """Careful code, textbook code in both formats, and the methods of packages in binary64."""
    found = [Specimen(base.partition(".")[0], base) for base, _ in _bases()]
    found += [s._replace(format="binary32") for s in found if s.kind == "textbook"]
    return found + [Specimen("textbook", base) for base, _ in _bases(["methods"])]


def faults(part):
    """The faults of "open" or "held_out"."""
    text = Path(__file__).with_name(f"{part}.txt").read_text(encoding="utf-8")
    lines = [line.strip() for line in text.splitlines() if line and not line.startswith("#")]
    found = []
    for head, edit, truth in zip(lines[::3], lines[1::3], lines[2::3], strict=True):
        (kind, base), story = head.split(": ", 1)[0].split(), head.split(": ", 1)[1]
        labels = dict(label.split(" ", 1) for label in truth.split("; "))
        found.append(Specimen(kind, base, story, edit, **labels))
    return found


SWAPS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.FloorDiv,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
}
RENAMES = {"log": "log2", "log2": "log", "min": "max", "max": "min", "n": "m", "m": "n"}


def _mutate(node):
    """Change the node in one small way, if there is one."""
    if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in SWAPS:
        node.op = SWAPS[type(node.op)]()
    elif isinstance(node, ast.Compare) and type(node.ops[0]) in SWAPS:
        node.ops[0] = SWAPS[type(node.ops[0])]()
    elif isinstance(node, ast.Constant) and type(node.value) in (int, float):
        node.value += 1
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in RENAMES:
        node.id = RENAMES[node.id]
    else:
        return False
    return True


def mutants():
    """Every change of one operator, constant or name in careful and textbook, in a seeded order."""
    found = []
    for base, function in _bases():
        source = inspect.getsource(function)
        before = ast.unparse(ast.parse(source)).splitlines()
        for i in range(len(list(ast.walk(ast.parse(source))))):
            tree = ast.parse(source)
            if _mutate(list(ast.walk(tree))[i]):
                edit = ast.unparse(tree)
                line = next(line for line in edit.splitlines() if line not in before)
                found.append(Specimen("mutant", base, line.strip(), edit))
    random.Random(0).shuffle(found)
    return found
