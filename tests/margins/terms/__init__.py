"""Each error term that we proved by hand, and the test that fails without it.

Under each source file and its test file, a row holds a name, the exact source text, that text
without the term, and the test. A term that no input needs, such as one that another term always
covers, has no row.
"""

from typing import NamedTuple

from tests.margins.terms import asymptotics, codes, complexity, exact, filters, prediction, verify


class Term(NamedTuple):
    name: str
    file: str
    text: str
    replacement: str
    test: str  # a node id of pytest's


TERMS = [
    Term(name, f"exactmdl/{file}", text, replacement, f"tests/{tests}::{test}")
    for package in (asymptotics, codes, complexity, exact, filters, prediction, verify)
    for (file, tests), rows in package.TABLE.items()
    for name, text, replacement, test in rows
]
