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
        (BASES.lower(), ["--alphabet", "ACGT"]),
        ("ACGTtgcaACGGT", []),
        ("ACGTTGCAAC GGT", []),
        (",".join(BASES), []),
        (f";an old comment\n>one\n{BASES}", []),
        (f">one\nNN{BASES}n-", ["--ignore=N-"]),
        (f"My plasmid\n{BASES}", ["--skip", "1"]),
        (str(list(BASES)), ["--format", "words"]),
        (
            '"x"\n' + "".join(f'"{b}"\n' for b in BASES + "?"),
            ["--format=words", "--skip=1", "--ignore=?"],
        ),
        (BASES + "\n", ["--format=bytes", "--ignore=10", "--alphabet=65,67,71,84"]),
        (">one\n;a comment\nACGTtg\n\ncaac ggt\n", []),
        (f">one\nAA\n>two x\n{BASES}", ["--record", "two"]),
        (f">one\nAA\n>two x\n{BASES}", ["--record", "2"]),
        (f"A title\n>one\n{BASES}", ["--format", "fasta"]),
        ("ACGT tgca ACGGT", ["--format", "bases", "--alphabet", "acgt"]),
        (", ".join(BASES), ["--format", "words", "--alphabet", "A,C,G,T"]),
        (BASES, ["--format", "bytes", "--alphabet", "65,67,71,84"]),
        (BASES, ["--alphabet", "T,G,C,A"]),
        (BASES.encode("utf-16"), []),
        (BASES.encode("utf-16-le"), ["--encoding", "utf-16-le"]),
        ("@r1\nACGTTG\n+\n@>F:#F\n@r2\nCAACGGT\n+r2\n>FFFFFF\n", []),
        (f"@r1\nAA\n+\nFF\n@r2 x\n{BASES}\n+\n{'F' * 13}\n", ["--record", "r2"]),
        ("LOCUS       A  13 bp  DNA\nDEFINITION  Cat.\nORIGIN\n  1 acgttgcaac ggt\n//\n", []),
        ("ID   A; SV 1; DNA; 13 BP.\nSQ   Sequence 13 BP;\n     acgttgcaac ggt    13\n//\n", []),
    ],
)
def test_saved_forms_give_the_clean_result(cli, data, options):
    assert result(cli, data, *options) == result(cli, BASES)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("AaaAAaA", "--format bases"),
        (f">one\n{BASES}NN", "--ignore='N' to leave them out, or --alphabet='ACGNT'"),
        (">protein\nMKVLE*", "--ignore='*'"),
        (f"My plasmid\n{BASES}", "--skip"),
        ("# tosses\n011010001011", "--skip"),
        (f"@read\n{BASES}\n+\nII", "read 1: FASTQ has four lines"),
        (f"LOCUS  A 13 bp\nORIGIN\n 1 {BASES}\n", "no sequence from ORIGIN to //"),
        ("LOCUS  A 2 bp\nORIGIN\n 1 ac\n//\nLOCUS  B 2 bp\nORIGIN\n 1 gt\n//", "'A', 'B'"),
        ("1 acgttgcaac ggtacgttgc", "other characters among its bases"),
        ("sun\nrain\nrain\nfog\n", "--format words"),
        ("sun rain rain sun", "--format words"),
        ("10\n11\n10\n12\n", "--format words"),
        ("0.0\n1.0\n1.0\n0.0\n", "--format words"),
        ("toss\nH\nT\nT\n", "--skip 1"),
        ("[0, 1, 1, 0]", "--format words"),
        ('"0110"', "quotation marks"),
        ("0, 1, 1, 0", "--format words"),
        ("H T T H", "--format words"),
        (f"A title\n>one\n{BASES}", "--format fasta"),
        (">one\nAC\n>two\nGT", "2 records: 'one', 'two'"),
        (">one\n1 ACGT", "'1' is not a base"),
        ("\x1b[0mabab", "invisible character"),
        (b"ab\n\x81", "--encoding, or pass --format bytes"),
        ("abab".encode("utf-16-le"), "--encoding"),
        ("1111", "--alphabet"),
        ("\n", "no symbols"),
    ],
)
def test_a_doubtful_file_gets_a_message(cli, data, message):
    assert message in cli.error("sequence", "-", stdin=data)


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (f"My plasmid\n{BASES}", "--skip 1"),
        (f"A title\n>one\n{BASES}", "--format fasta"),
        (f">one\nAA\n>two\n{BASES}", "--record two"),
        (f">one\n{BASES}NN", "--ignore N"),
        ("base\n" + "\n".join(BASES), "--format words --skip 1"),
        (BASES.encode("utf-16-le"), "--encoding utf-16-le"),
        ("AcaTTACAACAAT", "--format bases"),
        (" ".join(BASES).replace("A", "0").replace("C", "1"), "--format words"),
    ],
)
def test_the_advice_gives_every_symbol(cli, data, advice):
    message = cli.error("sequence", "-", stdin=data)
    assert all(word in message for word in advice.split() if word.startswith("--"))
    assert result(cli, data, *advice.split())[1] == str(len(BASES))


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
