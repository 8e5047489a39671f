import pytest

from exactmdl.prediction.engine import ball_pass


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(ball_pass.BallPass, "_is_outgrown", lambda self: True)
