"""The 8-bit and 4-bit floats with a fixed exponent field. A code is held in a U8 lane."""

from typing import NamedTuple

from vfruntime.dtypes import fp4x2_e1m2, fp4x2_e2m1, fp8_e4m3fn, fp8_e5m2
from vfruntime.enums import RoundMode
from vfruntime.lanes import F16, F32, I8, I16, I32, U8, U16, Lanes, const_bits, maximum, minimum, select
from vfruntime.numerics.floats import clamp
from vfruntime.numerics.rounding import to_whole

_NAN = 0x7F


class Minifloat(NamedTuple):
    """`overflow` is the value that the code after the largest would have. Only the 8-bit formats have that code."""

    bits: int
    fraction_bits: int
    lowest_exponent: int
    largest: float
    overflow: float = 0
    has_infinity: bool = False

    def values(self) -> list[float]:
        """The value of each code of a 4-bit format."""
        steps = 1 << self.fraction_bits
        fields = (divmod(code, steps) for code in range(1 << self.bits - 1))
        magnitudes = [(fraction / steps + (e > 0)) * 2 ** max(e - 1, 0) for e, fraction in fields]
        return magnitudes + [-magnitude for magnitude in magnitudes]

    def decode(self, code: Lanes) -> Lanes:
        """The value of an 8-bit format as F32. It goes through F16, whose subnormals cost the host nothing."""
        if self.has_infinity:
            return (code.to(U16) << 8).view(F16).to(F32)
        shift = 10 - self.fraction_bits
        fields = code.view(I8).to(I16) << shift & (0x8000 | 0x7F << shift)
        value = fields.view(F16).to(F32) * 2.0 ** (14 + self.lowest_exponent)
        return select(abs(value) > self.largest, const_bits(0x7FFFFFFF, F32), value)

    def encode(self, x: Lanes, mode: RoundMode, *, saturate: bool, keep_nan: bool) -> Lanes:
        """The code of F32 lanes. A format with no infinity and no NaN always saturates."""
        saturate = saturate or not self.overflow
        bits = select(x.ne(x), 0, x.view(I32)) if saturate else x.view(I32)
        magnitude = minimum(bits & 0x7FFFFFFF, F32.encode(self.largest if saturate else self.overflow))
        exponent = maximum(magnitude >> 23, 127 + self.lowest_exponent)
        if mode is RoundMode.CAST_RINT:
            code = self._nearest(magnitude, exponent)
        else:
            code = self._rounded(magnitude | bits & I32.lowest, exponent, mode)
        sign = clamp(bits, I8.lowest, I8.highest).to(U8) & 0x80  # narrowing with a clamp is cheaper than shifting
        code = code.to(U8) | sign >> 8 - self.bits
        if saturate:
            return select(x.ne(x), _NAN, code) if keep_nan and self.overflow else code
        return select(x.ne(x) if self.has_infinity else code.eq(0xFF), _NAN, code)

    @property
    def _code_bias(self) -> int:
        return 127 + self.lowest_exponent << self.fraction_bits

    def _nearest(self, magnitude: Lanes, exponent: Lanes) -> Lanes:
        """Add a float whose last place is this format's and whose low byte is the rest of the code."""
        offset = (23 - self.fraction_bits << 23) + (-self._code_bias & 0xFF)
        rounder = exponent * ((1 << 23) + (1 << self.fraction_bits)) + offset
        return (magnitude.view(F32) + rounder.view(F32)).view(I32)

    def _rounded(self, bits: Lanes, exponent: Lanes, mode: RoundMode) -> Lanes:
        places = bits.view(F32) * (254 + self.fraction_bits - exponent << 23).view(F32)
        return abs(to_whole(places, mode)).to(I32) + (exponent << self.fraction_bits) - self._code_bias


MINIFLOATS = {
    fp8_e4m3fn: Minifloat(8, 3, -6, 448, overflow=480),
    fp8_e5m2: Minifloat(8, 2, -14, 57344, overflow=65536, has_infinity=True),
    fp4x2_e2m1: Minifloat(4, 1, 0, 6),
    fp4x2_e1m2: Minifloat(4, 2, 0, 1.75),
}
