import mpmath
import pytest


@pytest.fixture
def precise():
    """mpmath at five times the digits that are compared."""
    with mpmath.workdps(200):
        yield


@pytest.fixture
def short_blocks(monkeypatch):
    """Make short inputs cross many block boundaries."""
    for module in "costs", "markov.gram_counts", "markov.repeats", "rejected_tables":
        monkeypatch.setattr(f"exactmdl.complexity.{module}.BLOCK", 7)
    monkeypatch.setattr("exactmdl.complexity.markov.repeats._KEPT", 2)
