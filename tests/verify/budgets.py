"""Smaller budgets, for tests that are not about how far a check reaches."""

from dataclasses import replace

import pytest

from exactmdl.verify import Region
from exactmdl.verify.errors import search
from exactmdl.verify.inputs import derived, far


@pytest.fixture
def small_budgets(monkeypatch):
    inputs = Region.inputs

    def thinned(region, seed, keep):
        step = 1 if region.name == "ordinary" else 3
        return inputs(replace(region, sizes=region.sizes[::-step][::-1]), seed, keep)

    monkeypatch.setattr(Region, "inputs", thinned)
    monkeypatch.setattr(derived, "BUDGET", 60)
    monkeypatch.setattr(derived, "DENSE_VALUES", 4)
    monkeypatch.setattr(search, "BUDGET", 20)
    monkeypatch.setattr(search, "GENERATIONS", 2)
    monkeypatch.setattr(far, "MOST_COST", 0)
