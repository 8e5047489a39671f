import pickle
from fractions import Fraction

import pandas as pd

from exactmdl.complexity import Complexity, markov_complexity, subset_complexity
from tests.complexity.families import Listed


def test_pandas_takes_the_lengths_and_not_the_keys():
    for c in (
        markov_complexity("0110", 2, 1),
        subset_complexity([1, 3, 2], [[1, 0], [2, 5], [4, 1]]),
    ):
        for mapping in c.lengths, c.parameters, c.nonpredictive_lengths:
            assert list(pd.DataFrame({"L": mapping}).L) == list(mapping.values())
        assert pickle.loads(pickle.dumps(c)).lengths == c.lengths


def test_a_notebook_shows_the_lengths_and_keys_stay_text():
    html = Complexity(Listed({"<i>": ["1/8"], "b": ["1/16"]}, {"<i>": 1, "b": 2}))._repr_html_()
    assert "<td><b>&#x27;&lt;i&gt;&#x27;</b></td><td><b>1</b></td><td><b>3</b></td>" in html
    assert "<td>2</td><td>4</td>" in html
    html = Complexity(Listed({k: [Fraction(1, 99 - k)] for k in range(50)}))._repr_html_()
    assert "the 20 shortest of 50" in html
    assert html.index("<b>49</b>") < html.index("<td>30</td>")
