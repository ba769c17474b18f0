"""half, bfloat16 and float32, the types with arithmetic. All of it is done on F32 lanes."""

from __future__ import annotations

from vfruntime.dtypes import DType, bfloat16
from vfruntime.lanes import F32, U16, U32, Lanes, canonical, select


def widen(x: Lanes, dtype: DType) -> Lanes:
    """The exact value as F32. The bits of a NaN are unspecified."""
    return (x.to(U32) << 16).view(F32) if dtype is bfloat16 else x.to(F32)


def narrow(x: Lanes, dtype: DType) -> Lanes:
    """F32 lanes rounded to nearest even, with a canonical NaN."""
    if dtype is not bfloat16:
        return canonical(x.to(dtype.elem))
    bits = x.view(U32)
    return select(x.ne(x), 0x7FFF, bits + 0x7FFF + (bits >> 16 & 1) >> 16).to(U16)
