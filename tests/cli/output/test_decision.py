def test_an_exact_tie_is_reported(cli):
    report = cli.json("table", "-", stdin="\ufeff0,1\r\n4,2\r\n")
    assert (report["test"]["statistic"], report["test"]["null_probability"]) == ("0", "1/12600")
    assert "tie exactly" in report["conclusion"]
