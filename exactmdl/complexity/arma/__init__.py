"""Stationary Gaussian ARMA processes (Theorem 2)."""
