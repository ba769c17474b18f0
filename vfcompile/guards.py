"""When a compiled kernel may be used again: its compile-time arguments, and what it read from outside."""

from collections.abc import Hashable
from typing import Any

import numpy as np

_ABSENT = sentinel("_ABSENT")


def constant_key(value: Any) -> tuple[Any, ...]:
    """Equal for two values that compile alike: the same type and the same bits, so 1, True and 1.0 all differ."""
    if isinstance(value, float | complex | np.generic):
        return type(value), np.asarray(value).tobytes()
    if isinstance(value, tuple):
        return type(value), *map(constant_key, value)
    if hasattr(type(value), "__dataclass_fields__"):
        return type(value), *(constant_key(getattr(value, name)) for name in value.__dataclass_fields__)
    if templates := getattr(value, "templates", None):  # `Add[T]` or `helper[T]`, which is new each time
        return getattr(value, "source", None) or value.overloads, constant_key(templates)
    return type(value), value if isinstance(value, Hashable) else id(value)


class Guards:
    """`items` has (dict, key, value) and `attributes` (object, name, value), as they were read. None is repeated."""

    __slots__ = ("items", "attributes", "_seen")

    def __init__(self) -> None:
        self.items: list[tuple[dict[str, Any], str, Any]] = []
        self.attributes: list[tuple[Any, str, Any]] = []
        self._seen: set[tuple[int, str]] = set()

    def item(self, namespace: dict[str, Any], key: str) -> Any:
        """Read a global, and guard it."""
        return self._record(self.items, namespace, key, namespace[key])

    def attribute(self, owner: Any, name: str) -> Any:
        """Read an attribute or a closure cell's `cell_contents`, and guard it."""
        return self._record(self.attributes, owner, name, getattr(owner, name))

    def _record(self, guards: list[tuple[Any, str, Any]], owner: Any, name: str, value: Any) -> Any:
        if (id(owner), name) not in self._seen:
            self._seen.add((id(owner), name))
            guards.append((owner, name, value))
        return value

    def hold(self) -> bool:
        """Whether all is as it was. A guard whose name is now bound to an equal constant takes the new object."""
        for index, (namespace, key, value) in enumerate(self.items):
            if (now := namespace.get(key, _ABSENT)) is not value and not _renew(self.items, index, now):
                return False
        for index, (owner, name, value) in enumerate(self.attributes):
            if (now := _attribute_or_absent(owner, name)) is not value and not _renew(self.attributes, index, now):
                return False
        return True


def _attribute_or_absent(owner: Any, name: str) -> Any:
    try:
        return getattr(owner, name)
    except AttributeError, ValueError:  # the second is from an emptied cell
        return _ABSENT


def _renew(guards: list[tuple[Any, str, Any]], index: int, now: Any) -> bool:
    owner, name, value = guards[index]
    equal = constant_key(now) == constant_key(value)
    if equal:
        guards[index] = owner, name, now
    return equal
