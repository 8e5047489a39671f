"""Implementations in other languages: running them, and reading what they print."""
