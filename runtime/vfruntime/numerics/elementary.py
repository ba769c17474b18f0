"""exp and ln on F32 lanes, within 1 ULP. They use no fused multiply-add, so every engine gets the same bits fast."""

from __future__ import annotations

import math
from collections.abc import Sequence

from vfruntime.lanes import F32, I32, Lanes, const, const_bits, select

ROUNDER = 1.5 * 2**23  # adding it rounds to a whole number, which lands in the sum's low bits

# The high part is short, so that its product with an exponent is exact.
_LN2_HIGH = 0.693145751953125
_LN2_LOW = math.log(2) - _LN2_HIGH
_SMALLEST_NORMAL = 2.0**-126
_EXP_LOWEST, _EXP_HIGHEST = -87.33654022216797, 88.72283172607422  # the inputs whose results are normal
_SQRT_HALF_BITS = F32.encode(math.sqrt(0.5))

# Minimax fits, lowest power first: (exp(r) - 1 - r) / r^2 in r, and (2 atanh(s) - 2s) / s^3 in s^2.
_EXP_SERIES = (0.4999999, 0.16666518, 0.041669093, 0.008368896, 0.0013780382)
_LN_SERIES = (0.66666776, 0.39977524, 0.29872224)


def _polynomial(x: Lanes, coefficients: Sequence[float]) -> Lanes:
    total = const(coefficients[-1], F32)
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total


def exp(x: Lanes) -> Lanes:
    """A subnormal result is 0. The bits of a NaN are unspecified."""
    shifted = x * math.log2(math.e) + ROUNDER
    exponent = shifted - ROUNDER
    r = x - exponent * _LN2_HIGH - exponent * _LN2_LOW
    significand = r * r * _polynomial(r, _EXP_SERIES) + r + 1
    scaled = (significand.view(I32) + (shifted.view(I32) << 23)).view(F32)
    return select(x <= _EXP_HIGHEST, select(x < _EXP_LOWEST, 0, scaled), x + math.inf)


def ln(x: Lanes) -> Lanes:
    """A subnormal input is read as 0."""
    bits = x.view(I32)
    exponent = bits - _SQRT_HALF_BITS >> 23
    f = (bits - (exponent << 23)).view(F32) - 1
    # ln(1 + f) = 2 atanh(s), arranged so that the rounding of s touches only a small term.
    s = f / (f + 2)
    s_squared, k = s * s, exponent.to(F32)
    finite = k * _LN2_LOW - s * (f - s_squared * _polynomial(s_squared, _LN_SERIES)) + f + k * _LN2_HIGH
    outside = select(x > -_SMALLEST_NORMAL, -math.inf, const_bits(0x7FFFFFFF, F32))
    return select(x >= _SMALLEST_NORMAL, select(x < math.inf, finite, x), outside)
