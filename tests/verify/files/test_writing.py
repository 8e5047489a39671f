"""A file is replaced whole or not at all."""

import os
import stat

import pytest

from exactmdl.verify import write_whole


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_a_link_and_the_mode_are_kept(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_bytes(b"old")
    target.chmod(0o640)
    link.symlink_to(target)
    write_whole(str(link), b"new")
    assert link.is_symlink()
    assert (target.read_bytes(), stat.S_IMODE(target.stat().st_mode)) == (b"new", 0o640)


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "errors.json"
    path.write_bytes(b"old")
    with pytest.raises(TypeError):
        write_whole(str(path), "text, where bytes are needed")
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]
