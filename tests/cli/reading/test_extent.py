import pytest

from tests.cli.reading.tables import TABLE, cells, observations, read, saved


def test_equal_lines_are_still_separate_rows():
    text = 'd,s,a,b\nA,m,5,7\n,w,1,2\n"B",m,5,9\n,w,1,2'
    for form, outer in (text, "B"), (text.replace("B", "B\nC"), "B\nC"):
        assert read(form).rows == ["A / m", "A / w", f"{outer} / m", f"{outer} / w"]


@pytest.mark.parametrize("mark", ["\t", ";"])
@pytest.mark.parametrize("answers", [("Source A", "It was fine, thanks."), ("1,5", "2,5")])
def test_no_line_of_a_survey_is_taken_for_a_title_or_a_note(cli, mark, answers):
    lines = [("", a, b, "") for a, b in observations(answers, ("none", "3"))]
    lines[-1] = (*lines[-1][:3], "Too long, I think.")
    text = saved(["town", "p", "q", "comment"], lines, mark)
    assert cells(cli, text, "--rows", "p", "--columns", "q") == TABLE
