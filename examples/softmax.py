"""Softmax over each row of a float32 matrix, in three passes with a memory barrier."""

import math

import numpy as np

import vfcompile as vf
from vfcompile import MaskMergeMode, MemType, ReduceType, UBuf, float32, simd_vf, uint32

LANES = vf.lanes(float32)


@simd_vf
def softmax(dst: UBuf[float32], src: UBuf[float32], rows: uint32, columns: uint32, stride: uint32):
    """Rows lie `stride` elements apart, a multiple of 32 bytes."""
    repeats = vf.CeilDivision(columns, LANES)
    for row in range(rows):
        source = src + row * stride
        target = dst + row * stride

        peak = vf.Duplicate[float32](-math.inf)
        remaining = columns
        for i in range(repeats):
            mask = vf.UpdateMask[float32](remaining)
            # MERGING, or the tail's inactive lanes would lose what they have seen.
            vf.Max[float32, MaskMergeMode.MERGING](peak, peak, vf.LoadAlign(source + i * LANES), mask)
        peak = vf.Duplicate(vf.Reduce[ReduceType.MAX](peak))

        total = vf.Duplicate[float32](0.0)
        remaining = columns
        for i in range(repeats):
            mask = vf.UpdateMask[float32](remaining)
            weight = vf.Exp(vf.LoadAlign(source + i * LANES) - peak, mask)
            vf.StoreAlign(target + i * LANES, weight, mask)
            total = total + weight
        scale = vf.Duplicate[float32](1.0) / vf.Duplicate(vf.Reduce[ReduceType.SUM](total))

        vf.LocalMemBar[MemType.VEC_STORE, MemType.VEC_LOAD]()  # the device does not order a load after a store
        remaining = columns
        for i in range(repeats):
            mask = vf.UpdateMask[float32](remaining)
            vf.StoreAlign(target + i * LANES, vf.LoadAlign(target + i * LANES) * scale, mask)


def main(columns=300):
    rows, stride = 3, vf.CeilDivision(columns, 8) * 8
    src = np.random.default_rng(0).normal(-20, 3, (rows, stride)).astype(np.float32)
    dst = np.zeros_like(src)
    softmax(dst, src, rows, columns, stride)

    weights = np.exp(src[:, :columns].astype(np.float64))
    report = vf.compare(dst[:, :columns], weights / weights.sum(axis=1, keepdims=True), rtol=1e-5)
    print(report)
    assert report


if __name__ == "__main__":
    main()
