"""The sample of the vendor's MaskReg page: one store under a fixed mask, and one under a mask that counts down."""

import numpy as np

import vfcompile as vf
from vfcompile import (
    Adds,
    CreateMask,
    LoadAlign,
    MaskPattern,
    PostLiteral,
    RegTensor,
    StoreAlign,
    UBuf,
    UpdateMask,
    int32,
    simd_vf,
    uint32,
)

ADVANCE = PostLiteral.POST_MODE_UPDATE
LANES = vf.lanes(uint32)


@simd_vf
def add_one(whole: UBuf[uint32], counted: UBuf[uint32], src: UBuf[uint32], count: uint32, step: int32):
    x = RegTensor[uint32]()
    every_lane = CreateMask[uint32, MaskPattern.ALL]()
    for _ in range(vf.CeilDivision(count, LANES)):
        remaining = UpdateMask[uint32](count)
        LoadAlign[uint32, ADVANCE](x, src, step)
        Adds(x, x, 1, every_lane)
        StoreAlign[uint32, ADVANCE](whole, x, step, every_lane)
        StoreAlign[uint32, ADVANCE](counted, x, step, remaining)


def main(count=127):
    # The page's step of 0 goes over one register again and again. A step of a register shows the two masks apart.
    for step, size in ((0, LANES), (LANES, vf.CeilDivision(count, LANES) * LANES)):
        src = np.arange(size, dtype=np.uint32)
        whole, counted = np.zeros_like(src), np.zeros_like(src)
        add_one(whole, counted, src, count, step)

        print(f"step {step}: CreateMask stored {np.count_nonzero(whole)}, UpdateMask {np.count_nonzero(counted)}")
        assert vf.compare(whole, src + 1)
        assert vf.compare(counted, np.where(src < count, src + 1, 0))


if __name__ == "__main__":
    main()
