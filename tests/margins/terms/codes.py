"""The error terms of `exactmdl.codes`."""

# fmt: off
TABLE = {
    ("codes/constant.py", "codes/test_constant.py"): [
        ("the Euler–Maclaurin remainder", " + arb(0, 2 * omitted.abs_upper())", "",
         "test_euler_maclaurin_holds_a_sum_however_early_it_is_cut"),
    ],
    ("codes/shtarkov.py", "codes/test_shtarkov.py"): [
        ("the rest of the series", "arb(0, arb(remainder_factor(terms)).upper())", "arb(0)",
         "test_the_series_holds_the_sum_however_early_it_is_cut"),
        ("the geometric tail", " + arb(0, (term * (n - last) / last).abs_upper())", "",
         "test_the_plain_sum_holds_its_tail_however_early_it_is_cut"),
        ("its sum of ratios", "term * (n - last) / last", "term * (n - last) / n",
         "test_the_plain_sum_holds_its_tail_however_early_it_is_cut"),
    ],
    ("codes/rising.py", "codes/test_rising.py"): [
        ("the factorials' remainder", "in _factorial_terms(twice_shift, odd)]", "in ()]",
         "test_the_first_omitted_terms_bound_the_remainder"),
        ("the shifts' remainder", "_shift_term(twice_shift, order + 1)", "fmpq()",
         "test_the_first_omitted_terms_bound_the_remainder"),
        ("bound: added, from below", "(below, added), (above, taken)", "[(above, taken)]",
         "test_the_first_omitted_terms_bound_the_remainder"),
        ("bound: taken, from below", "(below, added), (above, taken)", "[(below, added)]",
         "test_the_first_omitted_terms_bound_the_remainder"),
        ("bound: added, from above", "(above, added), (below, taken)", "[(below, taken)]",
         "test_the_first_omitted_terms_bound_the_remainder"),
        ("bound: taken, from above", "(above, added), (below, taken)", "[(above, added)]",
         "test_the_first_omitted_terms_bound_the_remainder"),
        ("ball: the rest below", "arb(-low)", "arb(0)",
         "test_further_terms_enclose_the_remainder_however_few_they_are"),
        ("ball: the rest above", "arb(high)", "arb(0)",
         "test_further_terms_enclose_the_remainder_however_few_they_are"),
    ],
}
# fmt: on
