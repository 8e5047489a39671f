import pytest
from rich.cells import cell_len

from exactmdl.cli.output.text import below, clipped, width


@pytest.mark.parametrize("text", ["", "plain", "é", "e\u0301", "日本語", "Ａb", "ｱ", "a\u20dd"])
def test_the_width_is_the_one_that_rich_gives(text):
    assert width(text) == cell_len(text)


@pytest.mark.parametrize("text", ["", "a", "a\n", "a\n\nb\nc"])
def test_below_drops_whole_lines(text):
    for lines in range(6):
        assert below(text, lines) == "".join(text.splitlines(keepends=True)[lines:])


def test_clipped_text_is_no_longer_than_asked():
    assert [clipped("abcd", most) for most in (3, 4, 5)] == ["ab…", "abcd", "abcd"]
