"""Sequence files as people save them."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

BASES = "ACGTTGCAACGGT"


def result(cli, data, *options):
    report = cli.json("sequence", "-", "--max-order", 1, *options, stdin=data)
    return report["models"], report["input"]["length"]


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("ACGTTG\nCAACGGT\n", []),
        ("\ufeffACGTTG\r\nCAACGGT\r\n\r\n", []),
        ("ACGTTG  \n \n\tCAACGGT", []),
        (BASES.lower(), []),
        (">one\n;a comment\nACGTtg\n\ncaac ggt\n", []),
        (f">one\nAA\n>two x\n{BASES}", ["--record", "two"]),
        (f">one\nAA\n>two x\n{BASES}", ["--record", "2"]),
        (f"A title\n>one\n{BASES}", ["--format", "fasta"]),
        ("ACGT tgca ACGGT", ["--format", "bases", "--alphabet", "acgt"]),
        (", ".join(BASES), ["--format", "words", "--alphabet", "A,C,G,T"]),
        (BASES, ["--format", "bytes", "--alphabet", "65,67,71,84"]),
        (BASES, ["--alphabet", "T,G,C,A"]),
    ],
)
def test_saved_forms_give_the_clean_result(cli, data, options):
    assert result(cli, data, *options) == result(cli, BASES)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("ACGTtgca", "--format bases"),
        ("ACGT TGCA", "--format bases"),
        ("0, 1, 1, 0", "--format words"),
        ("H T T H", "--format words"),
        (f"A title\n>one\n{BASES}", "--format fasta"),
        (">one\nAC\n>two\nGT", "2 records: 'one', 'two'"),
        (">one\n1 ACGT", "'1' is not a base"),
        ("\x1b[0mabab", "invisible character"),
        (b"ab\n\xff", "line 2: not UTF-8 text. Save it as UTF-8, or pass --format bytes"),
        ("abab".encode("utf-16-le"), "not UTF-8"),
        ("1111", "--alphabet"),
        ("\n", "no symbols"),
    ],
)
def test_a_doubtful_file_gets_a_message(cli, data, message):
    assert message in cli.error("sequence", "-", stdin=data)


@pytest.mark.parametrize(
    ("options", "alphabet", "length"),
    [
        ([], [" ", "a", "b"], "5"),
        (["--line-breaks"], ["\n", " ", "a", "b"], "7"),
        (["--line-breaks", "--alphabet", "ab c"], [*"ab c\n"], "7"),
        (["--format", "bytes"], list(map(str, range(256))), "7"),
    ],
)
def test_line_breaks_are_symbols_only_when_asked_for(cli, options, alphabet, length):
    facts = cli.json("sequence", "-", *options, stdin="ab a\nb\n")["input"]
    assert (facts["alphabet"], facts["length"]) == (alphabet, length)


@settings(suppress_health_check=list(HealthCheck))
@given(
    st.text(">;ACgt01, \n\r\té", max_size=12),
    st.sampled_from([[], ["--line-breaks"], ["--format", "fasta"], ["--format", "words"]]),
)
def test_any_text_gives_a_report_or_one_line(cli, text, options):
    status, out, err = cli("sequence", "-", "--max-order", 1, *options, stdin=text)
    assert (status, bool(out), err.count("\n")) in [(0, True, 0), (2, False, 1)]
