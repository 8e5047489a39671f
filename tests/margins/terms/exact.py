"""The error terms of `exactmdl.exact`."""

# fmt: off
TABLE = {
    ("exact/gamma.py", "exact/test_gamma.py"): [
        ("Stirling's remainder", "arb(0, arb(omitted))", "0",
         "test_the_cut_stirling_series_holds_its_remainder"),
    ],
}
# fmt: on
