"""hifloat8, whose fraction shrinks as its exponent grows."""

import math
from functools import cache

from vfruntime.dtypes import DType, half
from vfruntime.enums import RoundMode
from vfruntime.lanes import F16, F32, I16, I32, U8, U16, U32, Lanes, const, minimum, permute, select, table
from vfruntime.numerics.floats import look_up

_NAN = 0x80
_INFINITY = 0x6F
_LARGEST = 2.0**15
_OVERFLOW = 1.5 * _LARGEST  # what the code of infinity would otherwise mean
_TAPER = (3, 7, 15)  # the fraction loses a bit as the size of the exponent passes each of these
_UNDERFLOW_EXPONENT = -23  # of the values that round either to zero or to the smallest, 2**-22


def _fraction_bits(exponent: int) -> int:
    return sum(abs(exponent) <= limit for limit in _TAPER)


def _first_code(exponent: int) -> int:
    """The code of 2**exponent: a prefix, the exponent's sign, then its magnitude without the leading 1."""
    if exponent < -15:
        return exponent - _UNDERFLOW_EXPONENT
    width = abs(exponent).bit_length()
    prefix = (0x08, 0x10, 0x20, 0x40, 0x60)[width]
    field = abs(exponent) if exponent <= 0 else exponent - (1 << width - 1)
    return prefix | field << _fraction_bits(exponent)


@cache
def _magnitudes() -> list[float]:
    """The value of each 7-bit code. All are exact in half."""
    values = [0.0] * 128
    for exponent in range(_UNDERFLOW_EXPONENT + 1, 16):
        steps = 1 << _fraction_bits(exponent)
        for fraction in range(steps):
            values[_first_code(exponent) + fraction] = math.ldexp(1 + fraction / steps, exponent)
    values[_INFINITY] = math.inf
    return values


def decode(code: Lanes) -> Lanes:
    """The value as F16, with a canonical NaN."""
    wide = code.to(U16)
    return select(wide.eq(_NAN), 0x7FFF, look_up(_magnitudes(), half, code).view(U16) | wide << 8 & 0x8000).view(F16)


def encode(x: Lanes, source: DType, mode: RoundMode, *, saturate: bool) -> Lanes:
    """The code of F32 lanes, by ROUND or HYBRID. Only HYBRID's choice needs more than their upper 16 bits."""
    upper = (x.view(I32) >> 16).to(I16)
    magnitude = minimum(upper & 0x7FFF, _upper_bits(_OVERFLOW))
    exponent = (magnitude >> 7) - 127
    loses_one, loses_two, loses_all = (abs(exponent) > limit for limit in _TAPER)
    last_place = select(loses_two, select(loses_all, const(128, I16), 64), select(loses_one, const(32, I16), 16))
    # Just under the smallest value, the leading 1 is itself the first bit to be lost.
    underflows = exponent.eq(_UNDERFLOW_EXPONENT)
    up = (magnitude & last_place >> 1).ne(0) | underflows
    if mode is RoundMode.CAST_HYBRID:
        up = select(loses_one, _passes_threshold(x.view(U32), last_place, underflows, source), up)
    rounded = (magnitude & -last_place) + select(up, last_place, 0)
    rounded = minimum(rounded, _upper_bits(_LARGEST if saturate else _OVERFLOW))
    fraction = select(loses_two, rounded >> 6 & 1, select(loses_one, rounded >> 5 & 3, rounded >> 4 & 7))
    code = _first_codes((rounded >> 7) - 127) | (fraction | upper >> 8 & 0x80).to(U8)
    is_zero = rounded < _upper_bits(2.0 ** (_UNDERFLOW_EXPONENT + 1))
    return select(x.ne(x), 0 if saturate else _NAN, select(is_zero, 0, code))


def _upper_bits(number: float) -> int:
    return F32.encode(number) >> 16


def _first_codes(exponent: Lanes) -> Lanes:
    codes = table((_first_code(min(k + _UNDERFLOW_EXPONENT, 15)) for k in range(64)), U8)
    return permute(codes, (exponent - _UNDERFLOW_EXPONENT).to(U8))


def _passes_threshold(bits: Lanes, last_place: Lanes, underflows: Lanes, source: DType) -> Lanes:
    """HYBRID compares the first lost bits with a threshold made of the source's last bits."""
    lost = select(last_place.eq(32), bits << 11, select(last_place.eq(64), bits << 10, bits << 9))
    lost = select(underflows, lost >> 1 | 1 << 31, lost)
    return lost >> 30 > bits >> 12 & 2 if source is half else lost >> 18 >= bits & 0x3FFF
