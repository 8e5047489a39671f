"""Holds a user's models, tie rule and loss to the answers that they first gave.

A Real is evaluated again whenever more digits are wanted, and by then a closure or an attribute
may have changed. So each question is asked once, and later passes read the answer here. A pass
with a new question first asks all the old ones again, and raises if any answer differs.
"""

from collections.abc import Callable
from copy import copy
from fractions import Fraction
from typing import Any

from exactmdl.exact import InvalidInput, TooLarge, brief
from exactmdl.inputs import Question, Recording
from exactmdl.models import FiniteModel, Model, Predictor, Row, State, Symbol
from exactmdl.models.immutable import is_built_in
from exactmdl.models.protocol import hashable, may_change
from exactmdl.prediction.classes.posterior import Members
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.trackers import bytes_of
from exactmdl.prediction.losses import StepLoss

# Past this many bytes, further answers are not kept. They are then held to the first ones through
# the results alone: `deferred` refuses any value that leaves an earlier enclosure.
MOST_RECORDED_BYTES = 400_000_000
_BYTES_AN_ENTRY = 100
_FEW_STATES = 256
_SAMPLE = 16  # One entry in so many is measured.


class Recorder:
    """All that a user's code has answered for one result."""

    def __init__(self) -> None:
        self.recordings: list[_RecordedFunction] = []
        self.room = MOST_RECORDED_BYTES
        self.stale = False  # whether the user has had control since the answers were last checked
        self.refusal = ""  # why the first pass was cut short, if it was

    def record(self, function: Callable[..., Any], name: str) -> "_RecordedFunction":
        self.recordings.append(recording := _RecordedFunction(self, function, name))
        return recording

    def recheck(self) -> None:
        """Raise unless a new question would still get the answer that it had at first."""
        if self.refusal:  # Whole steps were never asked about, so a change could go unseen.
            raise TooLarge(self.refusal)
        for recording in self.recordings:
            recording.recheck()
        self.stale = False

    def predictor(self, given: Predictor) -> Predictor:
        """The same predictor, now unable to change. Past this point, every type is one of ours."""
        if not may_change(given):
            return given
        if not (isinstance(given, ClassPredictor) and is_built_in(given)):
            return self.model(given) if isinstance(given, Model) else RecordedPredictor(given, self)
        models, weights, tie = given.members.models, given.members.weights, given.members.tie
        tie = self.record(tie, "The tie rule") if callable(tie) else tie
        members = Members(tuple(map(self.model, models)), weights, tie)
        return ClassPredictor(members, given.rule, given.model_class)

    def model(self, given: Model) -> Model:
        if not may_change(given):
            return given
        copied = _tabulated(given) if isinstance(given, FiniteModel) else None
        return copied or RecordedModel(given, self)

    def loss(self, given: StepLoss) -> StepLoss:
        """The same loss, now unable to change."""
        if not given.user_methods:
            return given
        original, recorded = copy(given), copy(given)
        for method in given.user_methods:
            setattr(recorded, method, self.record(getattr(original, method), "The loss"))
        return recorded


class _RecordedFunction(Recording[Any]):
    """One function of a user's in a recorder."""

    def __init__(self, recorder: Recorder, function: Callable[..., Any], name: str):
        super().__init__(function)
        self._recorder, self._name = recorder, name

    def _ask(self, question: Question) -> Any:
        recorder = self._recorder
        if recorder.stale:
            recorder.recheck()
        if recorder.room <= 0:
            return self.function(*question)
        is_measured = not len(self.answers) % _SAMPLE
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

    def _is_new_each_time(self, question: Question, now: Any) -> bool:
        """A `step` may return an object that equals only itself, and then proves nothing."""
        is_step = getattr(self.function, "__name__", None) == "step"
        return is_step and now != self.function(*question)


class RecordedPredictor(Predictor):
    """A user's predictor, behind a recorder."""

    def __init__(self, given: Predictor, recorder: Recorder):
        self.alphabet, self.start, self._given = given.alphabet, given.start, given
        self._row = recorder.record(given.checked_row, f"The row of {type(given).__name__}")
        self._step = recorder.record(given.step, f"The step of {type(given).__name__}")

    def row(self, state: State) -> Row:
        row: Row = self._row(state)
        return row

    checked_row = row

    def step(self, state: State, symbol: Symbol) -> State:
        return self._step(state, symbol)

    def __repr__(self) -> str:
        return repr(self._given)


class RecordedModel(RecordedPredictor, Model):
    """A user's model, likewise."""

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
    """Ask all questions at once, unless a subclass has given the model many more states."""
    most = max(len(getattr(given, "_table", ())), _FEW_STATES)
    table, steps, pending = dict[State, Row](), dict[Question, State](), [given.start]
    while pending:
        if (state := pending.pop()) not in table:
            if len(table) == most:
                return None
            table[state] = given.checked_row(state)
            for symbol, p in zip(given.alphabet, table[state], strict=True):
                if p:
                    pending.append(after := hashable(given.step(state, symbol)))
                    steps[state, symbol] = after
    return Tabulated(given, table, steps)
