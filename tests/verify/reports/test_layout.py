"""A report's blocks and its table, as they are printed."""

from exactmdl.verify.errors.summary import RegionError
from exactmdl.verify.errors.tolerance import read_tolerance
from exactmdl.verify.reports.layout import LEGEND, ReportText, as_text


def test_the_table_is_aligned_and_gives_no_figure_that_means_nothing():
    regions = {
        "ordinary": RegionError(120, 0, 0, 1.5, 0.25, 1e-15),
        "large": RegionError(7, 7, 0, 5e15, 2e10, 64.0),
        "empty": RegionError(1, 1, 1, 0.0, 0.0, 0.0),
    }
    tolerance = read_tolerance("binary64", 4, 0, 0)
    text = as_text("kt: wrong", ReportText(("One.", "Two.")), regions, tolerance, None)
    assert text.splitlines() == [
        "kt: wrong",
        "One.",
        "Two.",
        "",
        "region    inputs  failed  unbounded  worst ulps  mean ulps  worst absolute",
        "ordinary     120       0          0         1.5       0.25           1e-15",
        "large          7       7          0    no digit      2e+10              64",
        "empty          1       1          1           -          -               -",
        LEGEND,
    ]
