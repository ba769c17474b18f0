"""Count how often each byte value occurs."""

import numpy as np

import vfcompile as vf
from vfcompile import (
    HighLowPart,
    HistogramsBinType,
    HistogramsType,
    PostLiteral,
    RegTensor,
    UBuf,
    simd_callee,
    simd_vf,
    uint8,
    uint16,
    uint32,
)

LANES = vf.lanes(uint8)
BATCH = 255 * LANES  # the most whole registers that cannot overflow a 16-bit bin


@simd_callee
def add_bins(lower: RegTensor[uint32], upper: RegTensor[uint32], bins: RegTensor[uint16]):
    every_lane = vf.CreateMask[uint32]()
    vf.Add(lower, lower, vf.UnPack[uint32, uint16, HighLowPart.LOWEST](bins), every_lane)
    vf.Add(upper, upper, vf.UnPack[uint32, uint16, HighLowPart.HIGHEST](bins), every_lane)


@simd_vf
def histogram(counts: UBuf[uint32], src: UBuf[uint8], count: uint32):
    x = RegTensor[uint8]()
    from_0 = vf.Duplicate[uint32](0)
    from_64 = vf.Duplicate[uint32](0)
    from_128 = vf.Duplicate[uint32](0)
    from_192 = vf.Duplicate[uint32](0)
    for _batch in range(vf.CeilDivision(count, BATCH)):
        low = vf.Duplicate[uint16](0)
        high = vf.Duplicate[uint16](0)
        for _ in range(vf.CeilDivision(min(count, BATCH), LANES)):
            mask = vf.UpdateMask[uint8](count)
            vf.LoadAlign[uint8, PostLiteral.POST_MODE_UPDATE](x, src, LANES)
            vf.Histograms[uint8, uint16, HistogramsBinType.BIN0, HistogramsType.FREQUENCY](low, x, mask)
            vf.Histograms[uint8, uint16, HistogramsBinType.BIN1, HistogramsType.FREQUENCY](high, x, mask)
        add_bins(from_0, from_64, low)
        add_bins(from_128, from_192, high)
    every_lane = vf.CreateMask[uint32]()
    vf.StoreAlign(counts, from_0, every_lane)
    vf.StoreAlign(counts + 64, from_64, every_lane)
    vf.StoreAlign(counts + 128, from_128, every_lane)
    vf.StoreAlign(counts + 192, from_192, every_lane)


def main(count=200_000):
    src = np.random.default_rng(0).normal(200, 150, count).clip(0, 255).astype(np.uint8)
    counts = np.zeros(256, np.uint32)
    histogram(counts, src, count)

    report = vf.compare(counts, np.bincount(src, minlength=256))
    print(f"the fullest bin holds {counts.max()}; {report}")
    assert report


if __name__ == "__main__":
    main()
