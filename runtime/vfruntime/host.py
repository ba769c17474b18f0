"""The core's registers, which outlive a call, and the host's ways to reach them. Each thread is a core."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from vfruntime import lanes as L
from vfruntime.diagnostics import ArgumentError
from vfruntime.dtypes import as_dtype, uint64
from vfruntime.enums import SpecialPurposeReg
from vfruntime.lanes import U64, Core, Effects, Program
from vfruntime.scalars import as_scalar

_VECTOR_MASK_BITS = 128


class _Core(threading.local):
    def __init__(self) -> None:
        self.registers = np.zeros(len(Core), np.uint64)
        self.registers[Core.MASK0] = self.registers[Core.MASK1] = U64.highest


core = _Core()


@contextmanager
def core_preserved() -> Iterator[None]:
    """Whatever runs inside leaves this thread's registers as they were."""
    saved = core.registers.copy()
    try:
        yield
    finally:
        core.registers[:] = saved


def _settle_squeeze(*, into_ar: bool) -> Program:
    effects = Effects()
    if into_ar:
        effects.write(Core.AR, effects.read(Core.AR) + (L.maximum(effects.read(Core.SQUEEZED), 1) - 1))
    effects.write(Core.SQUEEZED, L.const(0, U64))
    return Program((), effects.recorded, ())


ON_ENTRY = _settle_squeeze(into_ar=False)  # a run that faulted may have left a count
ON_RETURN = _settle_squeeze(into_ar=True)


class _HostFunction:
    """Takes its one template argument in square brackets, as an op does. No result depends on it."""

    def __init__(self, function: Callable[..., Any], accepts: Callable[[object], bool], expected: str) -> None:
        self.__doc__, self.__name__ = function.__doc__, function.__name__
        self._function, self._accepts, self._expected = function, accepts, expected

    def __repr__(self) -> str:
        return self.__name__

    def __getitem__(self, template: object) -> _HostFunction:
        if not self._accepts(template):
            raise ArgumentError(f"{self} takes {self._expected} in square brackets, not {template!r}")
        return self

    def __call__(self, *args: Any) -> Any:
        return self._function(*args)


def _on_ar(function: Callable[..., Any]) -> _HostFunction:
    return _HostFunction(function, lambda register: register is SpecialPurposeReg.AR, "SpecialPurposeReg.AR")


def _on_dtype(function: Callable[..., Any]) -> _HostFunction:
    return _HostFunction(function, lambda dtype: as_dtype(dtype) is not None, "a dtype")


@_on_ar
def GetSpr() -> int:
    """This thread's AR: the bytes that squeezes have kept since it was cleared.

    Host only: `GetSpr[SpecialPurposeReg.AR]()`.
    """
    return int(core.registers[Core.AR])


@_on_ar
def ClearSpr() -> None:
    """Set this thread's AR to 0."""
    core.registers[Core.AR] = 0


@_on_dtype
def SetVectorMask(high: int, low: int | None = None) -> None:
    """Set the 128 bits that MoveMask reads, as two uint64 halves or as a count of low bits.

    Host only: `SetVectorMask(high, low)` or `SetVectorMask(count)`.
    """
    if low is None:
        count = int(as_scalar("count", high, uint64))
        if count > _VECTOR_MASK_BITS:
            raise ArgumentError(f"`count` is {count}, but the mask has {_VECTOR_MASK_BITS} bits")
        high, low = divmod((1 << count) - 1, 1 << U64.bits)
    core.registers[[Core.MASK1, Core.MASK0]] = as_scalar("high", high, uint64), as_scalar("low", low, uint64)
