"""A series is fitted forwards in time, however its file lists and spells the dates."""

from datetime import date, timedelta

import pytest

DAYS = [date(2023, 12, 30) + timedelta(i) for i in range(5)]
MONTHS = [date(2023, 11, 1), date(2023, 12, 1), *(date(2024, m, 1) for m in (1, 2, 3))]


def saved(times, rows=(4, 3, 2, 1, 0)):
    return "when;y\n" + "".join(f"{times[i]};{2**i}\n" for i in rows)


def estimate(cli, text, *options):
    report = cli.json("regression", "-", "--fit", "largest", *options, stdin=text)
    return [row["exact"] for row in report["estimate"]]


def spelt(days, form):
    return [day.strftime(form) for day in days]


DAY_FORMS = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", "%m/%d/%y", "%d-%b-%y", "%B %d, %Y"]
DAY_FORMS += ["%Y-%m-%dT06:00:00Z", "%m/%d/%Y 6:00 PM", "%a, %d %b %Y"]


@pytest.mark.parametrize("rows", [(0, 1, 2, 3, 4), (4, 3, 2, 1, 0), (2, 0, 4, 1, 3)])
@pytest.mark.parametrize(
    "times",
    [
        *(spelt(DAYS, form) for form in DAY_FORMS),
        *(spelt(MONTHS, form) for form in ("%Y-%m", "%m/%Y", "%b %Y")),
        ["2023Q3", "2023Q4", "2024Q1", "2024Q2", "2024Q3"],
    ],
    ids=lambda times: times[0],
)
def test_dates_order_a_series(cli, times, rows):
    assert estimate(cli, saved(times, rows), "--lags", 1) == ["0", "2"]


@pytest.mark.parametrize(
    "times",
    [
        range(5),
        [1950, 1960, 1975, 1980, 1999],
        ["2023.5", "2023.75", "2024.0", "2024.25", "2024.5"],
        spelt(MONTHS, "%b-%y"),
        [f"{day}. März 2024" for day in range(8, 13)],
        ["Mai 2023", "Oktober 2023", "Dezember 2023", "März 2024", "Mai 2024"],
        [f"week {i}" for i in range(8, 13)],
        ["2024-01-01", "2024-01-02", "", "2024-01-04", "2024-01-05"],
        ["2024-01-01", "2024-01-02", "2024-01-02", "2024-01-04", "2024-01-05"],
    ],
    ids=lambda times: str(times[0]),
)
def test_whatever_else_counts_down_is_refused_until_told(cli, times):
    assert "--reverse" in cli.error("regression", "-", "--lags", 1, stdin=saved(times))
    assert estimate(cli, saved(times), "--lags", 1, "--reverse") == ["0", "2"]
    assert estimate(cli, saved(times), "--lags", 1, "--no-reverse") == ["0", "1/2"]
    assert estimate(cli, saved(times, range(5)), "--lags", 1) == ["0", "2"]


@pytest.mark.parametrize("times", [DAYS, range(1990, 1995)])
def test_no_regression_predicts_the_past_from_the_future(cli, times):
    forwards, backwards = (
        cli.json("regression", "-", "-x", "when", stdin=saved(times, rows))
        for rows in (range(5), range(4, -1, -1))
    )
    assert forwards["models"] == backwards["models"]
    assert backwards["input"]["time_order"] == "in the order of when"


@pytest.mark.parametrize("times", [spelt(DAYS, "%Y年%m月%d日"), [1950, 1960, 1975, 1980, 1999]])
def test_times_in_another_form_raise_a_doubt_without_lags_too(cli, times):
    assert "--reverse" in cli.error("regression", "-", stdin=saved(times))
    assert cli.text("regression", "-", stdin=saved(times, range(5)))


def test_shuffled_years_are_sorted_or_refused(cli):
    rows = 2, 0, 4, 1, 3
    assert estimate(cli, saved(range(2010, 2015), rows), "--lags", 1) == ["0", "2"]
    uneven = saved([1950, 1960, 1975, 1980, 1999], rows)
    assert "must be sorted" in cli.error("regression", "-", "--lags", 1, stdin=uneven)


def test_names_are_no_times(cli):
    assert estimate(cli, saved(["Di", "Al", "Mark", "Zoe", "Julia"])) == ["31/5"]


def test_a_date_is_a_regressor_in_days(cli):
    text = "y,date\n1,2024-02-27\n5,2024-02-29\n7,2024-03-01\n8,2024-03-01 12:00\n"
    assert estimate(cli, text, "-x", "date") == ["1", "2"]
    assert estimate(cli, text) == ["21/4"]


def test_day_and_month_are_asked_for_only_where_it_matters(cli):
    text = "date,y\n01/01/2024,0\n01/02/2024,31\n01/03/2024,60\n"
    assert estimate(cli, text) == ["91/3"]
    assert "--dates mdy to put the month first" in cli.error(
        "regression", "-", "-x", "date", stdin=text
    )
    assert estimate(cli, text, "-x", "date", "--dates", "dmy") == ["0", "1"]
    assert estimate(cli, text, "-x", "date", "--dates", "mdy") == ["1/3", "30"]


def test_what_is_a_number_and_a_date_must_be_told(cli):
    text = "x,y\n20240130,0\n20240131,1\n20240201,2\n"
    assert "--dates ymd" in cli.error("regression", "-", stdin=text)
    assert estimate(cli, text, "--dates", "ymd") == ["0", "1"]
    assert estimate(cli, text, "--dates", "none")[1] == "71/3314"


def test_a_faulty_date_is_named(cli):
    text = "x,y\n2023-02-27,0\n2023-02-28,1\n2023-02-29,2\n"
    assert "row 4, column 1" in cli.error("regression", "-", "-x", "x", stdin=text)
