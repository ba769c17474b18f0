"""half, bfloat16 and float32, the types with arithmetic. All of it is done on F32 lanes."""

from collections.abc import Sequence
from typing import NamedTuple

from vfruntime.dtypes import DType, bfloat16, float32, half
from vfruntime.enums import Ctrl
from vfruntime.lanes import (
    F16,
    F32,
    I16,
    U8,
    U16,
    U32,
    Lanes,
    canonical,
    flush,
    maximum,
    minimum,
    permute,
    select,
    table,
)

HALF_MAX = 65504.0
_HALF_NORMAL_ONCE_ROUNDED = 2.0**-14 - 2.0**-25


def widen(x: Lanes, dtype: DType) -> Lanes:
    """The exact value as F32. The bits of a NaN are unspecified."""
    return (x.to(U32) << 16).view(F32) if dtype is bfloat16 else x.to(F32)


def narrow(x: Lanes, dtype: DType) -> Lanes:
    """F32 lanes rounded to nearest even, with a canonical NaN."""
    if dtype is not bfloat16:
        return canonical(x.to(dtype.elem))
    return upper_half(x, (x.view(U32) >> 16 & 1) + 0x7FFF)


def upper_half(x: Lanes, increment: Lanes | int) -> Lanes:
    """The bfloat16 that is left of F32 lanes when `increment` is added to their bits."""
    return select(x.ne(x), 0x7FFF, x.view(U32) + increment >> 16).to(U16)


def look_up(numbers: Sequence[float], dtype: DType, index: Lanes) -> Lanes:
    """`numbers[index]` as half or bfloat16, which hold them exactly. Every host has a quick lookup of bytes."""
    bits = [F16.encode(number) if dtype is half else F32.encode(number) >> 16 for number in numbers]
    low, high = (permute(table((entry >> shift for entry in bits), U8), index).to(U16) for shift in (0, 8))
    return (high << 8 | low).view(dtype.elem)


def short_extreme(a: Lanes, b: Lanes, dtype: DType, *, larger: bool) -> Lanes:
    """`maximum` or `minimum` of half or bfloat16 lanes, unwidened: as integers, only negatives are out of order."""
    x, y = a.view(I16), b.view(I16)
    usual, reversed_ = (maximum, minimum) if larger else (minimum, maximum)
    chosen = select(x & y < 0, reversed_(x, y), usual(x, y))
    infinity = 0x7C00 if dtype is half else 0x7F80
    return select(maximum(x & 0x7FFF, y & 0x7FFF) > infinity, 0x7FFF, chosen).view(a.elem)


def clamp(x: Lanes, low: float, high: float) -> Lanes:
    """A NaN passes through. Floats use comparisons, since ordering zeros makes `minimum` slow on x86."""
    if x.elem.kind != "f":
        return minimum(maximum(x, low), high)
    capped = select(x > high, high, x)
    return select(capped < low, low, capped)


def saturate(x: Lanes, low: float, high: float) -> Lanes:
    """Clamp floats, and turn a NaN into +0."""
    return select(x.eq(x), clamp(x, low, high), 0)


class Precision(NamedTuple):
    """How the arithmetic unit treats one float type."""

    dtype: DType
    saturating: bool = False

    @classmethod
    def of(cls, dtype: DType, ctrl: Ctrl) -> Precision:
        return cls(dtype, dtype is half and ctrl.bit60 and not ctrl.bit48)

    @property
    def smallest_normal(self) -> float:
        return 2.0**-14 if self.dtype is half else 2.0**-126

    def widen(self, x: Lanes) -> Lanes:
        return widen(x, self.dtype)

    def result(self, x: Lanes) -> Lanes:
        """F32 lanes as an instruction leaves them in a register."""
        return narrow(saturate(x, -HALF_MAX, HALF_MAX) if self.saturating else x, self.dtype)

    def exact(self, x: Lanes) -> Lanes:
        """The same for a result that is already of this type."""
        return self.result(self.widen(x)) if self.saturating else x

    def round(self, x: Lanes) -> Lanes:
        """The result of one step of a sequence, still as F32."""
        return x if self.dtype is float32 else self.widen(self.result(x))

    def flush(self, x: Lanes) -> Lanes:
        """What would be subnormal in this type becomes the zero of its sign."""
        return select(abs(x) < _HALF_NORMAL_ONCE_ROUNDED, x * 0, x) if self.dtype is half else flush(x)
