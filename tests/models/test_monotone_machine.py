from fractions import Fraction
from itertools import pairwise, product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl.exact import InvalidInput, TooLarge, limits
from exactmdl.models.monotone_machine import Program, programs, run_machine, trace

LOOPING = [",[,].]", "+[~++~,]~.]", ",[.]]", ",,[~+~]~..]", "+[,[+]].]", ",~,[~].]"]


def interpret(text, data, steps, wanted):
    """A second interpreter, by recursion on the text: the output, and whether data ran out."""
    counters, output, data, clock = [0, 0], [], iter(data), 0

    def tick():
        nonlocal clock
        clock += 1
        if clock > steps or len(output) == wanted:
            raise TimeoutError

    def take():
        taken = counters[0] > 0
        counters[0] -= taken
        return int(taken)

    def block(at):
        nonlocal clock
        while tick() or text[at] != "]":
            if text[at] == "[":
                if take():
                    block(at + 1)
                    continue
                rest = text[at:]
                at += (
                    next(i for i in range(1, 99) if rest[:i].count("[") == rest[:i].count("]")) - 1
                )
            elif text[at] == ".":
                output.append(take())
                clock = 0
            elif text[at] == "~":
                counters.reverse()
            else:
                counters[0] += 1 if text[at] == "+" else next(data)
            at += 1

    try:
        while True:
            block(0)
    except (TimeoutError, StopIteration) as stop:
        return tuple(output), isinstance(stop, StopIteration)


def literal(text, steps, x, data=()):
    output, wants_more = interpret(text, data, steps, len(x))
    if wants_more and output == x[: len(output)]:
        return sum(literal(text, steps, x, (*data, bit)) for bit in (0, 1)) / 2
    return Fraction(output == x)


@pytest.mark.parametrize("steps", [3, 9, 14])
def test_a_program_is_the_distribution_of_its_output(steps):
    for text in [p.text for p in programs(12, 1)] + LOOPING:
        program = Program(text, steps)
        for x in product((0, 1), repeat=2):
            assert program.probability(x) == literal(text, steps, x), (text, x)


@given(st.sampled_from(LOOPING), st.lists(st.integers(0, 1), max_size=6))
def test_rows_multiply_to_the_probability_and_sum_to_at_most_one(text, x):
    program = Program(text, 20)
    *rows, last = program.rows_along(x)
    assert prod(row[a] for row, a in zip(rows, x, strict=True)) == program.probability(x)
    assert last == tuple(program.predict(x).values())
    assert sum(last) <= 1
    assert program.probability(x) <= Program(text, 30).probability(x)


def test_a_coin_with_bias_one_quarter():
    assert Program(",[~,~]~.]", 20).probability("101") == Fraction(3, 64)


def test_the_programs_are_all_the_inputs_that_parse_and_are_prefix_free():
    texts = ("".join(t) for n in range(1, 7) for t in product("].+,~[", repeat=n))

    def is_program(text):
        depths = [text[:i].count("]") - text[:i].count("[") for i in range(len(text) + 1)]
        return depths[-1] == 1 and max(depths[:-1]) == 0

    expected = {t for t in texts if is_program(t) and 3 * len(t) - sum(map(t.count, "].")) <= 13}
    listed = programs(13, 1)
    assert {p.text for p in listed} == expected
    assert [p.code for p in listed] == sorted((p.code for p in listed), key=lambda c: (len(c), c))
    assert not any(b.startswith(a) for a, b in pairwise(sorted(p.code for p in listed)))


@given(st.sampled_from(LOOPING), st.text("01", max_size=12), st.integers(0, 20))
def test_the_machine_is_monotone_and_agrees_with_the_second_interpreter(text, data, cut):
    bits = Program(text, 1).code + data
    output = run_machine(bits, 2000)
    assert output[:9] == "".join(map(str, interpret(text, map(int, data), 2000, 9)[0]))
    assert output.startswith(run_machine(bits[: len(bits) - cut], 10 * cut))


@pytest.mark.parametrize("text", ["]", "+]", "[.]]", "+[++].]", "+[+].]", ",~[~]]"])
def test_silence_is_proved(text):
    assert trace(Program(text, 20), (0,)) == ({}, {})


def test_a_slow_run_is_never_called_silent():
    text = "+" * 9 + "[~+++~]~[].]"
    assert trace(Program(text, 20), (0,)).late
    assert Program(text, 200).probability("0") == 1


@pytest.mark.parametrize("text", ["", ".", "[]", "]]", ".].]", "x]", "[.[]]", None, list(".]")])
def test_a_malformed_program_is_refused(text):
    with pytest.raises(InvalidInput, match="not a program"):
        Program(text, 5)


def test_limits(monkeypatch):
    with pytest.raises(TooLarge):
        programs(100, 5)
    with pytest.raises(TooLarge):
        run_machine("00", 10**12)
    with pytest.raises(InvalidInput, match="steps"):
        Program(".]", 0)
    monkeypatch.setattr(limits, "MACHINE_MOVES", limits.MACHINE_MOVES._replace(most=1000))
    with pytest.raises(TooLarge, match="fewer steps"):
        Program("+[,,].]", 10**12).probability("0")
