from exactmdl.exact import Real, log
from exactmdl.prediction import Bound


def test_a_notebook_shows_the_inequality_and_no_markup_of_its_texts():
    html = Bound("<i>", "a & b", Real(1), "ln 3", log(3), ours=True)._repr_html_()
    assert html == "<p><b>ours, after &lt;i&gt;:</b> a &amp; b = 1 ≤ 1.09861 = ln 3</p>"


def test_a_false_inequality_is_reported():
    assert not Bound("None", "one", Real(1), "ln 2", log(2), ours=True).holds
