"""Narrowing to half, bfloat16, fp8 and int8, and widening int8."""

import ml_dtypes
import numpy as np

import vfcompile as vf
from benchmarks.suite.case import (
    Case,
    constants,
    empty,
    exact_loop,
    from_bfloat16,
    from_half,
    integers,
    normal,
    to_bfloat16,
    to_half,
)
from benchmarks.timing import Call
from examples.quantize import SATURATE, quantize_fp8, quantize_int8
from examples.rms_norm import load_widened
from vfcompile import RegTensor, RoundMode, SatMode, StoreDist, UBuf, bfloat16, float32, half, int8, simd_vf, uint32

LANES = vf.lanes(float32)
NEAREST = SATURATE._replace(satMode=SatMode.NO_SAT)
TO_ODD = NEAREST._replace(roundMode=RoundMode.CAST_ODD)
INT8_SCALE = 64.0  # a power of two, so that the rivals may multiply in float32
FP8_SCALE = 200.0


@simd_vf
def narrow[T](dst: UBuf[T], src: UBuf[float32], count: uint32):
    x = RegTensor[float32]()
    y = RegTensor[T]()
    for i in range(vf.CeilDivision(count, LANES)):
        mask = vf.UpdateMask[float32](count)
        vf.LoadAlign(x, src + i * LANES)
        vf.Cast[T, float32, NEAREST](y, x, mask)
        vf.StoreAlign[T, StoreDist.DIST_PACK_B32](dst + i * LANES, y, mask)


def narrow_case(dtype, convert, size):
    @exact_loop
    def narrow_numba(dst, src):
        for i in range(src.size):
            dst[i] = convert(src[i])

    src, dst = normal(size), empty(size, dtype)
    return Case(
        dst,
        Call(narrow, (dst, src, size)),
        [Call(dst.__setitem__, (..., src))],
        [Call(narrow_numba, (dst.view(np.uint16), src))],
    )


def to_half_case(size):
    return narrow_case(np.float16, to_half, size)


def to_bfloat16_case(size):
    return narrow_case(ml_dtypes.bfloat16, to_bfloat16, size)


def clip_in_one_pass(values, low, high):
    values.clip(low, high, values)


def clip_in_two_passes(values, low, high):
    np.minimum(np.maximum(values, low, out=values), high, out=values)


CLIPS = clip_in_one_pass, clip_in_two_passes


def to_fp8_numpy(dst, src, wide, clip, scale, low, high):
    clip(np.multiply(src, scale, wide), low, high)
    dst[...] = wide


@exact_loop
def to_fp8_numba(dst, src, scale):
    """Branchless e4m3 rounding. Adding 2**14 leaves a subnormal's code in the low bits."""
    for i in range(src.size):
        x = src[i] * np.float32(scale)
        size = np.float32(min(abs(x), np.float32(448)))
        bits = size.view(np.uint32)
        code = np.uint32(bits + 0x7FFFF + ((bits >> 20) & 1) - (120 << 23)) >> 20
        subnormal = np.float32(size + np.float32(1 << 14)).view(np.uint32)
        sign = (np.float32(x).view(np.uint32) >> 24) & 0x80
        dst[i] = np.uint8(sign) | (np.uint8(subnormal) if size < np.float32(2**-6) else np.uint8(code))


def to_fp8_case(size):
    src, dst, wide = normal(size), empty(size, ml_dtypes.float8_e4m3fn), empty(size)
    return Case(
        dst,
        Call(quantize_fp8, (dst, src, FP8_SCALE, size)),
        [Call(to_fp8_numpy, (dst, src, wide, clip, *constants(FP8_SCALE, -448, 448))) for clip in CLIPS],
        [Call(to_fp8_numba, (dst.view(np.uint8), src, FP8_SCALE))],
    )


@simd_vf
def quantize_bfloat16(dst: UBuf[int8], src: UBuf[bfloat16], scale: float32, count: uint32):
    """Only half casts to int8. Rounding to odd on the way keeps the result that of one rounding."""
    for i in range(vf.CeilDivision(count, LANES)):
        mask = vf.UpdateMask[float32](count)
        halves = vf.Cast[half, float32, TO_ODD](load_widened(src + i * LANES, mask) * scale, mask)
        codes = vf.Cast[int8, half, SATURATE](halves, mask)
        vf.StoreAlign[int8, StoreDist.DIST_PACK4_B32](dst + i * LANES, codes, mask)


def to_int8_numpy(dst, src, wide, clip, scale, low, high):
    wide[...] = src
    clip(np.multiply(wide, scale, wide), low, high)
    dst[...] = np.rint(wide, wide)


def to_int8_case(kernel, dtype, widen, size):
    @exact_loop
    def to_int8_numba(dst, src, scale):
        for i in range(src.size):
            x = widen(src[i]) * np.float32(scale)
            dst[i] = np.int32(np.rint(min(max(x, np.float32(-128)), np.float32(127))))

    src, dst, wide = normal(size, dtype), empty(size, np.int8), empty(size)
    return Case(
        dst,
        Call(kernel, (dst, src, INT8_SCALE, size)),
        [Call(to_int8_numpy, (dst, src, wide, clip, *constants(INT8_SCALE, -128, 127))) for clip in CLIPS],
        [Call(to_int8_numba, (dst, src.view(np.uint16), INT8_SCALE))],
    )


def half_to_int8_case(size):
    return to_int8_case(quantize_int8, np.float16, from_half, size)


def bfloat16_to_int8_case(size):
    return to_int8_case(quantize_bfloat16, ml_dtypes.bfloat16, from_bfloat16, size)


@simd_vf
def dequantize(dst: UBuf[float32], src: UBuf[int8], scale: float32, count: uint32):
    for i in range(vf.CeilDivision(count, LANES)):
        mask = vf.UpdateMask[float32](count)
        whole = vf.Cast[vf.int32, int8, NEAREST](vf.LoadAlign[int8, vf.LoadDist.DIST_UNPACK4_B8](src + i * LANES), mask)
        vf.StoreAlign(dst + i * LANES, vf.Cast[float32, vf.int32, NEAREST](whole, mask) * scale, mask)


@exact_loop
def dequantize_numba(dst, src, scale):
    for i in range(src.size):
        dst[i] = np.float32(src[i]) * np.float32(scale)


def int8_to_float32_case(size):
    src, dst = integers(size, np.int8, 256), empty(size)
    return Case(
        dst,
        Call(dequantize, (dst, src, 1 / INT8_SCALE, size)),
        [Call(np.multiply, (src, *constants(1 / INT8_SCALE), dst))],
        [Call(dequantize_numba, (dst, src, 1 / INT8_SCALE))],
    )
