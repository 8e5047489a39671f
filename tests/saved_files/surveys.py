"""Made-up data, whose table or columns are known, for programs to save."""

import random
from typing import NamedTuple

import pandas as pd

CATEGORIES = {
    "words": ["high", "low", "mid", "none", "other"],
    "from 0": [0, 1, 2, 3, 4],
    "from 1": [1, 2, 3, 4, 5],
    "from 3": [3, 4, 5, 6, 7],
    "even": [4, 6, 8, 10, 12],
    "doses": [10, 20, 50, 100, 200],
    "years": [2016, 2019, 2020, 2023, 2024],
    "decimals": [0.5, 1.0, 2.5, 4.0, 7.5],
    "irregular": [2, 7, 30, 44, 61],
    "unsorted": [14, 7, 19, 11, 3],
}
NAMES = [("clinic", "outcome"), ("a", "b"), ("dose", "grade"), ("Gebiet", "Antwort")]


class Survey(NamedTuple):
    """Two variables with one observation a row, and their table. No category is empty."""

    kinds: tuple[str, str]
    observations: pd.DataFrame
    table: pd.DataFrame


def survey(row_kind, column_kind, seed):
    generator = random.Random(f"{row_kind} {column_kind} {seed}")
    rows = CATEGORIES[row_kind][: generator.choice([2, 2, 3, 3, 4, 5])]
    columns = CATEGORIES[column_kind][: generator.choice([2, 2, 3, 3, 4])]
    if column_kind == "words":
        columns = ["cured", "failed", "died", "left"][: len(columns)]
    most = generator.choice([9, 25, 60])
    cells = [[generator.randint(1, most) for _ in columns] for _ in rows]
    row_name, column_name = generator.choice(NAMES)
    table = pd.DataFrame(cells, pd.Index(rows, name=row_name), pd.Index(columns, name=column_name))
    pairs = [pair for pair, count in table.stack().items() for _ in range(count)]
    generator.shuffle(pairs)
    return Survey(
        (row_kind, column_kind), pd.DataFrame(pairs, columns=[row_name, column_name]), table
    )


def measurements(seed):
    """The columns y, u and v, as whole numbers or as decimals, under some index."""
    generator = random.Random(seed)
    size, scale = generator.choice([5, 8, 20]), generator.choice([1, 10, 100])
    values = [[generator.randint(-20, 300) for _ in range(3)] for _ in range(size)]
    frame = pd.DataFrame(values, columns=["y", "u", "v"])
    frame = frame / scale if scale > 1 else frame
    indexes = [
        range(size),
        sorted(generator.sample(range(50), size)),
        [f"site {chr(97 + i)}" for i in range(size)],
        pd.date_range("2024-01-30", periods=size).date,
    ]
    frame.index = indexes[seed % len(indexes)]
    return frame
