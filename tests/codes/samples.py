"""Small counts and tables for the tests of expansions."""

from hypothesis import strategies as st

TABLE = [[3, 1, 2], [2, 4, 3]]
small = st.integers(0, 12)
pairs = st.lists(small, min_size=2, max_size=2).filter(any)
tables = st.lists(st.lists(small, min_size=3, max_size=3), min_size=1, max_size=3).filter(
    lambda table: any(map(any, table))
)
