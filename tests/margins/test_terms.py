"""The table of terms fits the source, and a removal is judged rightly."""

from tests.margins.removal import BROKEN, CAUGHT, ROOT, SURVIVED, verdicts
from tests.margins.terms import TERMS


def text(path):
    return (ROOT / path).read_text(encoding="utf-8")


def test_each_term_occurs_once_in_its_file():
    assert [term.name for term in TERMS if text(term.file).count(term.text) != 1] == []
    assert len({(term.file, term.name) for term in TERMS}) == len(TERMS)


def test_each_term_names_a_test():
    for term in TERMS:
        path, name = term.test.split("::")
        assert f"def {name.split('[')[0]}(" in text(path)


def test_a_removal_is_caught_only_by_a_wrong_result():
    first, second = [term for term in TERMS if term.file.endswith("lines.py")][:2]
    harmless = first._replace(replacement=first.text)
    crashing = first._replace(replacement="doubt = undefined")
    found = [verdict for _, verdict in verdicts([first, harmless, second, crashing])]
    assert found == [CAUGHT, SURVIVED, CAUGHT, BROKEN]
