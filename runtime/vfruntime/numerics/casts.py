"""The value of a cast, element by element. A 4-bit element is a nibble in the low half of a U8 lane."""

import math
from typing import NamedTuple

from vfruntime.dtypes import FLOATS, PACKED, DType, bfloat16, float32, fp8_e8m0, half, hifloat8, int4x2
from vfruntime.enums import RoundMode
from vfruntime.lanes import (
    F32,
    I8,
    I32,
    U8,
    U16,
    Elem,
    Lanes,
    canonical,
    const,
    integral,
    interleave,
    maximum,
    minimum,
    nearest_integer,
    select,
)
from vfruntime.numerics import hifloat
from vfruntime.numerics.floats import HALF_MAX, look_up, saturate, widen
from vfruntime.numerics.minifloats import MINIFLOATS
from vfruntime.numerics.rounding import integer_to_float32, to_short_float, to_whole

_LARGEST = {half: HALF_MAX, bfloat16: 2.0**128 - 2.0**120}
_INT4 = Elem("i", 4)


class Policy(NamedTuple):
    """How a cast treats what it cannot represent."""

    rounding: RoundMode = RoundMode.CAST_RINT
    saturate: bool = False
    keep_nan: bool = False  # while saturating to fp8


def split_nibbles(pairs: Lanes) -> Lanes:
    """The low and then the high nibble of each byte."""
    return interleave(pairs & 15, pairs >> 4)


def join_nibbles(nibbles: Lanes) -> Lanes:
    pairs = nibbles.view(U16)
    return (pairs | pairs >> 4).to(U8)


def holds_integers(dtype: DType) -> bool:
    return dtype.is_integer or dtype is int4x2


def convert(x: Lanes, source: DType, target: DType, policy: Policy) -> Lanes:
    if source in PACKED and target in FLOATS:
        values = [*range(8), *range(-8, 0)] if source is int4x2 else MINIFLOATS[source].values()
        return widen(look_up(values, bfloat16, x), bfloat16) if target is float32 else look_up(values, target, x)
    if source is int4x2:
        x = (x ^ 8).view(I8) - 8
    if holds_integers(target):
        elem = _INT4 if target is int4x2 else target.elem
        whole = _resized(x, elem, policy) if holds_integers(source) else _whole(x, source, elem, policy)
        return whole.to(U8) & 15 if target is int4x2 else whole.to(elem)
    if holds_integers(source):
        value = integer_to_float32(x, policy.rounding)
        return value if target is float32 else to_short_float(value, target, policy.rounding)
    return _between_floats(x, source, target, policy)


def _value(x: Lanes, dtype: DType) -> Lanes:
    """A float of one byte or more as F32. The bits of a NaN are unspecified."""
    if dtype is hifloat8:
        return hifloat.decode(x).to(F32)
    return widen(x, dtype) if dtype in FLOATS else MINIFLOATS[dtype].decode(x)


def _between_floats(x: Lanes, source: DType, target: DType, policy: Policy) -> Lanes:
    if target is fp8_e8m0:
        return (x >> 7).to(U8)
    if source is fp8_e8m0:
        return select(x.eq(0xFF), 0x7FC0, x.to(U16) << 7)
    if (source, target) == (hifloat8, half):
        return hifloat.decode(x)
    value = _value(x, source)
    if target is float32:
        return canonical(value)
    if target is hifloat8:
        return hifloat.encode(value, source, policy.rounding, saturate=policy.saturate)
    if target in MINIFLOATS:
        return MINIFLOATS[target].encode(value, policy.rounding, saturate=policy.saturate, keep_nan=policy.keep_nan)
    if policy.saturate:
        value = saturate(value, -_LARGEST[target], _LARGEST[target])
    return to_short_float(value, target, policy.rounding)


def _resized(x: Lanes, elem: Elem, policy: Policy) -> Lanes:
    """Integer lanes whose low bits are the result."""
    if policy.saturate and x.elem.lowest < elem.lowest:
        x = maximum(x, elem.lowest)
    if policy.saturate and x.elem.highest > elem.highest:
        x = minimum(x, elem.highest)
    return x


def _whole(lanes: Lanes, source: DType, elem: Elem, policy: Policy) -> Lanes:
    """Floats as integer lanes whose low bits are the result."""
    x, mode = widen(lanes, source), policy.rounding
    clamped = _clamped(x, elem, mode)
    if policy.saturate:
        return clamped
    whole, period = to_whole(x, mode), 2.0**elem.bits
    rest = whole - integral(whole * (1 / period), "rint") * period
    wrapped = select(rest >= period / 2, -period / 2, rest).to(clamped.elem)
    return select(abs(x) < math.inf, wrapped, clamped)


def _clamped(x: Lanes, elem: Elem, mode: RoundMode) -> Lanes:
    if elem.bits <= I32.bits:
        return nearest_integer(x if mode is RoundMode.CAST_RINT else to_whole(x, mode), elem)
    # The highest integer is no float, so it is chosen after converting.
    bounded = select(x.eq(x), select(x < elem.lowest, elem.lowest, x), 0)
    return select(x >= -elem.lowest, const(elem.highest, elem), to_whole(bounded, mode).to(elem))
