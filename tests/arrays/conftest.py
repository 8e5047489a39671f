import pytest

from exactmdl.arrays import rounding


@pytest.fixture
def left(monkeypatch):
    """The places of the rows that reach the exact path."""
    places, exactly = [], rounding._exactly
    monkeypatch.setattr(rounding, "_exactly", lambda *a: places.extend(a[1]) or exactly(*a))
    return places
