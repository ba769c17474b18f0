"""RMSNorm over each row of a bfloat16 matrix, computed in float32."""

from typing import NamedTuple

import ml_dtypes
import numpy as np

import vfcompile as vf
from vfcompile import (
    CastTrait,
    LoadDist,
    MaskMergeMode,
    MaskReg,
    ReduceType,
    RegLayout,
    RoundMode,
    SatMode,
    StoreDist,
    UBuf,
    bfloat16,
    float32,
    simd_callee,
    simd_vf,
    uint32,
)

LANES = vf.lanes(float32)
TRAIT = CastTrait(RegLayout.ZERO, SatMode.NO_SAT, MaskMergeMode.ZEROING, RoundMode.CAST_RINT)


class Shape(NamedTuple):
    rows: uint32
    columns: uint32
    stride: uint32  # elements from row to row, a multiple of 32 bytes


@simd_callee
def load_widened(src: UBuf[bfloat16], mask: MaskReg):
    """A widening Cast reads every other lane, so the load spreads the elements out."""
    return vf.Cast[float32, bfloat16, TRAIT](vf.LoadAlign[bfloat16, LoadDist.DIST_UNPACK_B16](src), mask)


@simd_vf
def rms_norm(dst: UBuf[bfloat16], src: UBuf[bfloat16], gain: UBuf[bfloat16], shape: Shape, epsilon: float32):
    repeats = vf.CeilDivision(shape.columns, LANES)
    share = 1.0 / float32(shape.columns)
    for row in range(shape.rows):
        source = src + row * shape.stride
        target = dst + row * shape.stride

        squares = vf.Duplicate[float32](0.0)
        remaining = shape.columns
        for i in range(repeats):
            x = load_widened(source + i * LANES, vf.UpdateMask[float32](remaining))
            squares = squares + x * x
        mean = vf.Duplicate(vf.Reduce[ReduceType.SUM](squares)) * share
        scale = vf.Duplicate[float32](1.0) / vf.Sqrt(mean + epsilon)

        remaining = shape.columns
        for i in range(repeats):
            mask = vf.UpdateMask[float32](remaining)
            y = load_widened(source + i * LANES, mask) * scale * load_widened(gain + i * LANES, mask)
            narrowed = vf.Cast[bfloat16, float32, TRAIT](y, mask)
            vf.StoreAlign[bfloat16, StoreDist.DIST_PACK_B32](target + i * LANES, narrowed, mask)


def main(columns=300):
    shape = Shape(3, columns, vf.CeilDivision(columns, 16) * 16)
    random = np.random.default_rng(0)
    src = random.normal(0, 2, (shape.rows, shape.stride)).astype(ml_dtypes.bfloat16)
    gain = random.uniform(0.5, 1.5, columns).astype(ml_dtypes.bfloat16)
    dst = np.zeros_like(src)
    rms_norm(dst, src, gain, shape, 1e-6)

    x = src[:, :columns].astype(np.float64)
    expected = x / np.sqrt(np.mean(x * x, axis=1, keepdims=True) + 1e-6) * gain.astype(np.float64)
    report = vf.compare(dst[:, :columns], expected, max_ulp=1)
    print(report)
    assert report


if __name__ == "__main__":
    main()
