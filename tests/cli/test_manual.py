"""Every `$ exactmdl ...` line in the manual prints what the manual shows. `...` elides."""

import re
import shlex
import shutil
import subprocess
from itertools import pairwise

import pytest

from tests.cli.conftest import ROOT

OUTPUT_OPTIONS = {"--plot", "--output", "--out", "-o"}
FIELD_EXTRA = {"scipy", "statsmodels", "pandas", "pgmpy", "mdlfca", "dsi_bitstream"}
FIELD_EXTRA |= {"sklearn", "pyagrum", "causallearn", "clustpy", "skmine", "rulelist", "paninipy"}
FIELD_EXTRA |= {"jax"}


def blocks():
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        text = page.read_text(encoding="utf-8")
        for block in re.finditer(r"^```console\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            entries = re.split(r"^\$ ", block[1].replace("\\\n", " "), flags=re.MULTILINE)[1:]
            examples = [entry.split("\n", 1) for entry in entries]
            examples = [pair for pair in examples if re.match(r"cc |(.*\| *)?exactmdl\b", pair[0])]
            if examples:
                line = text.count("\n", 0, block.start()) + 1
                yield pytest.param(examples, id=f"{page.relative_to(ROOT)}:{line}")


def matches(shown, printed):
    """Whether the output is as shown, where a line of `...` stands for any number of lines."""
    pattern = "".join(
        r"(?:.*\n)*?"
        if line.strip() == "..."
        else ".*".join(map(re.escape, line.rstrip().split("..."))) + r"\n"
        for line in shown.strip("\n").splitlines()
    )
    return re.fullmatch(pattern, "".join(f"{line.rstrip()}\n" for line in printed.splitlines()))


def test_elision_hides_only_what_it_stands_for():
    assert matches("a\n...\nc 1.2...\n", "a\nb\nb\nc 1.234\n")
    assert not matches("a\n...\nc 1.3...\n", "a\nb\nc 1.234\n")
    assert not matches("a\n", "a\nb\n")
    assert not matches("a...\n", "a\nb\n")


def require(program):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")


@pytest.mark.parametrize("examples", list(blocks()))
def test_the_manual(cli, tmp_path, examples):
    written = {}
    for line, shown in examples:
        words, stdin, target = shlex.split(line, comments=True), "", None
        if words[0] == "echo":
            stdin, words = words[1] + "\n", words[3:]
        if words[-2:-1] == [">"]:
            target, words = written.setdefault(words[-1], tmp_path / words[-1]), words[:-2]
        assert words[0] in ("exactmdl", "cc")
        assert "|" not in words
        for option, name in pairwise(words):
            if option in OUTPUT_OPTIONS and name != "-":
                written[name] = tmp_path / name
            if option == "--program":
                program, *rest = shlex.split(name)
                written[name] = shlex.join([str(written.get(program, program)), *rest])
                require(shlex.split(written[name])[0])
        if words[0] == "cc":
            require("gsl-config" if "-lgsl" in words else "cc")
            subprocess.run([written.get(word, word) for word in words], check=True)
            written = {f"./{name}": path for name, path in written.items()}
            continue
        status, out, err = cli(*(written.get(word, word) for word in words[1:]), stdin=stdin)
        missing = re.search(r"Cannot load .* No module named '(\w+)'", err)
        if missing and missing[1] in FIELD_EXTRA:
            pytest.skip(f"needs {missing[1]}")
        if target:
            target.write_text(out, encoding="utf-8")
        printed = (err if target else out + err).replace(f"{tmp_path}/", "")
        if shown.strip():
            assert matches(shown, printed), f"$ {line}\n{printed}"
        else:
            assert status in ((0, 1) if words[1] == "verify" else (0,)), f"$ {line}\n{printed}"
