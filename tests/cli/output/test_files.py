import os

import pytest

from exactmdl.cli.output.files import write_file
from exactmdl.exact import InvalidInput


def test_a_file_is_replaced_whole_through_its_link_and_keeps_its_mode(tmp_path):
    target, link = tmp_path / "a", tmp_path / "b"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    write_file(str(link), b"new")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o640)
    assert link.is_symlink()


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fail(*paths):
        raise OSError(28, "No space left on device")

    (target := tmp_path / "a").write_text("old")
    monkeypatch.setattr(os, "replace", fail)
    with pytest.raises(InvalidInput, match="No space"):
        write_file(str(target), b"new")
    assert (list(tmp_path.iterdir()), target.read_text()) == ([target], "old")


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_an_input_is_never_overwritten(cli, tmp_path, link):
    (source := tmp_path / "in.svg").write_text("abab")
    output = tmp_path / "out.svg" if link else source
    if link:
        link(source, output)
    assert "it is an input" in cli.error("sequence", source, "--plot", output)
    assert source.read_text() == "abab"
