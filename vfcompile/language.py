"""The types and built-in functions of the kernel language. The compiler knows them by identity."""

from collections.abc import Callable
from copy import copy
from functools import update_wrapper
from types import FunctionType, GenericAlias
from typing import Any, ClassVar, NoReturn
lazy from string.templatelib import Template

import numpy as np

from vfcompile.frontend.source import Source
from vfruntime.diagnostics import ArgumentError, Error
from vfruntime.dtypes import DType, as_dtype
from vfruntime.enums import RegTrait
from vfruntime.types import Kind, register_type


def refuse_on_host(name: str) -> NoReturn:
    raise Error(f"`{name}` works only inside a function decorated with @simd_vf or @simd_callee")


class KernelType:
    """A type that exists only in kernels. On the host it can be subscripted, for use in annotations."""

    kind: ClassVar[Kind]

    def __init__(self) -> None:
        refuse_on_host(type(self).__name__)

    def __class_getitem__(cls, arguments: Any) -> Any:
        return GenericAlias(cls, arguments)


class RegTensor(KernelType):
    """A 256-byte vector register: `RegTensor[T]()`, or a pair of them, `RegTensor[T, RegTraitNumTwo]()`."""

    kind = Kind.REG


class MaskReg(KernelType):
    """A register of 256 mask bits."""

    kind = Kind.MASK


class AddrReg(KernelType):
    """A byte offset that follows the enclosing loops."""

    kind = Kind.ADDRESS


class UnalignRegForLoad(KernelType):
    """The block that one unaligned load leaves for the next."""

    kind = Kind.LOAD_STREAM


class UnalignRegForStore(KernelType):
    """The bytes that an unaligned store has not yet written."""

    kind = Kind.STORE_STREAM


class UBuf(KernelType):
    """`UBuf[T]` is a pointer into the Unified Buffer. The caller passes an array, which is written in place."""

    kind = Kind.POINTER


class Const(KernelType):
    """`Const[int]` and the like mark a parameter whose value is compiled in."""


class Ref(KernelType):
    """`Ref[uint32]` or `Ref[UBuf[T]]` marks a callee's parameter that updates the caller's variable."""


class Callee:
    """A helper that is inlined wherever a kernel calls it. `helper[T]` gives its type variables."""

    __name__: str
    __iter__ = None  # `__getitem__` does not make it a sequence

    def __init__(self, function: Callable[..., Any]) -> None:
        self.source = capture(function, "simd_callee")
        self.templates: tuple[Any, ...] = ()
        update_wrapper(self, function)

    def __repr__(self) -> str:
        return f"<simd_callee {self.__name__}>"

    def __getitem__(self, templates: Any) -> Callee:
        chosen = copy(self)
        chosen.templates += as_tuple(templates)
        return chosen

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        refuse_on_host(self.__name__)


def simd_callee(function: Callable[..., Any]) -> Callee:
    """Make a function callable from kernels.

    Its registers and masks are passed by reference; scalars and pointers by value, unless written `Ref[...]`.
    """
    return Callee(function)


def capture(function: object, decorator: str) -> Source:
    if not isinstance(function, FunctionType):
        raise ArgumentError(f"@{decorator} takes a function written with `def`, not {function!r}")
    return Source(function)


def as_tuple(subscript: Any) -> tuple[Any, ...]:
    """The items in square brackets. A NamedTuple, such as a CastTrait, is one item."""
    return subscript if type(subscript) is tuple else (subscript,)


def _dtype(spelling: object) -> DType:
    dtype = as_dtype(spelling)
    if dtype is None:
        raise ArgumentError(f"{spelling!r} is not an element type of the device")
    return dtype


def lanes(dtype: Any, trait: RegTrait = RegTrait.RegTraitNumOne) -> int:
    """How many elements a register holds."""
    return register_type(_dtype(dtype), trait).lanes


def sizeof(dtype: Any) -> int:
    """The bytes in one element."""
    return _dtype(dtype).size


def bitcast(dtype: Any, value: Any) -> Any:
    """The scalar of type `dtype` that has the bits of `value`, which is as wide."""
    if not isinstance(value, np.generic) or value.itemsize != sizeof(dtype):
        raise ArgumentError(f"bitcast to {_dtype(dtype)} takes a typed scalar of the same width, not {value!r}")
    return value.view(_dtype(dtype).dtype)


def CeilDivision(dividend: Any, divisor: Any) -> Any:
    """The quotient, rounded up. As in Ascend C, it is 0 if the divisor is."""
    return -(-int(dividend) // int(divisor)) if divisor else 0


def static_range(*bounds: int) -> range:
    """As `range`, but the loop is unrolled and its index is a compile-time value."""
    return range(*bounds)


def static_assert(condition: Any, message: str = "") -> None:
    """Fail to compile unless a compile-time condition holds."""
    refuse_on_host("static_assert")


def printf(format: str | Template, *values: Any) -> None:
    """Print scalars, registers and masks with C's formats, or from one f-string or t-string.

    A kernel that prints runs on the interpreter.
    """
    refuse_on_host("printf")
