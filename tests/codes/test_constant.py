import pytest
from flint import arb

from exactmdl import (
    TooLarge,
    log_star_constant,
)
from exactmdl.codes import (
    constant,
)
from tests.codes.literal import literal_log_star
from tests.oracle import second_opinion
from tests.truth import finely, holds


def test_the_constant_against_mpmath_summation():
    def summed(mp):
        def summand(j):
            def f(x):
                iterates = [x]
                for _ in range(j - 1):
                    iterates.append(mp.log(iterates[-1]) / mp.ln2)
                return 1 / mp.fprod(iterates)

            return f

        def end(j, x):  # Euler–Maclaurin by numerical differentiation
            taylor = mp.taylor(summand(j), x, 59)
            terms = (mp.bernoulli(k + 1) * taylor[k] / (k + 1) for k in range(1, 60, 2))
            return taylor[0] / 2 + mp.fsum(terms)

        head = mp.fsum(2 ** -mp.mpf(literal_log_star(mp, n)) for n in range(1, 1001))
        integral = mp.ln2**4 * (1 - mp.log(mp.log(mp.log(mp.log(1000, 2), 2), 2), 2))
        ends = end(4, 65536) - end(4, 1000) - end(5, 65536)
        return head + integral + ends + mp.ln2**5 / (1 - mp.ln2)

    assert log_star_constant().to_decimal(120) == second_opinion(summed, 120, 140)


@pytest.mark.parametrize("bits", [1, 20, 60])
def test_euler_maclaurin_holds_a_sum_however_early_it_is_cut(bits):
    def by_formula():
        (start,), (stop,) = (constant._partial_sums((4,), x, bits) for x in (48, 200))
        return stop - start

    def term(n):
        once = arb(n).log_base(2)
        return 1 / (n * once * once.log_base(2) * once.log_base(2).log_base(2))

    assert holds(finely(by_formula), finely(lambda: sum(map(term, range(49, 201)))))


def test_the_constant_has_a_limit():
    with pytest.raises(TooLarge, match="constant c"):
        log_star_constant().to_decimal(20_000)
