"""The report, its wording and its counterexample."""
