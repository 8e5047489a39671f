"""The three ways in which a question can fail to get an answer."""


class ExactMDLError(Exception):
    """The root of every error that exactmdl raises on purpose."""


class InvalidInput(ExactMDLError, ValueError):
    """An argument has no meaning here. The message names the argument and the cause."""


class TooLarge(ExactMDLError):
    """The answer exists but lies past a stated limit. The message says what still works."""


class Undecided(ExactMDLError):
    """Neither a proof of equality nor a separation was found within the budget."""
