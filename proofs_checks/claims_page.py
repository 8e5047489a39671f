"""Write docs/claims.md from the checks themselves: `python -m proofs_checks.claims_page`."""

import importlib
import inspect
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from exactmdl import definitions
from proofs_checks.evidence import KINDS

PAGE = Path(__file__).parents[1] / "docs" / "claims.md"
MODULES = [
    "test_rissanen_2",
    "test_rissanen_3",
    "test_rissanen_4_5",
    "test_poland_hutter_2_3",
    "test_poland_hutter_4_5",
    "test_poland_hutter_6_7",
    "test_poland_hutter_8",
    "test_sharp_bounds",
    "test_sharpness",
    "test_closed_forms",
    "test_entropies",
    "test_stirling",
    "test_classics",
]
NAMES = {"property_tested": "property-tested", "refuted": "refuted as printed"}

# The numbered items that have no check, by paper, with the reason.
UNCHECKED = {
    "Rissanen": {
        "(A.6), (A.10)": "They bound the volumes of covers inside the proof of Theorem 1, by a "
        "constant that is not given.",
    },
    "Poland and Hutter": {
        "(20)": "Our copy shows no equation with this number.",
        "(30), (31), (32)": "They split the proof of Lemma 22 into cases, by infinite sums.",
        "Problem 31": "It is an open question about uncomputable functions.",
    },
}

INTRODUCTION = """\
# Claims and their checks

This is the index to two papers. Search it for a number, such as (2.5) or Lemma 26. Its row gives
the plain formula in [definitions.py](../exactmdl/definitions.py), the fast function that computes
it, and the check in `proofs_checks/`. For Rissanen's (2.2), the first two are these:

```python
>>> from exactmdl import complexity, definitions
>>> definitions.probability(definitions.markov_steps("0110", 2, order=1))
Fraction(1, 24)
>>> complexity.markov_length("0110", "01", order=1).probability
Fraction(1, 24)

```

The statements use the notation of [Complexity](complexity.md) for the first paper, and that of
[Prediction](prediction.md) and [Bounds](bounds.md) for the second.

- J. Rissanen, "Stochastic Complexity and Modeling", *Annals of Statistics* 14(3), 1986.
- J. Poland and M. Hutter, "Asymptotics of Discrete MDL for Online Prediction", *IEEE Transactions
  on Information Theory* 51(11), 2005.

Our copy of the second has its prose but not its formulas. So every formula given for it here is
our statement of the claim with that number, and the printed one may differ. That goes most of all
for the numbers in Examples 8, 15 and 17 to 19, Claim 20, Lemma 24 and Corollaries 28 and 29.
[Corrections](corrections.md) explains each refutation.

```sh
pytest proofs_checks                            # all of them
pytest proofs_checks -m refuted                 # one kind of evidence
pytest proofs_checks --hypothesis-profile=deep  # a hundred times as many generated cases
python -m proofs_checks.claims_page             # rewrite this page from the checks
```

A proved check rests on sympy's algebra, on certified comparisons or on [`prove`](proofs.md), with
the argument that joins them in its docstring. Those of closed forms work on
[our own expressions](symbolic.md).

Generated classes come from `verify.strategies.problems()`. They have two or three symbols, and
include ties, zeros and semimeasures. None comes near 8/w, 21/w or 32/w, but some attain
[our sharper bounds](bounds.md), which imply those.
"""


class Check(NamedTuple):
    """A test function with what it declares."""

    function: object
    kind: str
    claim: str
    functions: tuple

    @property
    def statement(self):
        return " ".join(inspect.getdoc(self.function).split("\n\n")[0].split())


def load(name):
    return importlib.import_module(f"proofs_checks.{name}")


def checks(module):
    """The module's checks, each of which must declare exactly one kind of evidence."""
    for name, function in vars(module).items():
        if name.startswith("test_"):
            [mark] = (mark for mark in function.pytestmark if mark.name in KINDS)
            yield Check(function, mark.name, mark.args[0], mark.args[1:])


NUMBER = r"\([\d.]+\)|[A-Z][a-z]+ [\d.]+"


def numbers(definition):
    """The numbers with which a definition's docstring begins."""
    label = re.match(rf"((?:{NUMBER})(?:, (?:{NUMBER}))*):", definition.__doc__)
    return label[1].split(", ") if label else []


def numbered_definitions():
    public = (value for name, value in vars(definitions).items() if not name.startswith("__"))
    functions = filter(inspect.isfunction, public)
    return [(number, function) for function in functions for number in numbers(function)]


def definition_links(claim):
    defining = dict(numbered_definitions())
    found = dict.fromkeys(defining[n] for n in claim.split(", ") if n in defining)
    return ", ".join(
        f"[`{f.__name__}`](../exactmdl/definitions.py#L{f.__code__.co_firstlineno})" for f in found
    )


def public_name(function):
    """Such as `prediction.expected_loss`, wherever in that package it is written."""
    return f"`{function.__module__.split('.')[1]}.{function.__qualname__}`"


def table(heading, rows):
    lines = [heading, ["---"] * len(heading), *rows]
    escaped = ([cell.replace("|", r"\|").replace("*", r"\*") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in escaped)


def section(name):
    module = load(name)
    rows = [
        [
            check.claim,
            check.statement,
            definition_links(check.claim),
            ", ".join(map(public_name, check.functions)),
            f"`{check.function.__name__}`",
            NAMES.get(check.kind, check.kind),
        ]
        for check in checks(module)
    ]
    where = f"In [{name}.py](../proofs_checks/{name}.py)."
    heading = ["Claim", "Statement", "Definition", "Function", "Check", "Evidence"]
    return f"## {module.__doc__}\n\n{where}\n\n{table(heading, rows)}"


def page():
    tally = Counter(check.kind for name in MODULES for check in checks(load(name)))
    kinds = [[NAMES.get(kind, kind), meaning, str(tally[kind])] for kind, meaning in KINDS.items()]
    unchecked = [[paper, *item] for paper, items in UNCHECKED.items() for item in items.items()]
    parts = [
        INTRODUCTION,
        table(["Evidence", "What it is", "Checks"], kinds),
        *map(section, MODULES),
        "## Items with no check\n\n" + table(["Paper", "Item", "Why"], unchecked),
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
