"""Seeded choices, ladders of sizes, and the inputs of a region."""

from exactmdl import verify


def test_seeds_differ():
    assert verify.vectors("kt", "lines", seed=1) != verify.vectors("kt", "lines", seed=2)
