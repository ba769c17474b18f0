"""A top-k filter: keep the elements that are at least the k-th largest, and zero the rest."""

import numpy as np

import vfcompile as vf
from vfcompile import CMPMODE, MaskMergeMode, ReduceType, UBuf, float32, simd_vf, uint16, uint32

LANES = vf.lanes(float32)


@simd_vf
def top_k(dst: UBuf[float32], src: UBuf[float32], k: uint16, count: uint32):
    """For finite elements, of which equal ones count once. Each pass finds the largest below the last pass's."""
    repeats = uint16(vf.CeilDivision(count, LANES))
    threshold = vf.Duplicate[float32](np.inf)
    for _ in range(k):
        largest = vf.Duplicate[float32](-np.inf)
        left = count  # UpdateMask uses it up, so each pass has a copy
        for i in range(repeats):
            x = vf.LoadAlign(src + i * LANES)
            below = vf.Compare[CMPMODE.LT](x, threshold, vf.UpdateMask[float32](left))
            vf.Max[MaskMergeMode.MERGING](largest, largest, x, below)
        threshold = vf.Duplicate(vf.Reduce[ReduceType.MAX](largest))

    zero = vf.Duplicate[float32](0)
    for i in range(repeats):
        x = vf.LoadAlign(src + i * LANES)
        vf.StoreAlign(dst + i * LANES, vf.Select(x, zero, x >= threshold), vf.UpdateMask[float32](count))


def main(count=1000, k=5):
    src = np.random.default_rng(0).standard_normal(count, np.float32)
    dst = np.empty_like(src)
    top_k(dst, src, k, count)

    report = vf.compare(dst, np.where(src >= np.unique(src)[-k:][0], src, 0))
    print(f"kept {np.count_nonzero(dst)} of {count}; {report}")
    assert report


if __name__ == "__main__":
    main()
