"""Stream compaction: keep the elements above a threshold, in order."""

import numpy as np

import vfcompile as vf
from vfcompile import CMPMODE, GatherMaskMode, SpecialPurposeReg, UBuf, simd_vf, uint32


@simd_vf
def compact[T](dst: UBuf[T], src: UBuf[T], threshold: T, count: uint32):
    n = vf.lanes(T)
    stream = vf.UnalignRegForStore()
    vf.ClearSpr[SpecialPurposeReg.AR]()  # AR outlives a call, and says where the next store lands
    for i in range(vf.CeilDivision(count, n)):
        x = vf.LoadAlign(src + i * n)
        keep = vf.Compares[T, CMPMODE.GT](x, threshold, vf.UpdateMask[T](count))
        vf.StoreUnAlign(dst, vf.Squeeze[T, GatherMaskMode.STORE_REG](x, keep), stream)
    vf.StoreUnAlignPost(dst, stream)  # writes the last, partial block


def main(count=1000):
    for dtype in (np.float32, np.int8):
        src = np.random.default_rng(0).uniform(-100, 100, count).astype(dtype)
        dst = np.zeros_like(src)
        compact(dst, src, 0, count)

        kept = vf.GetSpr[SpecialPurposeReg.AR]() // src.itemsize
        report = vf.compare(dst[:kept], src[src > 0])
        print(f"{src.dtype}: kept {kept} of {count}; {report}")
        assert report


if __name__ == "__main__":
    main()
