"""docs/claims.md says what the checks say, and they cover every numbered item of both papers."""

import re
from pathlib import Path

import pytest
from hypothesis import is_hypothesis_test

from exactmdl import definitions
from proofs_checks.claims_page import (
    MODULES,
    PAGE,
    UNCHECKED,
    checks,
    load,
    numbered_definitions,
    page,
)

SECTIONS = {"2": 11, "3": 7, "4": 4, "5": 4, "A": 11}  # Rissanen's last equation in each
ITEMS = {
    "Rissanen": {
        *(f"({part}.{i + 1})" for part, last in SECTIONS.items() for i in range(last)),
        *(f"Theorem {i}" for i in (1, 2, 3)),
        *(f"Example {i}" for i in (1, 2, 3, 4)),
    },
    # Their theorems, lemmas and examples share one count.
    "Poland and Hutter": {*(f"({i})" for i in range(1, 38)), *map(str, range(1, 32))},
}


def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "Run python -m proofs_checks.claims_page"


def test_every_file_of_checks_is_on_the_page():
    files = {path.stem for path in Path(__file__).parent.glob("test_*.py")}
    assert files == {*MODULES, "test_claims_page", "test_cases"}


@pytest.mark.parametrize("paper", ITEMS)
def test_every_numbered_item_is_checked_or_excused(paper):
    def items(claims):
        named = [item for claim in claims for item in claim.split(", ") if "Section" not in item]
        return {item if paper == "Rissanen" else re.sub(r"^\w+ ", "", item) for item in named}

    modules = [module for module in map(load, MODULES) if module.__doc__.startswith(paper)]
    checked = items(check.claim for module in modules for check in checks(module))
    assert ITEMS[paper] - checked == items(UNCHECKED[paper])
    assert checked <= ITEMS[paper]


def test_each_number_has_one_definition_and_the_index_leads_to_it():
    numbers = [number for number, _ in numbered_definitions()]
    claims = [check.claim for name in MODULES for check in checks(load(name))]
    assert len(set(numbers)) == len(numbers) > 60
    assert set(numbers) <= {number for claim in claims for number in claim.split(", ")}


def test_the_definitions_and_checks_that_the_package_names_exist():
    root = Path(__file__).parent.parent

    def text(*folders):
        files = (path for folder in folders for path in (root / folder).rglob("*.py"))
        return "\n".join(path.read_text(encoding="utf-8") for path in files)

    package, tests = text("exactmdl"), text("tests", "proofs_checks")
    assert set(re.findall(r"`definitions\.(\w+)`", package)) <= set(dir(definitions))
    assert set(re.findall(r"`(test_\w+)`", package)) <= set(re.findall(r"def (\w+)", tests))
    paths = re.findall(r"(?:tests|proofs_checks)/[\w/]+\.py", package)
    assert [path for path in paths if not (root / path).exists()] == []


@pytest.mark.parametrize("name", MODULES)
def test_only_generated_cases_count_as_property_tested(name):
    for check in checks(load(name)):
        assert is_hypothesis_test(check.function) == (check.kind == "property_tested"), check.claim
        assert all(function.__module__.startswith("exactmdl.") for function in check.functions)
