"""The readers of collections: lists, numpy arrays, mappings, and pandas Series and DataFrames.

To read a value is to check it and convert it to an exact number. An entry is unread while it is
still whatever the caller passed. Each reader takes a `name`, by which its errors call the argument.
"""

from exactmdl.inputs.alphabets import (
    Alphabet,
    AlphabetLike,
    Symbol,
    places,
    read_alphabet,
    spellings,
)
from exactmdl.inputs.counts import (
    CountsLike,
    paired,
    read_count,
    read_counts,
    read_each,
    read_weight,
    seen,
    two_counts,
    unread_counts,
)
from exactmdl.inputs.labels import (
    aligned_rows,
    in_order,
    is_default_index,
    labelled,
    read_unlabelled,
)
from exactmdl.inputs.lists import (
    as_rows,
    check_same_rows,
    is_frame,
    is_one_value,
    is_pandas,
    labelled_rows,
    read_columns,
    read_list,
)
from exactmdl.inputs.observations import (
    Plain,
    Ratios,
    as_ratios,
    list_observations,
    read_plain,
    read_values,
)
from exactmdl.inputs.recording import Question, Recording
from exactmdl.inputs.tables import CountTable, TableLike, read_rows, read_strata, read_table
from exactmdl.inputs.time_order import check_time_order, read_sequence
from exactmdl.inputs.totals import check_no_total, check_no_total_column, is_total, total_row

__all__ = [
    "Alphabet",
    "AlphabetLike",
    "CountTable",
    "CountsLike",
    "Plain",
    "Question",
    "Ratios",
    "Recording",
    "Symbol",
    "TableLike",
    "aligned_rows",
    "as_ratios",
    "as_rows",
    "check_no_total",
    "check_no_total_column",
    "check_same_rows",
    "check_time_order",
    "in_order",
    "is_default_index",
    "is_frame",
    "is_one_value",
    "is_pandas",
    "is_total",
    "labelled",
    "labelled_rows",
    "list_observations",
    "paired",
    "places",
    "read_alphabet",
    "read_columns",
    "read_count",
    "read_counts",
    "read_each",
    "read_list",
    "read_plain",
    "read_rows",
    "read_sequence",
    "read_strata",
    "read_table",
    "read_unlabelled",
    "read_values",
    "read_weight",
    "seen",
    "spellings",
    "total_row",
    "two_counts",
    "unread_counts",
]
