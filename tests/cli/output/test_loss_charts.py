from itertools import combinations

import pytest
from matplotlib.figure import Figure


@pytest.fixture
def bounds_panel(cli, tmp_path, monkeypatch):
    """Run `loss --plot`, and return the lower panel as it was saved."""
    saved = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: saved.append(figure))

    def run(*arguments):
        cli.text("loss", *arguments, "--plot", tmp_path / "loss.png")
        saved[0].draw_without_rendering()
        return saved[0].axes[1]

    return run


def test_each_bound_is_named_on_its_line(bounds_panel):
    axes = bounds_panel("--example=8", "--size=4", "--loss=hellinger", "--rule=static")
    heights = {text.get_text(): text.xy[1] for text in axes.texts}
    assert heights == {"static: 21/w, Corollary 14": 84, "static: ours": 6}
    assert [line.get_ydata()[0] for line in axes.lines[1:]] == [84, 6]


def test_a_bound_of_zero_is_drawn_too(bounds_panel):
    axes = bounds_panel("--example=15", "--size=2", "--loss=kl", "--rule=dynamic")
    assert {text.get_text(): text.xy[1] for text in axes.texts}["dynamic: ours"] == 0
    assert axes.get_yscale() == "linear"


@pytest.mark.parametrize("loss", ["square", "hellinger", "kl"])
@pytest.mark.parametrize("size", [2, 4, 30])
def test_labels_are_apart_and_inside_the_panel(bounds_panel, loss, size):
    axes = bounds_panel("--example=8", "--size", size, "--loss", loss, "--horizon=3")
    boxes = [text.get_window_extent() for text in axes.texts]
    assert len(boxes) == (6 if loss == "kl" else 10)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(axes.bbox.contains(*corner) for box in boxes for corner in box.corners())
