"""Scale and quantise: half to int8, and float32 to fp8. A narrowing Cast leaves gaps, which a packing store closes."""

import ml_dtypes
import numpy as np

import vfcompile as vf
from vfcompile import (
    CastTrait,
    MaskMergeMode,
    RegLayout,
    RoundMode,
    SatMode,
    StoreDist,
    UBuf,
    float32,
    fp8_e4m3fn,
    half,
    int8,
    simd_vf,
    uint32,
)

SATURATE = CastTrait(RegLayout.ZERO, SatMode.SAT, MaskMergeMode.ZEROING, RoundMode.CAST_RINT)


@simd_vf
def quantize_int8(dst: UBuf[int8], src: UBuf[half], scale: half, count: uint32):
    n = vf.lanes(half)
    for i in range(vf.CeilDivision(count, n)):
        mask = vf.UpdateMask[half](count)
        codes = vf.Cast[int8, half, SATURATE](vf.LoadAlign(src + i * n) * scale, mask)
        vf.StoreAlign[int8, StoreDist.DIST_PACK_B16](dst + i * n, codes, mask)


# With CTRL as the device starts, a cast between floats ignores SatMode.SAT, and overflow would give NaN.
@simd_vf(ctrl=vf.Ctrl(bit60=False))
def quantize_fp8(dst: UBuf[fp8_e4m3fn], src: UBuf[float32], scale: float32, count: uint32):
    n = vf.lanes(float32)
    for i in range(vf.CeilDivision(count, n)):
        mask = vf.UpdateMask[float32](count)
        codes = vf.Cast[fp8_e4m3fn, float32, SATURATE](vf.LoadAlign(src + i * n) * scale, mask)
        vf.StoreAlign[fp8_e4m3fn, StoreDist.DIST_PACK4_B32](dst + i * n, codes, mask)


def main(count=1000):
    singles = np.random.default_rng(0).standard_normal(count, np.float32)
    halves = singles.astype(np.float16)

    integers = np.zeros(count, np.int8)
    quantize_int8(integers, halves, 60.0, count)
    report = vf.compare(integers, np.rint(halves * 60).clip(-128, 127))
    print("int8:", report)
    assert report

    floats = np.zeros(count, ml_dtypes.float8_e4m3fn)
    quantize_fp8(floats, singles, 200.0, count)
    report = vf.compare(floats, (singles * 200).clip(-448, 448).astype(floats.dtype))
    print("fp8: ", report)
    assert report


if __name__ == "__main__":
    main()
