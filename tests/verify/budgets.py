"""Smaller budgets, for tests that are not about how far a check reaches."""

import pytest

from exactmdl.verify import climbing, probing
from exactmdl.verify.diagnosis import digits


@pytest.fixture
def small_budgets(monkeypatch):
    monkeypatch.setattr(probing, "BUDGET", 60)
    monkeypatch.setattr(probing, "DENSE_VALUES", 4)
    monkeypatch.setattr(climbing, "BUDGET", 20)
    monkeypatch.setattr(climbing, "GENERATIONS", 2)
    monkeypatch.setattr(digits, "BUDGET", 10)
