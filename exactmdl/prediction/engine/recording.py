"""Records what a user's models, tie rule and loss return, so that a result cannot change.

A Real is evaluated again whenever more digits are wanted, and by then a closure or an attribute
may have changed. So each *question*, a tuple of arguments, is asked once, and later passes read the
answer here. A pass with a new question first asks all the old ones again, and raises if any answer
differs.
"""

from collections.abc import Callable
from copy import copy
from fractions import Fraction
from typing import Any, TypeVar

from exactmdl.exact import InvalidInput, TooLarge, brief
from exactmdl.inputs import Question, Recording
from exactmdl.models import FiniteModel, Model, Predictor, Row, State, Symbol
from exactmdl.models.immutable import is_built_in
from exactmdl.models.protocol import hashable, may_change
from exactmdl.prediction.classes.posterior import Members
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.trackers import bytes_of
from exactmdl.prediction.losses import StepLoss

T = TypeVar("T")

# Past this many bytes, a third of what the live states may take, further answers are not kept. A
# change then shows in the results alone: `deferred` refuses a value that leaves an earlier ball.
MOST_RECORDED_BYTES = 400_000_000
_BYTES_AN_ENTRY = 100  # about what a dictionary takes for an entry, beyond its key and value
_SAMPLE = 16  # One entry in so many is measured, as measuring all would slow every call.
# A user's finite model is copied if it has at most this many states, or no more than its own table.
# A subclass may have infinitely many, so the search must end somewhere.
_FEW_STATES = 256


class Recorder:
    """All that a user's code has answered for one result."""

    def __init__(self) -> None:
        self.recordings: list[_RecordedFunction[Any]] = []
        self.room = MOST_RECORDED_BYTES
        self.stale = False  # whether the user has had control since the answers were last checked
        self.refusal = ""  # why the first pass was cut short, if it was

    def record(self, function: Callable[..., T], name: str) -> "_RecordedFunction[T]":
        """Return the function with its answers recorded. Messages call it `name`."""
        recording = _RecordedFunction(self, function, name)
        self.recordings.append(recording)
        return recording

    def recheck(self) -> None:
        """Raise unless a new question would still get the answer that it had at first."""
        if self.refusal:  # Whole steps were never asked about, so a change could go unseen.
            raise TooLarge(self.refusal)
        for recording in self.recordings:
            recording.recheck()
        self.stale = False

    def predictor(self, given: Predictor) -> Predictor:
        """Return the predictor, made unable to change. From here on, every type is one of ours."""
        if not may_change(given):
            return given
        if isinstance(given, ClassPredictor) and is_built_in(given):
            return ClassPredictor(self._members(given.members), given.rule, given.model_class)
        if isinstance(given, Model):
            return self.model(given)
        return RecordedPredictor(given, self)

    def _members(self, given: Members) -> Members:
        tie = self.record(given.tie, "The tie rule") if callable(given.tie) else given.tie
        return Members(tuple(map(self.model, given.models)), given.weights, tie)

    def model(self, given: Model) -> Model:
        """Return the model, made unable to change."""
        if not may_change(given):
            return given
        copied = _tabulated(given) if isinstance(given, FiniteModel) else None
        return RecordedModel(given, self) if copied is None else copied

    def loss(self, given: StepLoss) -> StepLoss:
        """Return the loss, made unable to change."""
        if not given.user_methods:
            return given
        original, recorded = copy(given), copy(given)
        for method in given.user_methods:
            setattr(recorded, method, self.record(getattr(original, method), "The loss"))
        return recorded


class _RecordedFunction(Recording[T]):
    """One function of a user's, with the answers that it has given."""

    def __init__(self, recorder: Recorder, function: Callable[..., T], name: str):
        super().__init__(function)
        self._recorder, self._name = recorder, name

    def _ask(self, question: Question) -> T:
        recorder = self._recorder
        if recorder.stale:
            recorder.recheck()
        if recorder.room <= 0:
            return self.function(*question)
        is_measured = len(self.answers) % _SAMPLE == 0
        answer = super()._ask(question)
        if is_measured:
            recorder.room -= _SAMPLE * (_BYTES_AN_ENTRY + bytes_of((question, answer)))
        return answer

    def recheck(self) -> None:
        for question, then in self.answers.copy().items():  # Another thread may add to them.
            now = self.function(*question)
            if now != then and not self._is_new_each_time(question, now):
                raise InvalidInput(
                    f"{self._name} gave {brief(then)} for {brief(question)} when this value was "
                    f"asked for, and now gives {brief(now)}. It must not change, nor what it "
                    "reads, while the value is in use."
                )

    def _is_new_each_time(self, question: Question, now: T) -> bool:
        """A `step` may return an object that equals only itself, and then proves nothing."""
        is_step = getattr(self.function, "__name__", None) == "step"
        return is_step and now != self.function(*question)


class RecordedPredictor(Predictor):
    """A user's predictor, whose rows and steps are recorded."""

    def __init__(self, given: Predictor, recorder: Recorder):
        self.alphabet, self.start, self._given = given.alphabet, given.start, given
        self._row = recorder.record(given.checked_row, f"The row of {type(given).__name__}")
        self._step = recorder.record(given.step, f"The step of {type(given).__name__}")

    def row(self, state: State) -> Row:
        return self._row(state)

    checked_row = row

    def step(self, state: State, symbol: Symbol) -> State:
        return self._step(state, symbol)

    def __repr__(self) -> str:
        return repr(self._given)


class RecordedModel(RecordedPredictor, Model):
    """A user's model, whose mass, rows and steps are recorded."""

    def __init__(self, given: Model, recorder: Recorder):
        super().__init__(given, recorder)
        self.mass: Fraction = given.checked_mass()


class Tabulated(FiniteModel):
    """A copy of a user's finite model."""

    def __init__(self, given: Model, table: dict[State, Row], steps: dict[Question, State]):
        super().__init__(given.alphabet, table, given.checked_mass())
        self.start, self._steps, self._text = given.start, steps, brief(given)

    def step(self, state: State, symbol: Symbol) -> State:
        return self._steps[state, symbol]

    def __repr__(self) -> str:
        return self._text


def _tabulated(given: FiniteModel) -> Tabulated | None:
    """Copy all rows and steps, or return None if a subclass has given it many more states."""
    most = max(len(getattr(given, "_table", ())), _FEW_STATES)
    table: dict[State, Row] = {}
    steps: dict[Question, State] = {}
    pending = [given.start]
    while pending:
        state = pending.pop()
        if state in table:
            continue
        if len(table) == most:
            return None
        table[state] = given.checked_row(state)
        for symbol, p in zip(given.alphabet, table[state], strict=True):
            if p:
                after = hashable(given.step(state, symbol))
                steps[state, symbol] = after
                pending.append(after)
    return Tabulated(given, table, steps)
