"""Arithmetic that needs more than one primitive: saturation, shifts, fusing, and complex numbers."""

import operator
from collections.abc import Callable
from typing import NamedTuple

from vfruntime.dtypes import DType, complex32, float32, half
from vfruntime.enums import Ctrl, RoundMode
from vfruntime.lanes import F32, F64, U64, Elem, Lanes, const, fma, interleave, minimum, select, sqrt
from vfruntime.numerics.floats import Precision, clamp
from vfruntime.numerics.rounding import reround

type Binary = Callable[[Lanes, Lanes], Lanes]


def saturated(operation: Binary, a: Lanes, b: Lanes) -> Lanes:
    """An integer sum, difference or product, clamped to the operands' range."""
    elem = a.elem
    wide = Elem(elem.kind if operation is operator.mul else "i", 2 * elem.bits)
    return clamp(operation(a.to(wide), b.to(wide)), elem.lowest, elem.highest).to(elem)


def shift_left(x: Lanes, count: Lanes, *, keep_sign: bool) -> Lanes:
    """`count` is unsigned. The width or more gives 0."""
    shifted = x << count.to(x.elem)
    if keep_sign and x.elem.kind == "i":
        return shifted & _if_within(count, x.elem.highest, x.elem) | x & _if_within(count, x.elem.lowest, x.elem)
    return shifted & _if_within(count, -1, x.elem)


def shift_right(x: Lanes, count: Lanes) -> Lanes:
    """`count` is unsigned. The width or more leaves only copies of the sign."""
    if x.elem.kind == "i":
        return x >> minimum(count, x.elem.bits - 1).to(x.elem)
    return x >> count.to(x.elem) & _if_within(count, -1, x.elem)


def _if_within(count: Lanes, bits: int, elem: Elem) -> Lanes:
    return select(count < elem.bits, const(bits, elem), 0)


def multiply_add(a: Lanes, b: Lanes, c: Lanes, dtype: DType) -> Lanes:
    """F32 lanes that, once rounded to `dtype`, are a * b + c rounded once."""
    if dtype is half:
        product = a * b  # exact
        nearest = product + c
        added = nearest - product
        return reround(nearest, (product - (nearest - added)) + (c - added), RoundMode.CAST_ODD)
    nearest = fma(a, b, c)
    if dtype is float32:
        return nearest
    # This product can leave the range of F32, so it stays fused. The larger term less `nearest` is exact.
    leading = select(abs(c) >= abs(a * b), c, 0)
    return reround(nearest, fma(a, b, leading - nearest) + (c - leading), RoundMode.CAST_ODD)


def truncated_product(a: Lanes, b: Lanes) -> Lanes:
    """The product of F32 lanes, rounded toward zero wherever half can tell."""
    return ((a.to(F64) * b.to(F64)).view(U64) & -1 << 29).view(F64).to(F32)


def divide(a: Lanes, b: Lanes, precision: Precision) -> Lanes:
    """The plain instruction, which flushes subnormal operands and results."""
    return precision.flush(precision.flush(a) / precision.flush(b))


def divide_gradually(a: Lanes, b: Lanes, precision: Precision) -> Lanes:
    """Keeps subnormals. A quotient is rounded at full precision and then scaled, as in the vendor's sequence."""
    scale = 2.0**12 if precision.dtype is half else 2.0**64
    scaled = a * scale
    small = abs(scaled) < abs(b)
    return precision.round(select(small, scaled, a) / b) * select(small, const(1 / scale, F32), 1)


def part_type(dtype: DType) -> DType:
    return half if dtype is complex32 else float32


class Complex(NamedTuple):
    """Complex lanes as F32 parts. Each step rounds to the part type, and none is fused."""

    real: Lanes
    imag: Lanes
    precision: Precision

    @classmethod
    def of(cls, x: Lanes, dtype: DType, ctrl: Ctrl) -> Complex:
        precision = Precision.of(part_type(dtype), ctrl)
        parts = x.view(precision.dtype.elem)
        return cls(precision.widen(parts[0::2]), precision.widen(parts[1::2]), precision)

    def _joined(self, real: Lanes, imag: Lanes) -> Lanes:
        parts = self.precision.result(interleave(real, imag))
        return parts.view(Elem("u", 2 * parts.elem.bits))

    def times(self, other: Complex) -> Lanes:
        (p, q, _), (u, v, _), step = self, other, self.precision.round
        return self._joined(step(p * u) - step(q * v), step(q * u) + step(p * v))

    def over(self, other: Complex) -> Lanes:
        """Smith's method, which divides by the larger part of the divisor."""
        (p, q, precision), (u, v, _), step = self, other, self.precision.round
        real_leads = abs(u) >= abs(v)
        major, minor = select(real_leads, u, v), select(real_leads, v, u)
        ratio = step(divide(minor, major, precision))
        scale = step(divide(const(1, F32), step(major + step(minor * ratio)), precision))
        p_ratio, q_ratio = step(p * ratio), step(q * ratio)
        real = step(select(real_leads, p + q_ratio, p_ratio + q)) * scale
        imag = step(select(real_leads, q - p_ratio, q_ratio - p)) * scale
        by_zero = u.eq(0) & v.eq(0)
        return self._joined(
            select(by_zero, precision.flush(p) / 0, real), select(by_zero, precision.flush(q) / 0, imag)
        )

    def magnitude(self) -> Lanes:
        p, q, precision = self
        square = precision.round(precision.round(p * p) + precision.round(q * q))
        return precision.result(sqrt(precision.flush(square)))
