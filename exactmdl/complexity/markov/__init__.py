"""Markov chains of every order on one sequence (Example 1 and its extension to contexts)."""
