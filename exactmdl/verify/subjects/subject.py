"""Whatever gives the answers that are judged."""

from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.subjects.answers import Answer


class Subject:
    """A table of results, of which nothing more can be asked. A `Runner` calls a function.

    name      what to call it in a line of code
    changed   what it made of each input that it changed, as text
    declined  the optional inputs that it has refused for lack of room, or by this library's rules
    """

    can_ask = late = False  # The second says that it has run out of time.

    def __init__(self, answers: dict[Arguments, Answer], name: str = "f") -> None:
        self.answers, self.name = answers, name
        self.changed: dict[Arguments, str] = {}
        self.declined: set[Arguments] = set()

    def try_optional(self, arguments: Arguments) -> Answer | None:
        """The answer to an input that may be left out, or None if it is left out."""
        if arguments not in self.answers and (answer := self.repeat(arguments)):
            self.answers[arguments] = answer
        return self.answers.get(arguments)

    def repeat(self, arguments: Arguments) -> Answer | None:
        """The same, asked afresh and not remembered."""
        return None

    def renew(self) -> None:
        """Start the time for another stage of optional inputs."""

    def is_out_of_step(self) -> bool:
        """Whether its answers belong to other inputs than they were taken for."""
        return False

    def advice(self) -> str | None:
        """What is amiss in the way that it gives its answers."""
        return None
