"""Built-in models, classes and results never change, so what rests on one does not."""


class Immutable:
    """Refuses to rebind or delete an attribute. A user's subclass may do as it likes."""

    def is_built_in(self) -> bool:
        """Whether this is an instance of one of our classes, and not of a user's subclass."""
        return type(self).__module__.startswith("exactmdl.")

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self) or hasattr(type(self), name):  # This computes no property.
            self._refuse_change(name)
        object.__setattr__(self, name, value)

    def __delattr__(self, name: str) -> None:
        self._refuse_change(name)
        object.__delattr__(self, name)

    def _refuse_change(self, name: str) -> None:
        if self.is_built_in():
            kind = type(self).__name__
            raise AttributeError(f"The {name} of a {kind} cannot change. Build a new {kind}.")
