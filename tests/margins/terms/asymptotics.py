"""The error terms of `exactmdl.asymptotics`."""

# fmt: off
TABLE = {
    ("asymptotics/expansions.py", "asymptotics/test_expansions.py"): [
        (name, text, replacement, "test_short_expansions_hold_the_value")
        for name, text, replacement in [
            ("Lagrange's remainder", "[*parts, power.as_error(largest)] if largest != 0 else", ""),
            ("the remainder at a negative u", "arb(0), self.box.lower(balls), ", "arb(0), "),
            ("the remainder at a positive u", ", self.box.upper(balls)", ""),
            ("a product: the right error", "product(y.errors, A", "product({}, A"),
            ("a product: the left error", "_error_of_product(x.errors, y)", "[]"),
            ("a product: its small terms", "[*errors, *dropped]", "errors"),
            ("a term that an error takes in", "bound + size * peak", "bound"),
        ]
    ],
    ("asymptotics/special.py", "asymptotics/test_expansions.py"): [
        (name, text, replacement, "test_short_expansions_hold_the_value")
        for name, text, replacement in [
            ("Stirling's remainder", ", power.as_error(arb(stirling_coefficient(omitted)))", ""),
            ("the rest of the NML series", "[*parts, error]", "parts"),
            ("a floor", "{ONE: arb(fmpq(1, 2))}", "{}"),
        ]
    ],
    ("asymptotics/boxes.py", "asymptotics/test_boxes.py"): [
        ("a peak inside a range", "(leading if is_monotone else e) < 0", "leading < 0",
         "test_a_monomial_may_peak_inside_a_range"),
    ],
    ("asymptotics/taylor.py", "asymptotics/test_taylor.py"): [
        (name, text, replacement, "test_a_series_on_a_range_holds_the_values")
        for name, text, replacement in [
            ("the last coefficient", "x.anywhere[last]])", "arb(0)])"),
            ("ln Γ on a range", "at_low[k].union(at_high[k])", "at_low[k]"),
        ]
    ],
}
# fmt: on
