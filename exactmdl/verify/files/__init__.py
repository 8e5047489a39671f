"""Vectors, results and baselines, as they are stored."""
