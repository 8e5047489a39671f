from concurrent.futures import ThreadPoolExecutor

import exactmdl as mdl
from exactmdl.complexity import Complexity, Family, recorded_family


def test_a_family_may_wait_for_a_thread_that_asks_for_the_same_property(monkeypatch):
    monkeypatch.setattr(recorded_family, "_MANY_STEPS", 0)

    class Waiting(Family):
        def steps(self, key):
            with ThreadPoolExecutor() as pool:
                yield pool.submit(lambda: mdl.markov_complexity("0", "01", 0).predictive).result(10)

        def length(self, key):
            return mdl.CodeLength(bits=1)

    assert Complexity(Waiting({"only": 1}, 1)).predictive.bits == 1
