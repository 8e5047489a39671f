"""Warnings are ignored in one thread, and only for a while."""

import warnings
from concurrent.futures import ThreadPoolExecutor

from exactmdl.verify.subjects.quiet import warnings_ignored


def test_other_threads_and_later_code_still_warn():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        with warnings_ignored(), ThreadPoolExecutor() as pool:
            warnings.warn("inside", stacklevel=1)
            pool.submit(warnings.warn, "another thread").result()
        warnings.warn("after", stacklevel=1)
    assert [str(warning.message) for warning in caught] == ["another thread", "after"]


def test_the_body_may_reset_the_filters():
    with warnings.catch_warnings():
        with warnings_ignored():
            warnings.resetwarnings()
        assert warnings.filters == []
