"""Describes one kind of call as a table, and makes the builtin function that serves it."""

import ctypes
import sys
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from vfruntime.lanes import I64
from vfruntime.machine import core
from vfruntime.native import frame, shared, wrapper
from vfruntime.native.wrapper import Check, Header

_C_CONTIGUOUS, _WRITEABLE = 0x1, 0x400
_METH_FASTCALL_KEYWORDS = 0x82
WHOLE = -1

Place = tuple[int, int]  # an argument's position, and an item of it or WHOLE


class _MethodDef(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char_p), ("code", ctypes.c_void_p), ("flags", ctypes.c_int), ("doc", ctypes.c_char_p))


@cache
def _method() -> _MethodDef:
    return _MethodDef(b"kernel", shared.address_of("vf_call"), _METH_FASTCALL_KEYWORDS, None)


class CallTable:
    """Frame words are counted from the first input."""

    def __init__(self) -> None:
        self._rows: list[int] = []
        self._kept: list[object] = []

    def _address(self, value: object) -> int:
        self._kept.append(value)
        return id(value)

    def _row(self, check: Check, place: Place, type_: type | None, word: int, a: int, b: int = 0, c: int = 0) -> None:
        self._rows += check, *place, self._address(type_) if type_ else 0, frame.INPUTS + word, a, b, c

    def array(self, place: Place, type_: type | None, word: int, dtype: np.dtype[Any], *, written: bool) -> None:
        flags = _C_CONTIGUOUS | (_WRITEABLE if written else 0)
        self._row(Check.ARRAY, place, type_, word, self._address(dtype.type), flags, dtype.itemsize)

    def integer(self, place: Place, type_: type, word: int, lowest: int, highest: int) -> None:
        self._row(Check.INTEGER, place, type_, word, lowest, min(highest, I64.highest))

    def converted(
        self, place: Place, example: object, word: int, convert: Callable[[Any], int | None], *, float32: bool = False
    ) -> None:
        """A value that cannot change, whose bits `convert` gives. It is asked only when the object is a new one."""

        def ask(value: object) -> int | None:
            bits = convert(value)
            if bits is not None:
                memo[0] = value, bits
            return bits

        memo: list[Any] = [(example, convert(example)), ask]
        plain = float32 and type(example) in (float, np.float32, np.float64)  # a subclass may have its own __float__
        self._row(Check.FLOAT32 if plain else Check.REMEMBERED, place, type(example), word, self._address(memo))

    def only(self, place: Place, value: object, word: int) -> None:
        """This very object, which is hashable."""
        refusals: dict[object, None] = {}
        self._row(Check.REMEMBERED, place, type(value), word, self._address([(value, 0), refusals.get]))

    def struct(self, position: int, example: tuple[Any, ...]) -> None:
        self._row(Check.TUPLE, (position, WHOLE), type(example), 0, len(example))

    def default(self, word: int, bits: int) -> None:
        self._row(Check.DEFAULT, (0, 0), None, word, bits)

    def guard(self, owner: Any, name: str, value: object, *, item: bool) -> None:
        # An item is found by the identity of its key, which need not be the interned string: `import *` makes others.
        key = next((key for key in list(owner) if key == name), name) if item else sys.intern(name)
        operands = map(self._address, (owner, key, value))
        self._row(Check.ITEM if item else Check.ATTRIBUTE, (0, 0), None, 0, *operands)

    def function(
        self,
        kernel: int,
        words: int,
        positional: int,
        keywords: Sequence[str],
        *,
        miss: Callable[..., None],
        report: Callable[[bytes], None],
        uses_core: bool,
    ) -> Callable[..., None]:
        """`report` must keep the kernel's code alive."""
        header = {
            Header.KERNEL: kernel,
            Header.FRAME_WORDS: frame.INPUTS + words,
            Header.POSITIONAL: positional,
            Header.KEYWORDS: self._address(tuple(keywords)) if keywords else 0,
            Header.ROWS: len(self._rows) // wrapper.ROW_WORDS,
            Header.MISS: self._address(miss),
            Header.REPORT: self._address(report),
            Header.CORE: self._address(core) if uses_core else 0,
            Header.REGISTERS: self._address("registers"),
        }
        table = np.array([*(header[word] for word in Header), *self._rows], np.int64)
        self._kept.append(method := _method())
        function: Callable[..., None] = _new_function(ctypes.byref(method), (table, self._kept), None)
        return function


_new_function = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p)(
    ("PyCFunction_NewEx", ctypes.pythonapi)
)
