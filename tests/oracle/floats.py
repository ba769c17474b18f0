"""Float formats and exact rounding. A value is a Python float, which holds each format exactly, or a Fraction."""

import math
from fractions import Fraction
from typing import NamedTuple


def is_negative(value):
    return value < 0 or (value == 0 and math.copysign(1, value) < 0)


def is_nan(value):
    return value != value


def is_infinite(value):
    return abs(value) == math.inf


def exponent_of(value):
    """floor(log2(|value|)) of a finite value other than zero."""
    top, bottom = abs(value).as_integer_ratio()
    guess = top.bit_length() - bottom.bit_length()
    return guess - (top << max(-guess, 0) < bottom << max(guess, 0))


def round_to_integer(value, mode="CAST_RINT", unit=0):
    """The finite `value / 2**unit` as an integer, in the RoundMode of that name."""
    top, bottom = abs(value).as_integer_ratio()
    top, bottom = top << max(-unit, 0), bottom << max(unit, 0)
    whole, rest = divmod(top, bottom)
    if rest:
        whole += {
            "CAST_RINT": 2 * rest > bottom or (2 * rest == bottom and whole % 2 == 1),
            "CAST_ROUND": 2 * rest >= bottom,
            "CAST_FLOOR": value < 0,
            "CAST_CEIL": value > 0,
            "CAST_TRUNC": False,
            "CAST_ODD": whole % 2 == 0,
        }[mode]
    return -whole if value < 0 else whole


class Format(NamedTuple):
    """A sign, an exponent and a fraction. `largest` and `nan` are codes; an infinity follows `largest`."""

    bits: int
    fraction: int
    bias: int
    largest: int
    has_infinity: bool
    nan: int | None

    @property
    def sign(self):
        return 1 << self.bits - 1

    @property
    def smallest_normal(self):
        return 2.0 ** (1 - self.bias)

    def decode(self, code):
        magnitude = code % self.sign
        exponent, fraction = divmod(magnitude, 1 << self.fraction)
        if magnitude > self.largest + self.has_infinity:
            return math.nan
        if magnitude > self.largest:
            value = math.inf
        else:
            significand = fraction + (exponent > 0) * (1 << self.fraction)
            value = math.ldexp(significand, max(exponent, 1) - self.bias - self.fraction)
        return -value if code & self.sign else value

    def encode(self, value, mode="CAST_RINT", saturate=False):
        """Round once. Saturation clamps overflow and infinities, and turns NaN into +0."""
        saturate = saturate or self.nan is None
        if is_nan(value):
            return 0 if saturate else self.nan
        sign = self.sign * is_negative(value)
        if value == 0:
            return sign
        if not is_infinite(value):
            exponent = max(exponent_of(value), 1 - self.bias)
            significand = abs(round_to_integer(value, mode, exponent - self.fraction))
            code = ((exponent + self.bias - 1) << self.fraction) + significand
            if code <= self.largest:
                return sign | code
            saturate = saturate or mode in ("CAST_TRUNC", "CAST_ODD", "CAST_CEIL" if sign else "CAST_FLOOR")
        if saturate:
            return sign | self.largest
        return sign | self.largest + 1 if self.has_infinity else self.nan

    def round(self, value, mode="CAST_RINT", saturate=False):
        return self.decode(self.encode(value, mode, saturate))

    def flush(self, value):
        return math.copysign(0, value) if abs(value) < self.smallest_normal else value


F16 = Format(16, 10, 15, 0x7BFF, True, 0x7FFF)
BF16 = Format(16, 7, 127, 0x7F7F, True, 0x7FFF)
F32 = Format(32, 23, 127, 0x7F7FFFFF, True, 0x7FFFFFFF)
E4M3 = Format(8, 3, 7, 0x7E, False, 0x7F)
E5M2 = Format(8, 2, 15, 0x7B, True, 0x7F)
E2M1 = Format(4, 1, 1, 7, False, None)
E1M2 = Format(4, 2, 1, 7, False, None)
FORMATS = {
    "half": F16,
    "bfloat16": BF16,
    "float32": F32,
    "fp8_e4m3fn": E4M3,
    "fp8_e5m2": E5M2,
    "fp4x2_e2m1": E2M1,
    "fp4x2_e1m2": E1M2,
}


def fused(a, b, c):
    """a * b + c, unrounded."""
    if not all(map(math.isfinite, (a, b, c))) or a * b + c == 0:
        return a * b + c  # a double holds the product of two float32 exactly
    return Fraction(a) * Fraction(b) + Fraction(c)


def divide(a, b):
    if b == 0:
        return math.nan if a == 0 or is_nan(a) else math.copysign(math.inf, a) * math.copysign(1, b)
    return a / b


def decode_hifloat8(code):
    if code == 0x80:
        return math.nan
    sign, digits = -1 if code & 0x80 else 1, f"{code & 0x7F:07b}"
    if code & 0x7F == 0x6F:
        return sign * math.inf
    if digits.startswith("0000"):
        return sign * 2.0 ** (code % 8 - 23) if code else 0.0
    prefix, width = next(
        pair for pair in (("11", 4), ("10", 3), ("01", 2), ("001", 1), ("0001", 0)) if digits.startswith(pair[0])
    )
    field, fraction = digits[len(prefix) :][:width], digits[len(prefix) + width :]
    exponent = int("1" + field[1:], 2) * (-1 if field[0] == "1" else 1) if field else 0
    return sign * 2.0**exponent * (1 + int(fraction, 2) / 2 ** len(fraction))


_HIFLOAT8_CODES = {decode_hifloat8(code): code for code in range(0x80)}


def encode_hifloat8(source, code, mode="CAST_ROUND", saturate=False):
    """Takes the source's format and bits, because CAST_HYBRID draws its threshold from them."""
    value = source.decode(code)
    if is_nan(value):
        return 0 if saturate else 0x80
    magnitude = abs(value)
    if magnitude < 2.0**-23:
        return 0
    if magnitude < math.inf:
        magnitude = _round_hifloat8(magnitude, source, code, mode)
    if magnitude > 32768:
        magnitude = 32768 if saturate else math.inf
    return _HIFLOAT8_CODES[magnitude] | (0x80 if value < 0 and magnitude else 0)


def _round_hifloat8(magnitude, source, code, mode):
    exponent = exponent_of(magnitude)
    kept = 3 if abs(exponent) <= 3 else 2 if abs(exponent) <= 7 else 1 if abs(exponent) <= 15 else 0
    unit = 2.0 ** max(exponent - kept, -22)
    whole, dropped = divmod(magnitude / unit, 1)
    if mode == "CAST_ROUND" or abs(exponent) <= 3:
        up = dropped >= 0.5
    elif source is F32:
        up = int(dropped * 2**14) >= code % 2**14
    else:
        up = int(dropped * 4) >= 2 * int(magnitude / 2.0 ** (exponent - source.fraction) % 2) + 1
    return (whole + up) * unit
