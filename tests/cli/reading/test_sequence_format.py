import pytest


@pytest.mark.parametrize(
    ("data", "options", "alphabet"),
    [
        (">one\nACGTN", ["--alphabet", "ACGTN"], "ACGTN"),
        (">protein\nMNACGTLE", [], "ACEGLMNT"),
        ("to be or\nnot to be,\nnor let be\nat all", [], " ,abelnort"),
        ("0110" * 15 + "\n" + "0110" * 15 + "\n" + "0110" * 15 + "\n01", [], "01"),
    ],
)
def test_what_only_resembles_a_doubtful_file_is_read(cli, data, options, alphabet):
    assert cli.json("sequence", "-", *options, stdin=data)["input"]["alphabet"] == list(alphabet)
