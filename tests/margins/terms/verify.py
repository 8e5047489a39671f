"""The error terms of `exactmdl.verify`."""

# fmt: off
TABLE = {
    ("verify/errors/enclosures.py", "verify/errors/test_measuring.py"): [
        ("ROUNDED", "ROUNDED = two_to(-50)", "ROUNDED = 0.0",
         "test_doubles_decide_no_close_call_wrongly"),
    ],
    ("verify/errors/measuring.py", "verify/errors/test_measuring.py"): [
        (name, text, replacement, "test_doubles_decide_no_close_call_wrongly")
        for name, text, replacement in [
            ("doubt: the highs", "(abs(high) + abs(low))", "abs(low)"),
            ("doubt: the lows", "(abs(high) + abs(low))", "abs(high)"),
            ("doubt: the answer's radius", " + returned.radius", ""),
            ("doubt: the value's radius", " + exact.radius", ""),
            ("the doubt of a pass", "upper = gap + doubt", "upper = gap"),
            ("the doubt of a failure", "lower = gap - doubt", "lower = gap"),
            ("the doubt of a decision", " & (doubt <= gap / 2)", ""),
            ("the doubt of a binade", " & ~unsure", ""),
            ("the rounded tolerance", "bound * (1 - ROUNDED)", "bound"),
        ]
    ],
}
# fmt: on
