"""The error terms of `exactmdl.complexity`."""

# fmt: off
TABLE = {
    ("complexity/costs.py", "complexity/test_costs.py"): [
        ("listed lengths", "_in_fixed_point, 1,", "_in_fixed_point, 0,",
         "test_a_tie_is_found_however_its_steps_were_rounded"),
    ],
    ("complexity/markov/step_costs.py", "complexity/markov/test_step_costs.py"): [
        ("Laplace's steps", "error = 2", "error = 0",
         "test_choices_stand_when_logarithms_are_rounded_to_whole_nats"),
    ],
    ("complexity/rejected_tables.py", "complexity/test_rejected_tables.py"): [
        ("6n logarithms", "_LOGS_PER_COUNT * self._n", "1",
         "test_the_power_stands_when_logarithms_have_few_places"),
    ],
    ("complexity/regression/squares.py", "complexity/regression/test_squares.py"): [
        ("ERROR", "ERROR = 1", "ERROR = 0", "test_the_best_order_is_found"),
        ("the race of the models", "self.rounded, self.ERROR", "self.rounded, 0",
         "test_the_model_with_the_shortest_past_predicts"),
    ],
    ("complexity/regression/screened_costs.py", "complexity/regression/test_screened_costs.py"): [
        ("the race on balls", "int(max(errors))", "0",
         "test_coarse_squares_choose_the_same_models"),
    ],
    ("complexity/markov/predictive.py", "complexity/markov/test_predictive.py"): [
        ("the race of the orders", "_STEP_ERROR = 2", "_STEP_ERROR = 0",
         "test_coarse_costs_choose_the_same_orders"),
    ],
    ("complexity/regression/best_order.py", "complexity/regression/test_squares.py"): [
        ("the race of the rows", "len(errors) * squares.ERROR", "0",
         "test_the_best_order_is_found"),
        ("an error for each row", "len(errors) * squares.ERROR", "squares.ERROR",
         "test_the_best_order_is_found"),
    ],
}
# fmt: on
