"""hifloat8, whose fraction shrinks as its exponent grows."""

from __future__ import annotations

import math
from functools import cache

from vfruntime.dtypes import DType, half
from vfruntime.enums import RoundMode
from vfruntime.lanes import F16, F32, I32, U8, U16, U32, Lanes, minimum, permute, select, table

_NAN = 0x80
_INFINITY = 0x6F
_LARGEST = 2.0**15
_OVERFLOW = 1.5 * _LARGEST  # what the code of infinity would otherwise mean
_UNDERFLOW_EXPONENT = -23  # of the values that round either to zero or to the smallest, 2**-22


def _fraction_bits(exponent: int) -> int:
    return sum(abs(exponent) <= limit for limit in (3, 7, 15))


def _first_code(exponent: int) -> int:
    """The code of 2**exponent: a prefix, the exponent's sign, then its magnitude without the leading 1."""
    if exponent < -15:
        return exponent - _UNDERFLOW_EXPONENT
    width = abs(exponent).bit_length()
    prefix = (0x08, 0x10, 0x20, 0x40, 0x60)[width]
    field = abs(exponent) if exponent <= 0 else exponent - (1 << width - 1)
    return prefix | field << _fraction_bits(exponent)


@cache
def _magnitudes() -> Lanes:
    """The value of each 7-bit code. All are exact in half."""
    values = [0.0] * 128
    for exponent in range(_UNDERFLOW_EXPONENT + 1, 16):
        steps = 1 << _fraction_bits(exponent)
        for fraction in range(steps):
            values[_first_code(exponent) + fraction] = math.ldexp(1 + fraction / steps, exponent)
    values[_INFINITY] = math.inf
    return table(map(F16.encode, values), U16)


def decode(code: Lanes) -> Lanes:
    """The value as F16, with a canonical NaN."""
    wide = code.to(U16)
    return select(wide.eq(_NAN), 0x7FFF, permute(_magnitudes(), wide) | wide << 8 & 0x8000).view(F16)


def encode(x: Lanes, source: DType, mode: RoundMode, *, saturate: bool) -> Lanes:
    """The code of F32 lanes, by ROUND or HYBRID. HYBRID reads its threshold from the last bits of `source`."""
    bits = x.view(U32)
    magnitude = minimum(bits & 0x7FFFFFFF, F32.encode(_OVERFLOW))
    exponent = (magnitude >> 23).view(I32) - 127
    distance = abs(exponent)
    dropped = 20 + (distance > 3).to(U32) + (distance > 7).to(U32) + (distance > 15).to(U32)
    up = _rounds_up(magnitude, exponent, dropped, source, mode)
    rounded = minimum((magnitude >> dropped) + up.to(U32) << dropped, F32.encode(_LARGEST if saturate else _OVERFLOW))
    first_codes = table((_first_code(min(k + _UNDERFLOW_EXPONENT, 15)) for k in range(64)), U8)
    code = permute(first_codes, ((rounded >> 23) - (127 + _UNDERFLOW_EXPONENT)).to(U8))
    code |= ((rounded & 0x7FFFFF) >> dropped | bits >> 24 & 0x80).to(U8)
    is_zero = (exponent < _UNDERFLOW_EXPONENT) | code.eq(0x80)
    return select(x.ne(x), 0 if saturate else _NAN, select(is_zero, 0, code))


def _rounds_up(magnitude: Lanes, exponent: Lanes, dropped: Lanes, source: DType, mode: RoundMode) -> Lanes:
    lost = magnitude << 32 - dropped
    # Just under the smallest value, the leading 1 is itself the first bit to be lost.
    lost = select(exponent.eq(_UNDERFLOW_EXPONENT), lost >> 1 | 1 << 31, lost)
    halfway = lost >= 1 << 31
    if mode is RoundMode.CAST_ROUND:
        return halfway
    over = lost >> 30 > (magnitude >> 12 & 2) if source is half else lost >> 18 >= magnitude & 0x3FFF
    return select(abs(exponent) <= 3, halfway, over)
