"""Weighted classes of models: finite, countable, and of programs."""
