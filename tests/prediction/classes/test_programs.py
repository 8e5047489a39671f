from fractions import Fraction
from itertools import product

import pytest

from exactmdl.exact import InvalidInput, TooLarge, limits
from exactmdl.models.monotone_machine import Program, run_machine
from exactmdl.prediction import loss_bounds
from exactmdl.prediction.classes.programs import ProgramClass

BITS = 12
STRINGS = ["".join(x) for n in range(1, 5) for x in product("01", repeat=n)]


@pytest.fixture(scope="module")
def outputs():
    """What the machine prints on every input of up to 12 bits."""
    inputs = ("".join(p) for n in range(BITS + 1) for p in product("01", repeat=n))
    return {p: run_machine(p, 60) for p in inputs}


@pytest.mark.parametrize(("length", "steps"), [(2, 1), (9, 2), (9, 30), (BITS, 3), (BITS, 30)])
def test_the_complexity_bounds_hold_the_shortest_input(outputs, length, steps):
    machine = ProgramClass(length, steps)
    for x in STRINGS:
        shortest = next(len(p) for p, output in outputs.items() if output.startswith(x))
        low, high, witness = machine.monotone_complexity(x)
        assert low <= shortest <= high == len(witness)
        assert run_machine(witness, 99).startswith(x)
        assert low == high or (length, steps) != (BITS, 30)


def test_the_prior_bounds_agree_with_counting_inputs(outputs):
    machine = ProgramClass(BITS, 30)
    longest = [output for p, output in outputs.items() if len(p) == BITS]
    for x in STRINGS:
        printing = Fraction(sum(output.startswith(x) for output in longest), 2**BITS)
        possible = Fraction(sum(x.startswith(output[: len(x)]) for output in longest), 2**BITS)
        low, high = machine.solomonoff_prior(x)
        assert printing <= low == machine.mixture(x) < high <= possible


def test_larger_budgets_give_nested_bounds():
    machines = [ProgramClass(*budget) for budget in [(8, 2), (8, 9), (13, 9), (13, 40), (15, 40)]]
    for x in ("0", "11", "0100"):
        lows, highs = zip(*(machine.solomonoff_prior(x) for machine in machines), strict=True)
        chain = [*lows, *reversed(highs)]
        assert chain == sorted(chain)


def test_a_run_out_of_steps_stays_in_the_upper_bound():
    # In one step only .] prints, and ], +], ,] and ~] are proved silent.
    assert ProgramClass(5, 1).solomonoff_prior("00") == (0, Fraction(21, 32))
    assert ProgramClass(5, 2).solomonoff_prior("00") == (Fraction(1, 16), Fraction(21, 32))
    assert ProgramClass(5, 2).solomonoff_prior("01") == (0, Fraction(19, 32))


def test_the_empty_input_prints_the_empty_string():
    machine = ProgramClass(8, 5)
    assert machine.solomonoff_prior("") == (1, 1)
    assert machine.monotone_complexity("") == (0, 0, "")


def test_a_regular_string_has_its_complexity_decided():
    assert ProgramClass(16, 50).monotone_complexity("0110" * 50)[:2] == (16, 16)


@pytest.mark.parametrize("rule", ["bayes", "dynamic", "static-normalized"])
def test_the_loss_bounds_apply_to_the_class(rule):
    bounds = loss_bounds(ProgramClass(10, 12), Program(",..]", 12), 6, rule=rule)
    assert bounds[0].left > 0
    assert all(bound.holds for bound in bounds)


def test_bad_arguments_are_named():
    with pytest.raises(InvalidInput, match="max_length"):
        ProgramClass(1, 5)
    with pytest.raises(InvalidInput, match="history"):
        ProgramClass(5, 5).solomonoff_prior("012")


def test_selections_keep_to_the_limit_on_moves(monkeypatch):
    machine = ProgramClass(7, steps=5)
    monkeypatch.setattr(limits, "MACHINE_MOVES", limits.Limit("moves", 100))
    assert machine.selections(iter([0] * 3)) == tuple(
        machine.selected_index([0] * t) for t in range(4)
    )
    with pytest.raises(TooLarge, match="moves"):
        machine.selections([0] * 200)


def test_all_programs_share_one_limit_on_their_moves(monkeypatch):
    machine, x = ProgramClass(14, steps=200), "0110" * 5
    monkeypatch.setattr(limits, "MACHINE_MOVES", limits.Limit("moves", 5000))
    assert sum(program.probability(x) for program in machine.models) > 0
    for question in machine.select, machine.solomonoff_prior, lambda _: ProgramClass(14, 200):
        with pytest.raises(TooLarge, match="moves"):
            question(x)
