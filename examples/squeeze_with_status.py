"""The sample of the vendor's asc_squeeze_with_status page, in the C API, with the store that the page calls for."""

import numpy as np

import vfcompile as vf
from vfcompile import Const, MaskPattern, UBuf, int8, simd_vf, uint32
from vfcompile.capi import (
    PAT_ALL,
    PAT_M4,
    asc_and,
    asc_clear_ar_spr,
    asc_create_mask_b8,
    asc_get_squeeze_status,
    asc_loadalign,
    asc_squeeze_with_status,
    asc_storeunalign_post,
    asc_storeunalign_postupdate,
    asc_update_mask_b8,
    vector_bool,
    vector_int8_t,
    vector_store_unalign,
)

LANES = vf.lanes(int8)


@simd_vf
def squeeze(dst: UBuf[int8], src: UBuf[int8], count: uint32, pattern: Const[MaskPattern]):
    x = vector_int8_t()
    packed = vector_int8_t()
    mask = vector_bool()
    stream = vector_store_unalign()
    chosen = asc_create_mask_b8(pattern)
    asc_clear_ar_spr()
    for i in range(vf.CeilDivision(count, LANES)):
        remaining = asc_update_mask_b8(count)
        asc_and(mask, chosen, remaining, remaining)
        asc_loadalign(x, src + i * LANES)
        asc_squeeze_with_status(packed, x, mask)
        asc_storeunalign_postupdate(dst, stream, packed)  # appends at AR, and moves AR on
    asc_storeunalign_post(dst, stream)


def main(count=256):
    src = np.arange(count).astype(np.int8)
    for pattern, expected in ((PAT_ALL, src), (PAT_M4, src[::4])):
        dst = np.zeros_like(src)
        squeeze(dst, src, count, pattern)

        kept = asc_get_squeeze_status()  # in bytes
        report = vf.compare(dst[:kept], expected)
        print(f"{pattern!r} keeps {kept} of {count}: {report}")
        assert report


if __name__ == "__main__":
    main()
