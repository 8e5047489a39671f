"""Whatever gives the answers that are judged."""

from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.subjects.answers import Answer


class Subject:
    """A table of results, of which nothing more can be asked. A `Runner` calls a function.

    An input is *optional* if the subject can pass without answering it.

    name      what to call it in a line of code
    can_ask   whether it can answer new inputs
    late      whether it has run out of time on an input that is not optional
    changed   what it made of each input that it changed, as text
    declined  the optional inputs that it has refused for lack of room, or by this library's rules
    """

    can_ask = False

    def __init__(self, answers: dict[Arguments, Answer], name: str = "f") -> None:
        self.answers = answers
        self.name = name
        self.late = False
        self.changed: dict[Arguments, str] = {}
        self.declined: set[Arguments] = set()

    def try_optional(self, arguments: Arguments) -> Answer | None:
        """Return the known answer to an optional input, or call `repeat` and remember its own."""
        if arguments not in self.answers:
            answer = self.repeat(arguments)
            if answer is not None:
                self.answers[arguments] = answer
        return self.answers.get(arguments)

    def repeat(self, arguments: Arguments) -> Answer | None:
        """Call on an optional input, even a known one, and do not remember the answer.

        Return None if no call can be made, if time has run out, or if the input is declined.
        """
        return None

    def start_stage(self) -> None:
        """Start the time for another stage of optional inputs."""

    def is_out_of_step(self) -> bool:
        """Tell whether its answers belong to other inputs than they were taken for."""
        return False

    def advice(self) -> str | None:
        """Say what is amiss in the way that it gives its answers, if anything is."""
        return None
