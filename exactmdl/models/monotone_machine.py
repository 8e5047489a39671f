"""A small monotone machine, and its programs as semimeasures. No universality is claimed.

The machine reads bits, prints bits and has two counters, a and b, which start at 0. Its input
begins with a program: instructions up to the first `]` that closes no `[`. The rest is data.

    ]   00    go back to the matching [, or to the start if there is none
    .   01    if a > 0, subtract 1 from it and print 1; otherwise print 0
    +   100   add 1 to a
    ,   101   read a bit of data and add it to a
    ~   110   swap a and b
    [   111   if a > 0, subtract 1 from it; otherwise go on after the matching ]
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from typing import ClassVar, NamedTuple, TypeAlias

from flint import fmpq

from exactmdl.exact import InvalidInput, brief, limits, read_integer, to_fmpq, to_fraction
from exactmdl.inputs import Symbol
from exactmdl.models.arithmetic_coding import read_bits
from exactmdl.models.histories import Encoded
from exactmdl.models.powers import powers_of
from exactmdl.models.protocol import ParametricModel, Path, State, shortcut
from exactmdl.models.rows import Row

INSTRUCTIONS = {"]": "00", ".": "01", "+": "100", ",": "101", "~": "110", "[": "111"}

_CHANGE_OF_NESTING = {"[": 1, "]": -1}

# A run is *silent* if no data can make it print again. The proof of that treats all counter values
# from this one up as alike. A larger value proves more runs silent, but has more cases to visit.
_MANY = 3
# Silent runs are dropped once in so many steps, as the search for them costs more than a step.
_STEPS_BETWEEN_PRUNINGS = 16
_STEPS_A_MOVE = 20_000  # A run keeps all its data, so after this many steps a move costs double.

Configuration: TypeAlias = tuple[int, int, int]  # the next instruction, a and b
# For each configuration: the probability of the data that lead there, and the first of the
# shortest such data, as the bits after an integer's leading 1.
Runs: TypeAlias = dict[Configuration, tuple[fmpq, int]]


class Trace(NamedTuple):
    """The runs that printed a history, and the *late* ones, which ran out of steps on the way."""

    runs: Runs
    late: Runs


class Budget:
    """The moves made so far for one question, which may be put to many programs."""

    _shared: ClassVar[ContextVar["Budget | None"]] = ContextVar("budget", default=None)

    def __init__(self) -> None:
        self._moves = 0

    def spend(self, moves: int) -> None:
        self._moves += moves
        limits.MACHINE_MOVES.check(
            self._moves, "Use shorter programs, fewer steps or a shorter history."
        )

    @classmethod
    def current(cls) -> "Budget":
        """The one that is being shared, or else a new one."""
        return cls._shared.get() or cls()

    @classmethod
    @contextmanager
    def shared(cls) -> Iterator[None]:
        """Let all programs that run in here spend one budget."""
        token = cls._shared.set(cls.current())
        try:
            yield
        finally:
            cls._shared.reset(token)


class Program(ParametricModel):
    """ν(x): the probability that a program's output begins with x, when its data are fair bits.

    A run ends if it takes more than `steps` instructions to print its next bit, so ν is a
    semimeasure that can only grow with `steps`. `code` is the program as the machine's input.

    >>> Program(",.]", steps=10).probability("0110"), Program("+..]", steps=10).predict("101")
    (Fraction(1, 16), {0: Fraction(1, 1), 1: Fraction(0, 1)})
    >>> Program(",.]", steps=10).code
    '1010100'
    """

    alphabet = (0, 1)
    start = frozenset([((0, 0, 0), Fraction(1))])

    def __init__(self, text: str, steps: int):
        self.text = text
        self._partner = _partners(text)
        self.steps = read_integer(steps, "steps", minimum=1)
        self.code = "".join([INSTRUCTIONS[instruction] for instruction in text])
        self._silent: dict[Configuration, bool] = {}

    def move(self, configuration: Configuration, bit: int) -> tuple[Configuration, int | None]:
        """The configuration after one instruction, and what it printed. Only `,` uses the bit."""
        at, a, b = configuration
        match self.text[at]:
            case "]":
                return (self._partner[at], a, b), None
            case ".":
                return ((at + 1, a - 1, b), 1) if a else ((at + 1, 0, b), 0)
            case "+":
                return (at + 1, a + 1, b), None
            case ",":
                return (at + 1, a + bit, b), None
            case "~":
                return (at + 1, b, a), None
        # The instruction is "[".
        if a:
            return (at + 1, a - 1, b), None
        return (self._partner[at] + 1, 0, b), None

    def _print(self, runs: Runs, symbol: Symbol, budget: Budget) -> tuple[Runs, Runs]:
        """Go on to the next output. Return the runs that print this symbol, and the late ones."""
        printed: Runs = {}
        never_prints = "." not in self.text
        for step in range(1, self.steps + 1):
            budget.spend(len(runs) * (1 + step // _STEPS_A_MOVE))
            waiting: Runs = {}
            for configuration, (mass, data) in runs.items():
                if self.text[configuration[0]] == ",":
                    for bit in (0, 1):
                        after, _ = self.move(configuration, bit)
                        _merge(waiting, after, mass / 2, 2 * data + bit)
                else:
                    after, output = self.move(configuration, 0)
                    if output is None:
                        _merge(waiting, after, mass, data)
                    elif output == symbol:
                        _merge(printed, after, mass, data)
            runs = waiting
            if step % _STEPS_BETWEEN_PRUNINGS == 0 or step == self.steps or never_prints:
                runs = {c: run for c, run in runs.items() if not self._is_silent(c)}
            if not runs:
                break
        return printed, runs

    def _is_silent(self, configuration: Configuration) -> bool:
        """True only if no data can make the machine print again."""
        if "." not in self.text:
            return True
        first = _capped(configuration)
        if first not in self._silent:
            pending, seen = [first], {first}
            while pending and self.text[pending[-1][0]] != ".":
                at, a, b = pending.pop()
                starts = [(at, a, b)]
                if a == _MANY:  # After a subtraction, "many" may be one less or still many.
                    starts.append((at, a + 1, b))
                found = {_capped(self.move(c, bit)[0]) for c in starts for bit in (0, 1)}
                pending += found - seen
                seen |= found
            self._silent[first] = not pending
        return self._silent[first]

    def _after(self, state: State, symbol: Symbol) -> Runs:
        """Return the runs from this state that print this symbol next."""
        runs = {configuration: (to_fmpq(mass), 1) for configuration, mass in state}
        printed, _ = self._print(runs, symbol, Budget.current())
        return printed

    def row(self, state: State) -> Row:
        return tuple(to_fraction(total_mass(self._after(state, a))) for a in self.alphabet)

    def step(self, state: State, symbol: Symbol) -> State:
        return _conditional(self._after(state, symbol))

    @shortcut
    def follow(self, history: Encoded) -> Path | None:
        runs = trace(self, history).runs
        powers = powers_of([(to_fraction(total_mass(runs)), 1)])
        return None if powers is None else Path(_conditional(runs), powers)

    def _parameters(self) -> tuple[object, ...]:
        return Program, self.text, self.steps

    def __repr__(self) -> str:
        return f"Program({brief(self.text)}, steps={brief(self.steps)})"


def trace(program: Program, history: Iterable[Symbol]) -> Trace:
    """Follow every string of data at once. Runs proved never to print again are left out."""
    runs: Runs = {(0, 0, 0): (fmpq(1), 1)}
    all_late: Runs = {}
    budget = Budget.current()
    for symbol in history:
        if not runs:
            break
        runs, late = program._print(runs, symbol, budget)
        for configuration, (mass, data) in late.items():
            _merge(all_late, configuration, mass, data)
    return Trace(runs, all_late)


def programs(max_length: int, steps: int) -> list[Program]:
    """Return every program of at most `max_length` bits, shortest first, then in code order.

    >>> [program.text for program in programs(5, steps=10)]
    [']', '.]', '+]', ',]', '~]']
    """
    max_length = read_integer(max_length, "max_length", minimum=2)
    limits.PROGRAM_BITS.check(max_length)
    closing_bits = len(INSTRUCTIONS["]"])

    def endings(room: int, unclosed: int) -> Iterator[str]:
        """Yield each text of at most `room` bits that ends when it has closed so many brackets."""
        if not unclosed:
            yield ""
            return
        for instruction, code in INSTRUCTIONS.items():
            room_left = room - len(code)
            still_unclosed = unclosed + _CHANGE_OF_NESTING.get(instruction, 0)
            if room_left >= closing_bits * still_unclosed:
                yield from (instruction + rest for rest in endings(room_left, still_unclosed))

    found = [Program(text, steps) for text in endings(max_length, 1)]
    return sorted(found, key=lambda program: len(program.code))


def run_machine(bits: str, steps: int) -> str:
    """Return what the machine prints on an input, until it needs more input or more steps.

    Here `steps` counts all instructions. More input or more steps can only extend the output.

    >>> run_machine(Program("+..]", steps=10).code, steps=12)
    '101010'
    >>> run_machine(Program(",.]", steps=10).code + "0111", steps=100)
    '0111'
    """
    steps = read_integer(steps, "steps")
    limits.MACHINE_MOVES.check(steps)
    unread = iter(read_bits(bits, "bits"))
    text = _read_program(unread)
    if text is None:
        return ""
    program = Program(text, 1)
    configuration = (0, 0, 0)
    output = []
    for _ in range(steps):
        bit = next(unread, None) if text[configuration[0]] == "," else "0"
        if bit is None:
            break
        configuration, printed = program.move(configuration, int(bit))
        if printed is not None:
            output.append(str(printed))
    return "".join(output)


def _read_program(bits: Iterator[str]) -> str | None:
    """Take a program from the start of the bits. Return its text, or None if they end first."""
    by_code = {code: instruction for instruction, code in INSTRUCTIONS.items()}
    instructions = []
    code = ""
    unclosed = 1
    for bit in bits:
        code += bit
        if code in by_code:
            instructions.append(by_code[code])
            unclosed += _CHANGE_OF_NESTING.get(by_code[code], 0)
            if not unclosed:
                return "".join(instructions)
            code = ""
    return None


def total_mass(runs: Runs) -> fmpq:
    """The probability of some runs."""
    return sum([mass for mass, _ in runs.values()], fmpq(0))


def _partners(text: str) -> dict[int, int]:
    """Where each bracket's partner stands. The last `]` has the start as its partner."""
    partner: dict[int, int] = {}
    if isinstance(text, str) and text.endswith("]") and set(text) <= INSTRUCTIONS.keys():
        opened: list[int] = []
        for at, instruction in enumerate(text):
            if instruction == "[":
                opened.append(at)
            elif instruction == "]" and opened:
                partner[at] = opened.pop()
                partner[partner[at]] = at
            elif instruction == "]":
                if at == len(text) - 1:
                    return partner | {at: 0}
                break
    raise InvalidInput(
        f"text={brief(text)} is not a program. Use the instructions {' '.join(INSTRUCTIONS)}, "
        "match every bracket, and end with one more ]."
    )


def _merge(runs: Runs, configuration: Configuration, mass: fmpq, data: int) -> None:
    """Add a run to these runs. Those that are in the same configuration become one."""
    if configuration in runs:
        other_mass, other_data = runs[configuration]
        mass, data = mass + other_mass, min(data, other_data)
    runs[configuration] = mass, data


def _capped(configuration: Configuration) -> Configuration:
    at, a, b = configuration
    return at, min(a, _MANY), min(b, _MANY)


def _conditional(runs: Runs) -> State:
    """Return the model's state: each configuration, with its share of the runs' probability."""
    whole = total_mass(runs)
    return frozenset([(c, to_fraction(mass / whole)) for c, (mass, _) in runs.items()])
