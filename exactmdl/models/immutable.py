"""Built-in models, classes and results never change, so values derived from them stay valid.

A user's subclass may do as it likes. This module alone decides whether it has changed anything.
"""

# The attributes in which an instance of a user's subclass records what was done to it.
_FIRST_VALUES = "_first_values"
_REBOUND = "_rebound"


def is_built_in(instance: object) -> bool:
    """Whether this is an instance of one of our classes, and not of a user's subclass."""
    return _is_ours(type(instance))


def _is_ours(kind: type) -> bool:
    return kind.__module__.startswith("exactmdl.")


class Immutable:
    """Refuses to rebind or delete an attribute of a built-in object.

    A user's subclass may do both. That is recorded, so that `is_unchanged` can tell.
    """

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self) or hasattr(type(self), name):  # This computes no property.
            self._change(name)
        elif not is_built_in(self):
            vars(self).setdefault(_FIRST_VALUES, {})[name] = value
        object.__setattr__(self, name, value)

    def __delattr__(self, name: str) -> None:
        self._change(name)
        object.__delattr__(self, name)

    def _change(self, name: str) -> None:
        if is_built_in(self):
            kind = type(self).__name__
            raise AttributeError(f"The {name} of a {kind} cannot change. Build a new {kind}.")
        vars(self)[_REBOUND] = True


def is_unchanged(instance: object) -> bool:
    """Whether a shortcut may rely on the structure that one of our classes gave this object.

    It may unless a user's subclass has replaced a method or an attribute. To supply an abstract
    method, to add a new name, or to define a special method such as `__init__`, replaces nothing.
    """
    kinds = type(instance).__mro__
    if _is_ours(kinds[0]):
        return True
    if not isinstance(instance, Immutable) or _is_rebound(instance):
        return False
    ours = [kind for kind in kinds if _is_ours(kind)]
    names = {name for kind in ours for name in vars(kind) if not name.startswith(("__", "_abc_"))}
    names -= getattr(ours[0], "__abstractmethods__", frozenset())
    names.add("__setattr__")  # Another one could hide a change.
    # The owner of a name is the class whose definition of it the instance uses.
    owners = (next(kind for kind in kinds if name in vars(kind)) for name in names)
    return all(map(_is_ours, owners))


def _is_rebound(instance: Immutable) -> bool:
    """Whether an attribute was set again. A frozen dataclass does so behind `__setattr__`."""
    now = vars(instance)
    firsts = now.get(_FIRST_VALUES, {}).items()
    return _REBOUND in now or any(now.get(name) is not first for name, first in firsts)
