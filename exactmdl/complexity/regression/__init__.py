"""Predictive least squares (Example 2)."""
