"""The manual's reference pages say what the code does."""

import inspect
import re
from pathlib import Path

import pytest

from docs import reference
from exactmdl.exact import limits

ROOT = Path(__file__).parent.parent
MANUAL = [*(ROOT / "docs").glob("*.md"), *(ROOT / "docs" / "guides").glob("*.md")]


def text(path):
    return (ROOT / path).read_text(encoding="utf-8")


def test_the_api_reference_is_current():
    assert text("docs/api.md") == reference.page()


# The strategies are all used alike, and share the examples of their module.
@pytest.mark.parametrize("package", [p for p in reference.PACKAGES if p != "verify.strategies"])
def test_every_public_function_has_an_example(package):
    functions = {k: v for k, v in reference.definitions(package).items() if not inspect.isclass(v)}
    assert [name for name, function in functions.items() if ">>>" not in function.__doc__] == []


def test_the_manual_states_every_limit():
    stated = re.findall(r"^\| (.+?) \| ([0-9,]+) \|", text("docs/limits.md"), re.MULTILINE)
    defined = [value for value in vars(limits).values() if isinstance(value, limits.Limit)]
    assert sorted(stated) == sorted((limit.what, f"{limit.most:,}") for limit in defined)


def test_links_lead_to_files():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    links = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\((?!http)([\w./-]+\.\w+)", text(page))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_links_lead_to_headings():
    missing = []
    for page in [ROOT / "README.md", *MANUAL]:
        for target, anchor in re.findall(r"\]\(((?:[\w./-]+\.md)?)#([\w-]+)\)", text(page)):
            headings = re.findall(r"^#+ (.+)", text(page.parent / target if target else page), re.M)
            if anchor not in [
                re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings
            ]:
                missing.append((page.name, target, anchor))
    assert missing == []


def test_the_readme_lists_every_page():
    pages = [page.relative_to(ROOT).as_posix() for page in MANUAL]
    assert [page for page in pages if f"({page})" not in text("README.md")] == []
