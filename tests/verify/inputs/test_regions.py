"""Seeded choices, ladders of sizes, and the inputs of a region."""

import hashlib
from itertools import pairwise

from exactmdl import verify
from exactmdl.verify import Region, Source, ladder
from exactmdl.verify.inputs.regions import converted_draw


def test_seeds_differ():
    assert verify.vectors("kt", "lines", seed=1) != verify.vectors("kt", "lines", seed=2)


def test_each_choice_is_the_hash_of_the_key_and_its_place():
    digests = [hashlib.shake_256(f"key/{i}".encode()).digest(10) for i in range(5)]
    expected = [7 + int(digest.hex(), 16) % 1000 for digest in digests]
    assert Source.seeded("key").integers(7, 1006, 5) == expected


def test_a_ladder_doubles_from_a_billion_and_then_quadruples():
    sizes = ladder(10**9, 10**12)
    assert [divmod(b, a) for a, b in pairwise(sizes)] == [(2, 0)] * 7 + [(4, 0)]


def test_a_converted_draw_goes_on_from_the_inputs_that_a_region_keeps():
    region = Region("any", "all", lambda source, size: (size, 1)).where(lambda n, k: n % 2 == 0)
    draw = converted_draw(region, lambda source, n, k: (n + k,))
    assert [draw(Source.seeded(""), size) for size in (4, 5)] == [(5,), None]
