import random

import numpy as np

from exactmdl.complexity.markov.repeats import repeats


def test_short_grams_are_counted_again_in_any_order_of_asking(short_blocks):
    rng = random.Random(0)
    x = rng.choices(range(2), k=100)
    for g, found in enumerate(repeats(np.array(x, np.uint8), 2, 9)):
        earlier = [sum(x[s - g : s] == x[t - g : t] for s in range(g, t)) for t in range(101)]
        for start, stop in (sorted(rng.choices(range(102), k=2)) for _ in range(20)):
            assert found[start:stop].tolist() == earlier[start:stop]
