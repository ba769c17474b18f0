"""Kernels over the rows of a matrix: softmax, RMSNorm, rotary embedding, and rows that are not aligned."""

import ml_dtypes
import numpy as np

import vfcompile as vf
from benchmarks.suite.case import (
    ROW,
    Case,
    aligned,
    constants,
    empty,
    exact_loop,
    fast_loop,
    from_bfloat16,
    normal,
    to_bfloat16,
)
from benchmarks.timing import Call
from examples.rms_norm import Shape, rms_norm
from examples.softmax import softmax
from vfcompile import RegTensor, UBuf, float32, simd_vf, uint32
from vfcompile.compare import Tolerance

LANES = vf.lanes(float32)
EPSILON = 1e-6
HEAD = 128
ODD_ROW = 100


def softmax_numpy(dst, src, per_row):
    np.maximum.reduce(src, 1, None, per_row, True)
    np.subtract(src, per_row, dst)
    np.exp(dst, dst)
    np.add.reduce(dst, 1, None, per_row, True)
    np.reciprocal(per_row, per_row)
    np.multiply(dst, per_row, dst)


@fast_loop
def softmax_numba(dst, src):
    rows, columns = src.shape
    for row in range(rows):
        peak = src[row, 0]
        for i in range(columns):
            peak = max(peak, src[row, i])
        total = np.float32(0)
        for i in range(columns):
            weight = np.exp(src[row, i] - peak)
            dst[row, i] = weight
            total += weight
        scale = np.float32(1) / total
        for i in range(columns):
            dst[row, i] *= scale


def softmax_case(size):
    rows = size // ROW
    src, dst = normal((rows, ROW), scale=3), empty((rows, ROW))
    return Case(
        dst,
        Call(softmax, (dst, src, rows, ROW, ROW)),
        [Call(softmax_numpy, (dst, src, empty((rows, 1))))],
        [Call(softmax_numba, (dst, src))],
        Tolerance(rtol=1e-5),
    )


def rms_norm_numpy(dst, src, gain, wide, per_row, share, epsilon):
    wide[...] = src
    np.vecdot(wide, wide, per_row, keepdims=True)
    np.multiply(per_row, share, per_row)
    np.add(per_row, epsilon, per_row)
    np.sqrt(per_row, per_row)
    np.reciprocal(per_row, per_row)
    np.multiply(wide, per_row, wide)
    np.multiply(wide, gain.astype(np.float32), wide)
    dst[...] = wide


@fast_loop
def rms_norm_numba(dst, src, gain, epsilon):
    rows, columns = src.shape
    for row in range(rows):
        squares = np.float32(0)
        for i in range(columns):
            x = from_bfloat16(src[row, i])
            squares += x * x
        scale = np.float32(1) / np.sqrt(squares / np.float32(columns) + np.float32(epsilon))
        for i in range(columns):
            dst[row, i] = to_bfloat16(from_bfloat16(src[row, i]) * scale * from_bfloat16(gain[i]))


def rms_norm_case(size):
    shape = size // ROW, ROW
    src, gain = normal(shape, ml_dtypes.bfloat16), normal(ROW, ml_dtypes.bfloat16, seed=1)
    dst = empty(shape, ml_dtypes.bfloat16)
    return Case(
        dst,
        Call(rms_norm, (dst, src, gain, Shape(*shape, ROW), EPSILON)),
        [Call(rms_norm_numpy, (dst, src, gain, empty(shape), empty((shape[0], 1)), *constants(1 / ROW, EPSILON)))],
        [Call(rms_norm_numba, (*(array.view(np.uint16) for array in (dst, src, gain)), EPSILON))],
        Tolerance(max_ulp=1),
    )


@simd_vf
def rope(dst: UBuf[float32], src: UBuf[float32], cos: UBuf[float32], sin: UBuf[float32], rows: uint32, pairs: uint32):
    """Rotates element i of each row with element `pairs + i`."""
    for row in range(rows):
        remaining = pairs
        for i in range(vf.CeilDivision(pairs, LANES)):
            mask = vf.UpdateMask[float32](remaining)
            first = 2 * row * pairs + i * LANES
            angle = row * pairs + i * LANES
            a = vf.LoadAlign(src + first)
            b = vf.LoadAlign(src + first + pairs)
            c = vf.LoadAlign(cos + angle)
            s = vf.LoadAlign(sin + angle)
            vf.StoreAlign(dst + first, a * c - b * s, mask)
            vf.StoreAlign(dst + first + pairs, b * c + a * s, mask)


def rope_numpy(dst_a, dst_b, a, b, cos, sin, left, right):
    np.subtract(np.multiply(a, cos, left), np.multiply(b, sin, right), dst_a)
    np.add(np.multiply(b, cos, left), np.multiply(a, sin, right), dst_b)


@fast_loop
def rope_numba(dst, src, cos, sin):
    rows, pairs = cos.shape
    for row in range(rows):
        for i in range(pairs):
            a, b, c, s = src[row, 0, i], src[row, 1, i], cos[row, i], sin[row, i]
            dst[row, 0, i] = a * c - b * s
            dst[row, 1, i] = b * c + a * s


def rope_case(size):
    rows, pairs = size // HEAD, HEAD // 2
    src, dst = normal((rows, 2, pairs)), empty((rows, 2, pairs))
    angles = np.outer(np.arange(rows), 10000.0 ** (-np.arange(pairs) / pairs))
    cos, sin = aligned(np.cos(angles), np.float32), aligned(np.sin(angles), np.float32)
    halves = dst[:, 0], dst[:, 1], src[:, 0], src[:, 1]
    return Case(
        dst,
        Call(rope, (dst, src, cos, sin, rows, pairs)),
        [Call(rope_numpy, (*halves, cos, sin, empty(cos.shape), empty(cos.shape)))],
        [Call(rope_numba, (dst, src, cos, sin))],
        Tolerance(atol=2e-6),
    )


@simd_vf
def add_bias(dst: UBuf[float32], src: UBuf[float32], bias: UBuf[float32], rows: uint32, columns: uint32):
    """The rows have no padding, so they stream through unaligned loads and stores."""
    x = RegTensor[float32]()
    offset = RegTensor[float32]()
    reader = vf.UnalignRegForLoad()
    writer = vf.UnalignRegForStore()
    vf.LoadUnAlignPre(reader, src)
    for _ in range(rows):
        remaining = columns
        for i in range(vf.CeilDivision(columns, LANES)):
            taken = min(remaining, LANES)
            mask = vf.UpdateMask[float32](remaining)
            vf.LoadUnAlign(x, reader, src, taken)
            vf.LoadAlign(offset, bias + i * LANES)
            vf.Add(x, x, offset, mask)
            vf.StoreUnAlign(dst, x, writer, taken)
    vf.StoreUnAlignPost(dst, writer, 0)


@exact_loop
def add_bias_numba(dst, src, bias):
    rows, columns = src.shape
    for row in range(rows):
        for i in range(columns):
            dst[row, i] = src[row, i] + bias[i]


def unaligned_rows_case(size):
    shape = size // ODD_ROW, ODD_ROW
    src, bias, dst = normal(shape), normal(ODD_ROW, seed=1), empty(shape)
    return Case(
        dst,
        Call(add_bias, (dst, src, bias, *shape)),
        [Call(np.add, (src, bias, dst))],
        [Call(add_bias_numba, (dst, src, bias))],
    )
