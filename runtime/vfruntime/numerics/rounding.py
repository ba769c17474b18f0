"""The rounding modes: to whole numbers, and to half, bfloat16 and float32."""

import math

from vfruntime.dtypes import DType, bfloat16
from vfruntime.enums import RoundMode
from vfruntime.lanes import (
    F16,
    F32,
    F64,
    I16,
    I32,
    U16,
    U32,
    Lanes,
    canonical,
    const,
    integral,
    minimum,
    rounded_to_odd,
    select,
)
from vfruntime.numerics.floats import clamp, narrow, upper_half

_JUST_UNDER_HALF = 0.5 - 2.0**-25


def to_whole(x: Lanes, mode: RoundMode) -> Lanes:
    """F32 lanes rounded to whole numbers. Zero keeps its sign."""
    match mode:
        case RoundMode.CAST_FLOOR:
            return integral(x, "floor")
        case RoundMode.CAST_CEIL:
            return integral(x, "ceil")
        case RoundMode.CAST_TRUNC:
            return integral(x, "trunc")
        case RoundMode.CAST_ROUND:
            nudge = x.view(U32) & 0x80000000 | F32.encode(_JUST_UNDER_HALF)
            return integral(x + nudge.view(F32), "trunc")
    return integral(x, "rint")


def reround(nearest: Lanes, residual: Lanes, mode: RoundMode) -> Lanes:
    """Move a value rounded to nearest even to where another mode puts it.

    `residual` is the exact value less `nearest`, or NaN if that value is not finite.
    """
    bits = nearest.view(nearest.elem.signed)
    if mode is RoundMode.CAST_ROUND:
        gap = (bits + 1).view(nearest.elem).to(residual.elem) - nearest.to(residual.elem)
        return select(gap.eq(residual + residual), bits + 1, bits).view(nearest.elem)
    inexact = (abs(residual) > 0).to(bits.elem)
    overshot = inexact & ((residual < 0) ^ (bits < 0)).to(bits.elem)
    return _directed(bits - overshot, inexact, mode).view(nearest.elem)


def _directed(truncated: Lanes, inexact: Lanes, mode: RoundMode) -> Lanes:
    """From the signed bits of a float rounded toward zero, and 1 where that lost something."""
    negative = truncated >> truncated.elem.bits - 1
    match mode:
        case RoundMode.CAST_FLOOR:
            return truncated + (inexact & negative)
        case RoundMode.CAST_CEIL:
            return truncated + (inexact & ~negative)
        case RoundMode.CAST_ODD:
            return truncated | inexact
    return truncated


def to_short_float(x: Lanes, dtype: DType, mode: RoundMode) -> Lanes:
    """F32 lanes as half or bfloat16, with a canonical NaN."""
    if mode is RoundMode.CAST_RINT:
        return narrow(x, dtype)
    if dtype is bfloat16:
        return upper_half(x, _bfloat16_increment(x, mode))
    if mode is RoundMode.CAST_ROUND:
        # Setting the last bit breaks every tie outward and moves nothing else across one.
        return narrow(select(abs(x) < math.inf, (x.view(U32) | 1).view(F32), x), dtype)
    nearest = x.to(F16)
    # This has the sign of |x| - |nearest|. Clamping and narrowing it is one host instruction.
    excess = select(x.ne(x), 0, x.view(I32) - nearest.to(F32).view(I32))
    excess = clamp(excess, I16.lowest, I16.highest).to(I16)
    inexact = minimum(excess.view(U16), 1).view(I16)
    rounded = _directed(nearest.view(I16) + (excess >> 15), inexact, mode).view(F16)
    return canonical(rounded_to_odd(rounded, x) if mode is RoundMode.CAST_ODD else rounded)


def _bfloat16_increment(x: Lanes, mode: RoundMode) -> Lanes | int:
    if mode in (RoundMode.CAST_FLOOR, RoundMode.CAST_CEIL):
        outward = x < 0 if mode is RoundMode.CAST_FLOOR else x > 0
        return select(outward, const(0xFFFF, U32), 0)
    return 0x8000 if mode is RoundMode.CAST_ROUND else 0


def integer_to_float32(x: Lanes, mode: RoundMode) -> Lanes:
    nearest = x.to(F32)
    if mode is RoundMode.CAST_RINT or x.elem.bits < 32:
        return nearest
    # Each half of the integer is exact in a float of its width, and so is the residual.
    exact = F32 if x.elem == I32 else F64
    low = x & (1 << x.elem.bits // 2) - 1
    return reround(nearest, (x - low).to(exact) - nearest.to(exact) + low.to(exact), mode)
