"""What a baseline's file holds, and what it may replace."""

from pathlib import Path

import pytest

from exactmdl import InvalidInput
from exactmdl.verify import Baseline, assert_no_worse, check, save_baseline
from tests.corpus import textbook
from tests.verify.subjects.functions import right, usual

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.mark.parametrize("name", ["laplace", "g_statistic", "markov_length"])
def test_a_baseline_is_small_enough_to_review(name, tmp_path):
    function, path = getattr(textbook, name), tmp_path / "errors.json"
    report = check(function, name)
    save_baseline(report, path)
    assert path.stat().st_size < 60_000
    assert 100 < Baseline(path, name).compare(function).inputs < report.inputs


def test_a_baseline_can_hold_every_input(tmp_path):
    report, path = check(usual, "laplace", max_size=300), tmp_path / "errors.json"
    save_baseline(report, path, max_bytes=None)
    assert Baseline(path, "laplace").compare(usual).inputs == report.inputs


def test_saving_replaces_only_a_baseline(tmp_path):
    report, path = check(right, "laplace", max_size=5), tmp_path / "notes.json"
    path.write_text("{}")
    with pytest.raises(InvalidInput, match="would be replaced"):
        save_baseline(report, path, overwrite=True)
    assert path.read_text() == "{}"
    path.write_bytes((SAMPLES / "baseline-1.json").read_bytes())
    with pytest.raises(InvalidInput, match="overwrite=True"):
        save_baseline(report, path)
    assert path.read_bytes() == (SAMPLES / "baseline-1.json").read_bytes()
    save_baseline(report, path, overwrite=True)
    save_baseline(report, path)  # The same bytes lose nothing.
    assert_no_worse(right, "laplace", path)
    assert list(tmp_path.iterdir()) == [path]
