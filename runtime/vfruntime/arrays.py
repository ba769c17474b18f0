"""Finds the memory behind an array argument, without ever copying it."""

import ctypes
from typing import Any

import numpy as np

from vfruntime.diagnostics import ArgumentError
from vfruntime.dtypes import bfloat16, complex32, fp8_e4m3fn, fp8_e5m2, fp8_e8m0
from vfruntime.numpy_memory import Array

_DLPACK_CPU = 1
_DLPACK_UINT = 1
# The types that NumPy cannot import, by DLPack's type code and bits.
_DLPACK_TYPES = {(4, 16): bfloat16, (5, 32): complex32, (10, 8): fp8_e4m3fn, (12, 8): fp8_e5m2, (14, 8): fp8_e8m0}
# Where each kind of capsule keeps the type code, which the bits follow.
_DLPACK_TYPE_OFFSETS = {b"dltensor": 20, b"dltensor_versioned": 52}
_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def as_array(name: str, argument: object) -> Array:
    """The argument for the pointer parameter `name`, as a contiguous NumPy array over the same memory."""
    if isinstance(argument, np.ndarray):
        # Asking for np.ma costs an import, which a plain array can skip.
        if type(argument) is not np.ndarray and isinstance(argument, np.ma.MaskedArray):
            raise ArgumentError(f"`{name}` is a masked array, whose mask would be ignored: pass `.filled()` or `.data`")
        array = np.asarray(argument)
    elif hasattr(argument, "__dlpack__") and not isinstance(argument, np.generic):
        array = from_dlpack(name, argument)
    else:
        raise ArgumentError(f"`{name}` must be an array, not {type(argument).__name__}: use np.array(..., dtype=...)")
    if not array.flags.c_contiguous:
        raise ArgumentError(
            f"`{name}` is strided or transposed, and a kernel works in place on contiguous memory: "
            "pass np.ascontiguousarray(...), and copy it back if it is an output"
        )
    if not array.dtype.isnative:
        raise ArgumentError(f"`{name}` is byte-swapped: convert it with `.astype(dtype.newbyteorder('='))`")
    return array


def from_dlpack(name: str, tensor: Any) -> Array:
    """Another library's CPU tensor as a NumPy array over the same memory."""
    if hasattr(tensor, "is_neg") and tensor.is_neg():  # PyTorch exports the values without their pending sign
        raise ArgumentError(f"`{name}` is a lazily negated view of its memory: pass `.resolve_neg()`")
    if getattr(tensor, "requires_grad", False):
        raise ArgumentError(f"`{name}` has requires_grad set, and a kernel is not differentiable: pass `.detach()`")
    export = _Export(tensor)
    try:
        if tensor.__dlpack_device__()[0] != _DLPACK_CPU:
            raise BufferError("its device is not the CPU; pass `.cpu()`")
        array = np.from_dlpack(export)
    except (AttributeError, BufferError, RuntimeError, TypeError, ValueError) as error:
        raise ArgumentError(f"`{name}` cannot be used in place: {error}") from error
    if not export.versioned:
        array = np.asarray(_Writable(array))
    return array if export.dtype is None else array.view(export.dtype)


class _Export:
    """Passes a tensor's capsule to NumPy, relabelled as unsigned integers if NumPy lacks its type."""

    def __init__(self, tensor: Any) -> None:
        self.tensor = tensor
        self.dtype: np.dtype[Any] | None = None
        self.versioned = False

    def __dlpack__(self, /, **options: Any) -> Any:
        capsule = self.tensor.__dlpack__(**options)
        kind = _capsule_name(capsule)
        if kind not in _DLPACK_TYPE_OFFSETS:
            raise BufferError("it does not export a DLPack tensor")
        self.versioned = kind.endswith(b"versioned")
        label = (ctypes.c_uint8 * 2).from_address(_capsule_pointer(capsule, kind) + _DLPACK_TYPE_OFFSETS[kind])
        if dtype := _DLPACK_TYPES.get((label[0], label[1])):
            self.dtype, label[0] = dtype.dtype, _DLPACK_UINT
        return capsule


class _Writable:
    """DLPack before version 1 has no read-only flag, and NumPy assumes the worst."""

    def __init__(self, array: Array) -> None:
        self.owner = array
        self.__array_interface__ = {**array.__array_interface__, "data": (array.ctypes.data, False)}
