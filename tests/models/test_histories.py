import random
import tracemalloc
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from exactmdl.exact import InvalidInput
from exactmdl.models import Bernoulli, histories, read_alphabet, read_history
from exactmdl.models.histories import encode

FORMS = [
    list,
    iter,
    bytes,
    np.array,
    pd.Series,
    lambda x: "".join(map(str, x)),
    lambda x: np.array(x, bool),
    lambda x: np.array(x, np.float32),
    lambda x: np.array(x).astype(str),
    lambda x: np.repeat(x, 2)[::2],
    lambda x: pd.Series(x, dtype="category"),
    lambda x: pd.Series(x, dtype="Int64"),
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("alphabet", [(0, 1), (1, 0), (2, 1, 0)])
@pytest.mark.parametrize("length", [0, 4, 1000])
def test_a_history_reads_alike_in_every_form(form, alphabet, length):
    x = random.Random(1).choices((0, 1), k=length)
    symbols = read_history(form(x), alphabet)
    assert symbols == tuple(x)
    assert {type(symbol) for symbol in symbols} <= {int}


@pytest.mark.parametrize(
    ("history", "size", "message"),
    [
        ("012", 2, "'2' at position 2"),
        ("0 1", 2, "position 1"),
        ([0, [1]], 2, "position 1"),
        ({0, 1}, 2, "must be a list"),
        (Counter([0, 1]), 2, "must be a list"),
        (110, 2, "must be a list"),
        ("10", 11, "Pass a list of symbols"),
        ("0" * 600 + "2", 2, "'2' at position 600"),
        (b"0" * 600, 2, "48 at position 0"),
        (np.array([0] * 600 + [256]), 2, "256 at position 600"),
        (np.array([0] * 600 + [-255]), 2, "-255 at position 600"),
        (np.array([0] * 600 + [0.5]), 2, "0.5 at position 600"),
        (np.ma.array([0] * 600, mask=[0, 1] * 300), 2, "position 1"),
        (np.zeros((600, 1), int), 2, "position 0"),
        (pd.Series([0, None], dtype="Int64"), 2, "position 1"),
        (pd.Series([0, 1], pd.to_datetime(["2021", "2020"])), 2, "do not run forwards"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_bad_history_is_refused(history, size, message):
    with pytest.raises(InvalidInput, match=message):
        read_history(history, read_alphabet(size))


@pytest.mark.parametrize("size", [1, 2, 3, 256, 300])
@pytest.mark.parametrize("length", [1, 2, 4, 70])
def test_numpy_counts_blocks_as_a_counter_does(size, length, monkeypatch):
    monkeypatch.setattr(histories, "_LONG", 0)
    monkeypatch.setattr(histories, "_CHUNK", 100)
    x = random.Random(size).choices(range(size), k=777)
    encoded = encode(np.array(x), read_alphabet(size))
    assert encoded.blocks(length) == Counter(tuple(x[t : t + length]) for t in range(778 - length))
    assert encoded.counts() == tuple(map(x.count, range(size)))


def test_a_long_array_takes_a_few_bytes_a_symbol():
    x = np.zeros(10**7, np.uint8)
    tracemalloc.start()
    length = Bernoulli("1/2").code_length(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert length.bits == 10**7
    assert peak < 4 * 10**7
