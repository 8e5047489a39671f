import pytest

from exactmdl.cli.reading.records import read_record
from exactmdl.exact import InvalidInput


def test_an_identifier_is_tried_before_a_number():
    text = ">2 first\nAA\n>x\nCC\n>\nGG"
    found = [read_record(text, "f", "fasta", wanted) for wanted in "23x"]
    assert [(title, letters.strip()) for title, letters in found] == [
        ("2 first", "AA"),
        ("", "GG"),
        ("x", "CC"),
    ]


def test_an_identifier_that_two_records_share_chooses_neither():
    with pytest.raises(InvalidInput, match="holds 2 records: 'x', 'x'"):
        read_record(">x\nAA\n>x\nCC", "f", "fasta", "x")


@pytest.mark.parametrize("last", ["@b", "@b\nGT", "@b\nGT\n+", "@b\nGT\n+\nI"])
def test_a_fastq_file_that_is_cut_short_names_the_read(last):
    with pytest.raises(InvalidInput, match="f, read 2:"):
        read_record("@a\nAC\n+\nII\n" + last, "f", "fastq", None)
