from tests.cli.reading.tables import TABLE, cells, observations, saved


def test_a_pair_that_is_not_listed_is_zero(cli):
    assert cells(cli, "treatment,outcome,patients\n0,0,9\n0,1,8\n1,1,12") == [[9, 8], [0, 12]]


def test_what_only_looks_missing_or_misspelt_can_be_kept(cli):
    text = saved(["gene", "region"], observations(["Aa", "aa"], ["EU", "NA"]))
    assert cells(cli, text, "--missing", "keep", "--spellings", "keep") == TABLE
