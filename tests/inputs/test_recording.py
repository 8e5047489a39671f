import pytest

from exactmdl.inputs import Recording


def test_each_question_is_asked_once_even_if_its_answer_is_none():
    answers = [None, "second"]
    recording = Recording(lambda _: answers.pop(0))
    assert [recording(x) for x in "abab"] == [None, "second", None, "second"]


def test_an_error_waits_for_the_call_that_needs_the_answer():
    table = {}
    recording = Recording(table.__getitem__)
    recording.ask_now("a")
    table.update(a=1, b=2)
    assert recording("b") == 2
    with pytest.raises(KeyError):
        recording("a")
