from datetime import datetime, timedelta
from fractions import Fraction

import pytest

from exactmdl.cli.reading.dates import date_readings, days, read_date


@pytest.mark.parametrize(
    ("form", "order"),
    [("%d.%m.%Y %H:%M", "dmy"), ("%m/%d/%y %I:%M %p", "mdy"), ("%Y/%m/%d %H:%M:%S", "dmy")],
)
def test_what_strftime_writes_is_read_back(form, order):
    # Every hour of the day, and every year that two digits can stand for.
    times = [datetime(1969, 1, 1) + i * timedelta(days=181, hours=1, minutes=7) for i in range(200)]
    assert [read_date(time.strftime(form), order) for time in times] == times


def test_a_quarter_starts_with_its_first_month():
    starts = [read_date(f"2024Q{quarter}", "dmy") for quarter in "1234"]
    assert starts == [datetime(2024, month, 1) for month in (1, 4, 7, 10)]


@pytest.mark.parametrize("text", ["2024.5", "Jan 24", "3/1250", "1/2/3", "29.2.2023", "site 2024"])
def test_what_only_resembles_a_date_has_no_reading(text):
    assert date_readings([text], None) == {}


def test_one_cell_can_decide_the_order_of_a_column():
    assert list(date_readings(["1/2/24", "3/4/24"], None)) == ["dmy", "mdy"]
    assert list(date_readings(["1/2/24", "3/14/24"], None)) == ["mdy"]


def test_days_are_exact_and_count_from_the_earliest():
    dates = [datetime(2024, 3, 1, 8), datetime(2024, 2, 28), datetime(2024, 2, 28, 0, 0, 1)]
    assert days(dates) == [Fraction(7, 3), 0, Fraction(1, 24 * 60 * 60)]
