"""Lets a call that is like an earlier one go straight to native code, with no Python in between."""

from collections.abc import Callable
from typing import Any

lazy from vfruntime.native import Call, Compiled

_MOST_SHORTCUTS = 16


class Shortcuts:
    """`__call__` is a slot, so that each instance has its own: a chain of builtins that ends in `_call_checked`."""

    __slots__ = ("__call__", "_shortcuts")
    __call__: Callable[..., None]

    def __init__(self) -> None:
        self.__call__, self._shortcuts = self._call_checked, 0

    def _call_checked(self, /, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError

    def _run_and_remember(self, compiled: Compiled, call: Call) -> None:
        if self._shortcuts >= _MOST_SHORTCUTS:
            Shortcuts.__init__(self)
        shortcut = compiled.shortcut(call, miss=self.__call__)
        if shortcut is not None:
            self.__call__, self._shortcuts = shortcut, self._shortcuts + 1
        compiled.run(call.arguments)
