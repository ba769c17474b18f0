"""What the suite's cases are made of.

The rivals get every fair advantage: scratch arrays and constants are made beforehand, and where the fastest form
depends on the size or the host, all the candidates are timed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from benchmarks.timing import Call
from vfcompile.compare import Tolerance

ROW = 256
CACHE_LINE = 64

exact_loop = numba.njit(error_model="numpy")
fast_loop = numba.njit(error_model="numpy", fastmath=True)


class Case(NamedTuple):
    """Calls that read the same arrays and leave the same values in `output`."""

    output: np.ndarray
    kernel: Call
    numpy: Sequence[Call]
    numba: Sequence[Call]
    tolerance: Tolerance = Tolerance()


def empty(shape, dtype=np.float32) -> np.ndarray:
    """An array on a cache line's boundary, so that times do not depend on the allocator's luck."""
    size = np.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


def aligned(values: np.ndarray, dtype) -> np.ndarray:
    array = empty(values.shape, dtype)
    array[...] = values
    return array


def normal(shape, dtype=np.float32, scale=1.0, seed=0) -> np.ndarray:
    return aligned(np.random.default_rng(seed).standard_normal(shape, np.float32) * scale, dtype)


def integers(size, dtype, stop) -> np.ndarray:
    return aligned(np.random.default_rng(0).integers(stop, size=size), dtype)


def constants(*values, dtype=np.float32) -> list[np.ndarray]:
    """Arrays of no dimensions, which a ufunc takes faster than it takes scalars."""
    return [np.array(value, dtype) for value in values]


# Numba has no half or bfloat16 arrays, so its loops get the bits as uint16.


@intrinsic
def from_half(_, bits):
    def generate(context, builder, signature, args):
        return builder.fpext(builder.bitcast(args[0], ir.HalfType()), ir.FloatType())

    return numba.float32(numba.uint16), generate


@intrinsic
def to_half(_, value):
    def generate(context, builder, signature, args):
        return builder.bitcast(builder.fptrunc(args[0], ir.HalfType()), ir.IntType(16))

    return numba.uint16(numba.float32), generate


@exact_loop
def from_bfloat16(bits):
    return np.uint32(np.uint32(bits) << 16).view(np.float32)


@exact_loop
def to_bfloat16(value):
    bits = np.float32(value).view(np.uint32)
    rounded = np.uint32(bits + 0x7FFF + ((bits >> 16) & 1)) >> 16
    return np.uint16(rounded if value == value else 0x7FFF)
