"""The sample of the vendor's ShiftLefts page, line for line: shift every element of an array left."""

import numpy as np

import vfcompile as vf
from vfcompile import LoadAlign, RegTensor, ShiftLefts, StoreAlign, UBuf, UpdateMask, int16, simd_vf, uint16, uint32


@simd_vf(signed_shift="keep_sign")
def shift_lefts[T](dst: UBuf[T], src: UBuf[T], bits: int16, count: uint32, step: uint32, repeats: uint16):
    x = RegTensor[T]()
    y = RegTensor[T]()
    for i in range(repeats):
        LoadAlign(x, src + i * step)
        mask = UpdateMask[T](count)  # takes one register's worth from `count`
        ShiftLefts(y, x, bits, mask)
        StoreAlign(dst + i * step, y, mask)


def main(count=300):
    for dtype in (np.uint16, np.int16):
        src = np.random.default_rng(0).integers(1 << 16, size=count).astype(dtype)
        src[0] = np.uint16(0xAAAA).view(dtype)
        dst = np.zeros_like(src)
        step = vf.lanes(dtype)
        shift_lefts(dst, src, 1, count, step, vf.CeilDivision(count, step))

        sign = np.iinfo(dtype).min  # 0 for an unsigned type
        report = vf.compare(dst, (src << 1) & ~dtype(sign) | src & sign)
        print(f"{dst.dtype}: 0xAAAA << 1 = 0x{dst.view(np.uint16)[0]:04X}; against NumPy, {report}")
        assert report


if __name__ == "__main__":
    main()
