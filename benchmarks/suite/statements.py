"""Kernels written call by call, as in C++: layer norm on rows with a tail, row sums, and a threshold filter."""

import numpy as np

import vfcompile as vf
from benchmarks.suite.case import Case, constants, empty, exact_loop, fast_loop, normal
from benchmarks.timing import Call
from vfcompile import (
    CMPMODE,
    GatherMaskMode,
    MaskMergeMode,
    ReduceType,
    RegTensor,
    UBuf,
    float32,
    int32,
    uint16,
    uint32,
)
from vfcompile.compare import Tolerance

LANES = vf.lanes(float32)
EPSILON = 1e-5
COLUMNS = 200
THRESHOLD = 1.5  # which 7% of the elements pass


@vf.simd_callee
def spread_mean(total: RegTensor[float32], share: float32):
    every_lane = vf.CreateMask[float32]()
    vf.Reduce[ReduceType.SUM](total, total, every_lane)
    vf.Muls(total, total, share, every_lane)
    vf.Duplicate(total, total, every_lane)


@vf.simd_vf
def layer_norm(
    dst: UBuf[float32], src: UBuf[float32], gain: UBuf[float32], bias: UBuf[float32], rows: uint16, columns: uint32
):
    x, factor = RegTensor[float32](), RegTensor[float32]()
    mean, scale = RegTensor[float32](), RegTensor[float32]()
    every_lane = vf.CreateMask[float32]()
    repeats, share = uint16(vf.CeilDivision(columns, LANES)), 1.0 / float32(columns)
    for row in range(rows):
        vf.Duplicate(mean, 0.0)
        remaining = columns
        for i in range(repeats):
            vf.LoadAlign(x, src + row * columns + i * LANES)
            vf.Add[float32, MaskMergeMode.MERGING](mean, mean, x, vf.UpdateMask[float32](remaining))
        spread_mean(mean, share)
        vf.Duplicate(scale, 0.0)
        remaining = columns
        for i in range(repeats):
            vf.LoadAlign(x, src + row * columns + i * LANES)
            vf.Sub(x, x, mean, vf.UpdateMask[float32](remaining))
            vf.Mul(x, x, x, every_lane)
            vf.Add(scale, scale, x, every_lane)
        spread_mean(scale, share)
        vf.Adds(scale, scale, EPSILON, every_lane)
        vf.Sqrt(scale, scale, every_lane)
        vf.Duplicate(factor, 1.0)
        vf.Div(scale, factor, scale, every_lane)
        remaining = columns
        for i in range(repeats):
            mask = vf.UpdateMask[float32](remaining)
            vf.LoadAlign(x, src + row * columns + i * LANES)
            vf.Sub(x, x, mean, mask)
            vf.Mul(x, x, scale, mask)
            vf.LoadAlign(factor, gain + i * LANES)
            vf.Mul(x, x, factor, mask)
            vf.LoadAlign(factor, bias + i * LANES)
            vf.Add(x, x, factor, mask)
            vf.StoreAlign(dst + row * columns + i * LANES, x, mask)


def layer_norm_numpy(dst, src, gain, bias, per_row, share, epsilon):
    np.add.reduce(src, 1, None, per_row, True)
    np.subtract(src, np.multiply(per_row, share, per_row), dst)
    np.vecdot(dst, dst, per_row, keepdims=True)
    np.add(np.multiply(per_row, share, per_row), epsilon, per_row)
    np.multiply(dst, np.reciprocal(np.sqrt(per_row, per_row), per_row), dst)
    np.add(np.multiply(dst, gain, dst), bias, dst)


@fast_loop
def layer_norm_numba(dst, src, gain, bias):
    rows, columns = src.shape
    for row in range(rows):
        total = squares = np.float32(0)
        for i in range(columns):
            total += src[row, i]
        mean = total / np.float32(columns)
        for i in range(columns):
            squares += (src[row, i] - mean) ** 2
        scale = np.float32(1) / np.sqrt(squares / np.float32(columns) + np.float32(EPSILON))
        for i in range(columns):
            dst[row, i] = (src[row, i] - mean) * scale * gain[i] + bias[i]


def layer_norm_case(size):
    shape = min(size // COLUMNS, 65535), COLUMNS
    arrays = empty(shape), normal(shape), normal(COLUMNS, seed=1), normal(COLUMNS, seed=2)
    return Case(
        arrays[0],
        Call(layer_norm, (*arrays, *shape)),
        [Call(layer_norm_numpy, (*arrays, empty((shape[0], 1)), *constants(1 / COLUMNS, EPSILON)))],
        [Call(layer_norm_numba, arrays)],
        Tolerance(atol=1e-5),
    )


@vf.simd_vf
def row_sums(dst: UBuf[float32], src: UBuf[float32], rows: uint32):
    x = RegTensor[float32]()
    writer = vf.UnalignRegForStore()
    for row in range(rows):
        vf.LoadAlign(x, src + row * LANES)
        vf.Reduce[ReduceType.SUM](x, x, vf.CreateMask[float32]())
        vf.StoreUnAlign(dst, x, writer, 1)
    vf.StoreUnAlignPost(dst, writer, 0)


@fast_loop
def row_sums_numba(dst, src):
    for row in range(src.shape[0]):
        total = np.float32(0)
        for i in range(src.shape[1]):
            total += src[row, i]
        dst[row] = total


def row_sums_case(size):
    src, dst = normal((size // LANES, LANES)), empty(size // LANES)
    return Case(
        dst,
        Call(row_sums, (dst, src, dst.size)),
        [Call(np.add.reduce, (src, 1, None, dst))],
        [Call(row_sums_numba, (dst, src))],
        Tolerance(atol=2e-5),
    )


@vf.simd_vf
def places_above(dst: UBuf[int32], src: UBuf[float32], threshold: float32, count: uint32):
    x, places = RegTensor[float32](), RegTensor[int32]()
    keep, writer = vf.MaskReg(), vf.UnalignRegForStore()
    vf.ClearSpr[vf.SpecialPurposeReg.AR]()
    for i in range(vf.CeilDivision(count, LANES)):
        vf.LoadAlign(x, src + i * LANES)
        vf.Compares[float32, CMPMODE.GT](keep, x, threshold, vf.UpdateMask[float32](count))
        vf.Arange(places, int32(i * LANES))
        vf.Squeeze[int32, GatherMaskMode.STORE_REG](places, places, keep)
        vf.StoreUnAlign(dst, places, writer)
    vf.StoreUnAlignPost(dst, writer)


def places_above_numpy(dst, src, threshold, keep):
    (places,) = np.greater(src, threshold, keep).nonzero()
    dst[: places.size] = places


@exact_loop
def places_above_numba(dst, src, threshold):
    kept = np.uint64(0)
    for i in range(src.size):
        dst[kept] = i
        kept += np.uint64(src[i] > np.float32(threshold))


def places_above_case(size):
    src, dst = normal(size), empty(size, np.int32)
    return Case(
        dst[: np.count_nonzero(src > THRESHOLD)],
        Call(places_above, (dst, src, THRESHOLD, size)),
        [Call(places_above_numpy, (dst, src, *constants(THRESHOLD), empty(size, bool)))],
        [Call(places_above_numba, (dst, src, THRESHOLD))],
    )
