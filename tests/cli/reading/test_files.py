import pytest

from exactmdl.cli.reading import files
from exactmdl.exact import TooLarge, limits

TABLE = "Région;oui;non\r\nNord;12;5\r\nÎle;7;9\r\n"


@pytest.mark.parametrize(
    ("codec", "name"),
    [("utf-8", "UTF-8"), ("utf-8-sig", "UTF-8"), ("utf-16", "UTF-16"), ("cp1252", "Windows-1252")],
)
def test_the_report_names_the_encoding(cli, codec, name):
    report = cli.json("table", "-", stdin=TABLE.encode(codec))
    assert (report["table"]["rows"], report["input"]["encoding"]) == (["Nord", "Île"], name)


@pytest.mark.parametrize(
    "text", ["x;a\n€;1\n£;3", "# coding: cp1252\né", "a\u200bb", "§¶±§§", "ÎÎÎ", "✓✓,", "a", ""]
)
def test_valid_utf_8_is_never_taken_for_anything_else(text):
    assert files.decoded(text.encode(), "f", None, "") == (text, "UTF-8")


def test_another_encoding_must_be_named(cli):
    data = "地域、性別;はい;いいえ\n北;12;5\n南;7;9".encode("cp932")
    assert "--encoding" in cli.error("table", "-", stdin=data)
    assert cli.json("table", "-", "--encoding=cp932", stdin=data)["table"]["rows"][1] == "南"
    for name, message in ("utf-8", "is not utf-8 text"), ("zip", "is no text encoding"):
        assert message in cli.error("table", "-", "--encoding", name, stdin=data)


def test_two_spellings_of_a_letter_are_one(cli):
    facts = cli.json("sequence", "-", stdin="café cafe\u0301 café noir")["input"]
    assert (facts["alphabet"], facts["length"]) == (list(" acfinoré"), "19")
    assert (
        cli.json("sequence", "-", "--alphabet", "ae\u0301", stdin="aéé")["input"]["length"] == "3"
    )
    assert cli.text("regression", "-", "-y", "e\u0301", stdin="é,x\n1,2\n5,3\n")


def test_an_oversize_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.FILE_BYTES._replace(most=3))
    (source := tmp_path / "a").write_text("abab")
    with pytest.raises(TooLarge):
        files.read_file(str(source))
