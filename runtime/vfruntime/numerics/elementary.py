"""exp and ln on F32 lanes, within 1 ULP."""

import math

from vfruntime.lanes import F32, I32, Lanes, const_bits, fma, select

_ROUNDER = 1.5 * 2**23  # adding it rounds to a whole number, which lands in the sum's low bits

# The high part is short, so that its product with an exponent is exact.
_LN2_HIGH = 0.693145751953125
_LN2_LOW = math.log(2) - _LN2_HIGH
_SMALLEST_NORMAL = 2.0**-126
_EXP_HIGHEST = 88.72283172607422  # the last input with a finite result
_SQRT_HALF_BITS = F32.encode(math.sqrt(0.5))

# Minimax fits, lowest power first: (exp(r) - 1 - r) / r^2 in r, and (2 atanh(s) - 2s) / s^3 in s^2.
_EXP_SERIES = (0.49999994, 0.16666521, 0.04166839, 0.00836871, 0.0013814613)
_LN_SERIES = (0.66666776, 0.39977524, 0.29872224)


def exp(x: Lanes, smallest: float = _SMALLEST_NORMAL) -> Lanes:
    """A result below `smallest` is 0. The bits of a NaN are unspecified."""
    shifted = fma(x, math.log2(math.e), _ROUNDER)
    exponent = shifted - _ROUNDER
    r = fma(exponent, -_LN2_LOW, fma(exponent, -_LN2_HIGH, x))
    square = r * r
    # The terms are taken in pairs, which shortens the chain of dependent steps.
    c0, c1, c2, c3, c4 = _EXP_SERIES
    series = fma(fma(square, c4, fma(r, c3, c2)), square, fma(r, c1, c0))
    significand = fma(fma(series, r, 1), r, 1)
    scaled = (significand.view(I32) + (shifted.view(I32) << 23)).view(F32)
    return select(x <= _EXP_HIGHEST, select(x <= math.log(smallest), 0, scaled), x + math.inf)


def ln(x: Lanes, smallest: float = _SMALLEST_NORMAL) -> Lanes:
    """An input nearer to 0 than `smallest` is read as 0."""
    bits = x.view(I32)
    exponent = bits - _SQRT_HALF_BITS >> 23
    f = (bits - (exponent << 23)).view(F32) - 1
    # ln(1 + f) = 2 atanh(s), arranged so that the rounding of s touches only a small term.
    s = f / (f + 2)
    z, k = s * s, exponent.to(F32)
    series = (z * _LN_SERIES[2] + _LN_SERIES[1]) * z + _LN_SERIES[0]
    finite = k * _LN2_LOW - s * (f - z * series) + f + k * _LN2_HIGH
    outside = select(x > -smallest, -math.inf, const_bits(0x7FFFFFFF, F32))
    return select(x >= smallest, select(x < math.inf, finite, x), outside)
